import { type RunEvent, sizeOf } from "@stillrun/core"
import type { RunRow, StoreError, StoreService, StreamQuery } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { History } from "./history.js"

/** Small enough that reading and folding one does not hold up the host. */
const PAGE = 1000
const PAGE_BYTES = 8 * 1024 * 1024
/** How much of a history's results is kept in memory. Beyond it, a large one is read again when the flow needs it. */
const KEPT_BYTES = 4 * 1024 * 1024

/**
 * Gives `each` a run's events from `from` on, a page at a time with its size, until it returns "enough". The event loop
 * turns in between.
 */
export function readEvents(
  store: StoreService,
  runId: string,
  from: number,
  each: (events: ReadonlyArray<RunEvent>, size: number) => unknown,
  bounds: Partial<Pick<StreamQuery, "to" | "limit" | "maxBytes">> = {},
): Effect.Effect<void, StoreError> {
  const limit = Math.min(bounds.limit ?? PAGE, PAGE)
  const maxBytes = Math.min(bounds.maxBytes ?? PAGE_BYTES, PAGE_BYTES)
  return Effect.flatMap(store.readStream({ runId, from, to: bounds.to, limit, maxBytes }), (events) => {
    const size = events.reduce((sum, { payload }) => sum + sizeOf(payload), 0)
    const next = (events.at(-1)?.seq ?? from) + 1
    if (each(events, size) === "enough" || (events.length < limit && size * 8 < maxBytes)) return Effect.void
    const nextTurn = Effect.async<void>((resume) => void setImmediate(resume, Effect.void))
    return Effect.flatMap(nextTurn, () => readEvents(store, runId, next, each, bounds))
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
