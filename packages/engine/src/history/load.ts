import type { RunEvent } from "@stillrun/core"
import type { RunRow, StoreError, StoreService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { History } from "./history.js"

/** Small enough that reading and folding one does not hold up the host. */
const PAGE = 1000

/** Gives `each` a run's events from `from` on, a page at a time, letting the event loop turn in between. */
export function readEvents(
  store: StoreService,
  runId: string,
  from: number,
  each: (events: ReadonlyArray<RunEvent>) => void,
): Effect.Effect<void, StoreError> {
  return Effect.flatMap(store.readStream({ runId, from, limit: PAGE }), (events) => {
    each(events)
    if (events.length < PAGE) return Effect.void
    const nextTurn = Effect.async<void>((resume) => void setImmediate(resume, Effect.void))
    return Effect.flatMap(nextTurn, () => readEvents(store, runId, from + PAGE, each))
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
    const fold = (events: ReadonlyArray<RunEvent>) => {
      for (const event of events) if (event.seq < before) history.apply(event)
    }
    return Effect.as(readEvents(store, row.id, row.replayFrom, fold), history)
  })
