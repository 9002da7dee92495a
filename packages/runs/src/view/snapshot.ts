import { buildSnapshot, checked, emptySnapshot, type RunEvent, type Snapshot } from "@stillrun/core"
import * as Effect from "effect/Effect"
import { findRow, type ReadError, type RunsEnv } from "../env.js"
import { checkInput, type Operation } from "../operation.js"
import { nextTurn } from "./reading.js"

const PAGE = 2000

/** Options of `snapshot`. */
export interface SnapshotOptions {
  /** The `seq` as of which to show the run. Default: its last. */
  readonly at?: number | undefined
}

/** Options of `events`. */
export interface EventsOptions {
  /** The first `seq`. Default: 0. */
  readonly from?: number | undefined
  /** The `seq` after the last. Default: a page, which is 5,000 events. */
  readonly to?: number | undefined
}

export const SNAPSHOT: Operation<SnapshotOptions> = {
  name: "snapshot",
  fields: { at: { form: "seq", about: "Show the run as it was after this event.", flag: "seq" } },
}

export const EVENTS: Operation<EventsOptions> = {
  name: "events",
  fields: {
    from: { form: "whole", about: "Start at this event.", flag: "seq" },
    to: { form: "whole", about: "Stop before this event.", flag: "seq" },
  },
}

export function snapshot(env: RunsEnv, id: string, options: SnapshotOptions = {}): Effect.Effect<Snapshot, ReadError> {
  const { ledger, engine } = env
  return Effect.gen(function* () {
    const { at } = yield* checked(() => checkInput(SNAPSHOT, options))
    yield* findRow(env, id)
    const to = at === undefined ? undefined : at + 1
    let built = emptySnapshot
    // Folding page by page keeps streamed output, which can be most of a run, out of memory.
    for (let full = true; full; ) {
      const page = yield* ledger.read(ledger.store.readStream({ runId: id, from: built.lastSeq + 1, to, limit: PAGE }))
      built = buildSnapshot(page, built)
      full = page.length === PAGE
      if (full) yield* nextTurn
    }
    return at === undefined && engine.holds(id) && !built.run.ended
      ? { ...built, run: { ...built.run, active: true } }
      : built
  })
}

export function events(
  env: RunsEnv,
  id: string,
  options: EventsOptions = {},
): Effect.Effect<Array<RunEvent>, ReadError> {
  const { ledger, engine } = env
  return Effect.gen(function* () {
    const range = yield* checked(() => checkInput(EVENTS, options))
    yield* findRow(env, id)
    return [
      ...(yield* ledger.read(
        ledger.store.readStream({ runId: id, ...range, limit: engine.settings.limits.eventsPerPage }),
      )),
    ]
  })
}
