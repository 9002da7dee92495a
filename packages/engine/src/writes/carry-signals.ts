import { type Payload, sizeOf } from "@stillrun/core"
import type { History } from "../history/history.js"

const FEW = 10
const SMALL_BYTES = 4096
/** How many events a replay may read for each unread signal, before they are copied after all. */
const EVENTS_PER_SIGNAL = 20

/**
 * How the unread signals get to the next generation, and where its replay starts. A few are copied. A backlog stays where
 * it is, and replay starts at its oldest: copying it for each signal taken would be quadratic.
 */
export function carrySignals(
  { signals, signalsCopiedAt, lastSeq }: History,
  earliest: number,
): Pick<Payload<"run_continued">, "signals" | "asOf"> & { readonly replayFrom: number } {
  const oldest = Math.max(signals.oldest?.seq ?? lastSeq, signalsCopiedAt, earliest)
  const isSmall = signals.size <= FEW && sizeOf(signals.list()) <= SMALL_BYTES
  if (!isSmall && lastSeq - oldest <= EVENTS_PER_SIGNAL * signals.size)
    return { signals: [], asOf: -1, replayFrom: oldest }
  return { signals: signals.list().filter(({ to }) => !to), asOf: lastSeq, replayFrom: lastSeq + 1 }
}
