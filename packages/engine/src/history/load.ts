import { type RunEvent, sizeOf } from "@stillrun/core"
import type { RunRow, StoreError, StoreService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { History } from "./history.js"

/** Small enough that reading and folding one does not hold up the host. */
const PAGE = 1000
const PAGE_BYTES = 8 * 1024 * 1024
/** How much of a history's results is kept in memory. Beyond it, a large one is read again when the flow needs it. */
const KEPT_BYTES = 4 * 1024 * 1024

/** Gives `each` a run's events from `from` on, a page at a time with its size, letting the event loop turn in between. */
export function readEvents(
  store: StoreService,
  runId: string,
  from: number,
  each: (events: ReadonlyArray<RunEvent>, size: number) => void,
): Effect.Effect<void, StoreError> {
  return Effect.flatMap(store.readStream({ runId, from, limit: PAGE, maxBytes: PAGE_BYTES }), (events) => {
    const size = events.reduce((sum, { payload }) => sum + sizeOf(payload), 0)
    const next = from + events.length
    each(events, size)
    if (events.length < PAGE && size * 8 < PAGE_BYTES) return Effect.void
    const nextTurn = Effect.async<void>((resume) => void setImmediate(resume, Effect.void))
    return Effect.flatMap(nextTurn, () => readEvents(store, runId, next, each))
  })
}

/** The history of a run's present generation, or of its part before the event `before`. */
export const loadHistory = (
  store: StoreService,
  row: RunRow,
  before = Number.POSITIVE_INFINITY,
): Effect.Effect<History, StoreError> =>
  Effect.suspend(() => {
    const history = new History(row.replayFrom - 1)
    let bytes = 0
    const fold = (events: ReadonlyArray<RunEvent>, size: number) => {
      bytes += size
      for (const event of events) {
        const step = event.seq < before ? history.apply(event) : undefined
        if (step && bytes > KEPT_BYTES) history.steps.unload(step.key)
      }
    }
    return Effect.as(readEvents(store, row.id, row.replayFrom, fold), history)
  })
