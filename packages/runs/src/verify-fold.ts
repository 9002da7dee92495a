// What `verify` needs of a run's events, gathered a page at a time and without users' values.
import {
  buildSnapshot,
  emptySnapshot,
  isEvent,
  type KnownEvent,
  type RunEvent,
  type Snapshot,
  type StoreUnavailable,
  withoutValues,
} from "@stillrun/core"
import { History } from "@stillrun/engine"
import type { LedgerService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { eachPage } from "./view/reading.js"

export interface Folded {
  snapshot: Snapshot
  readonly history: History
  /** The starts of steps in branches, other than compensations. */
  readonly starts: Array<KnownEvent<"step_started">>
  /** The first `seq` that is missing, and the first that is older than the one before it. */
  gap?: number
  backwards?: number
}

/** A race's result names its winner by `key`, which stays. */
function lean(event: RunEvent): RunEvent {
  const key: unknown = event.kind === "step_finished" ? Object(event.payload.value).key : undefined
  return typeof key === "string" ? { ...event, payload: { ...event.payload, value: { key } } } : withoutValues(event)
}

export const foldRun = (ledger: LedgerService, runId: string): Effect.Effect<Folded, StoreUnavailable> =>
  Effect.suspend(() => {
    const folded: Folded = { snapshot: emptySnapshot, history: new History(-1), starts: [] }
    let last = { seq: -1, at: Number.NEGATIVE_INFINITY }
    const fold = (page: ReadonlyArray<RunEvent>) => {
      const events = page.map(lean)
      folded.snapshot = buildSnapshot(events, folded.snapshot)
      for (const event of events) {
        if (event.seq !== last.seq + 1) folded.gap ??= last.seq + 1
        if (event.at < last.at) folded.backwards ??= event.seq
        last = event
        if (folded.gap === undefined) folded.history.apply(event)
        if (isEvent(event, "step_started") && event.payload.branch && event.payload.kind !== "compensation")
          folded.starts.push(event)
      }
    }
    return Effect.as(eachPage(ledger, { runId }, fold), folded)
  })
