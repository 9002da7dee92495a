import {
  buildSnapshot,
  checked,
  checkInput,
  emptySnapshot,
  type RemoteOperation,
  type RunEvent,
  refuse,
  type Snapshot,
  sizeOf,
  withoutValues,
} from "@stillrun/core"
import * as Effect from "effect/Effect"
import { findRow, type ReadError, type RunsEnv } from "../env.js"
import { eachPageOf, readLimit, tooLargeToRead } from "./reading.js"

/** Options of `snapshot`. */
export interface SnapshotOptions {
  /** The `seq` as of which to show the run. Default: its last. */
  readonly at?: number | undefined
  /** With `false`, it has no input, output, results or signals' payloads, however large those are. Default: true. */
  readonly values?: boolean | undefined
}

/** Options of `events`. */
export interface EventsOptions {
  /** The first `seq`. Default: 0. */
  readonly from?: number | undefined
  /** The `seq` after the last. Default: a page, which is 5,000 events. */
  readonly to?: number | undefined
  /** The page holds at most this many bytes of JSON, or else one event. Then only an empty page is the last. */
  readonly maxBytes?: number | undefined
}

export const SNAPSHOT: RemoteOperation<SnapshotOptions> = {
  name: "snapshot",
  summary: "Show a run and its steps, now or as of an event.",
  route: "GET /api/runs/:id",
  needs: ["read"],
  fields: {
    at: { form: "seq", about: "Show the run as it was after this event.", flag: "seq" },
    values: {
      form: "flag",
      check: (values) => (typeof values === "boolean" ? values : refuse("values", "true or false", values)),
      about: "With false, leave out the input, the output, results and signals' payloads.",
    },
  },
}

export const EVENTS: RemoteOperation<EventsOptions> = {
  name: "events",
  summary: "Give a run's events.",
  route: "GET /api/runs/:id/events",
  needs: ["read"],
  fields: {
    from: { form: "whole", about: "Start at this event.", flag: "seq" },
    to: { form: "whole", about: "Stop before this event.", flag: "seq" },
    maxBytes: {
      form: "whole",
      about: "End the page before it passes this many bytes of JSON. It has one event at least.",
      flag: "bytes",
    },
  },
}

export function snapshot(env: RunsEnv, id: string, options: SnapshotOptions = {}): Effect.Effect<Snapshot, ReadError> {
  const { engine } = env
  return Effect.gen(function* () {
    const { at, values = true } = yield* checked(() => checkInput(SNAPSHOT, options))
    const row = yield* findRow(env, id)
    const to = at === undefined ? undefined : at + 1
    let built = emptySnapshot
    const limit = readLimit()
    let held = 0
    // Folding page by page keeps streamed output, which can be most of a run, out of memory.
    yield* eachPageOf(env, row, { to }, (page, size) => {
      built = buildSnapshot(values ? page : page.map(withoutValues), built)
      if (values) held += size
      if (held > limit) held = sizeOf(built)
      return held > limit && "enough"
    })
    if (held > limit) {
      const advice = "Ask for it with values: false, and read the values from its events with maxBytes."
      return yield* tooLargeToRead(`The snapshot of the run ${id}`, limit, advice)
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
  const { engine } = env
  return Effect.gen(function* () {
    const { maxBytes, ...range } = yield* checked(() => checkInput(EVENTS, options))
    const row = yield* findRow(env, id)
    const limit = engine.settings.limits.eventsPerPage
    const most = Math.min(maxBytes ?? Number.POSITIVE_INFINITY, readLimit())
    const found: Array<RunEvent> = []
    // The two brackets, less the comma that the last event does not have.
    let bytes = 1
    yield* eachPageOf(env, row, { ...range, limit, maxBytes: Math.max(most, 1) }, (page) => {
      for (const event of page) {
        bytes += maxBytes === undefined ? sizeOf(event) : Buffer.byteLength(JSON.stringify(event)) + 1
        if (bytes <= most || found.length === 0) found.push(event)
        if (bytes > most || found.length === limit) return "enough"
      }
      return undefined
    })
    // A caller who gave no maxBytes takes a short page for the last.
    if (bytes <= most || maxBytes !== undefined) return found
    return yield* tooLargeToRead(`These events of the run ${id}`, most, "Read them in pages, with maxBytes.")
  })
}
