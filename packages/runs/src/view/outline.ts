import { checked, checkInput, type Outline, outlined, type RemoteOperation, type RunEvent } from "@stillrun/core"
import * as Effect from "effect/Effect"
import { findRow, type ReadError, type RunsEnv } from "../env.js"
import { eachPageOf } from "./reading.js"
import { EVENTS, type EventsOptions } from "./snapshot.js"

type Stretch = Pick<EventsOptions, "from" | "to">

export const OUTLINE: RemoteOperation<Stretch> = {
  name: "outline",
  summary: "Give the last events of a stretch of a run, without large results, as a page needs them.",
  route: "GET /api/runs/:id/outline",
  needs: ["read"],
  fields: { from: { ...EVENTS.fields.from, about: "Go back no further than this event." }, to: EVENTS.fields.to },
}

const MOST_EVENTS = 5000
/** Large results must be read to be left out, so they too end the outline. */
const MOST_BYTES = 32 * 1024 * 1024

export const outline = (
  env: Pick<RunsEnv, "ledger" | "engine">,
  runId: string,
  stretch: Stretch,
): Effect.Effect<Outline, ReadError> =>
  Effect.gen(function* () {
    const { ledger } = env
    const { from = 0, to = Number.POSITIVE_INFINITY } = yield* checked(() => checkInput(OUTLINE, stretch))
    const row = yield* findRow(env, runId)
    const { lastSeq, status, replayFrom } = row
    let events: Array<RunEvent> = []
    let [first, bytes] = [Math.min(to, lastSeq + 1), 0]
    // A store reads forwards, so this goes back in leaps, each as long as what has been read lets one hope.
    for (let leap = 2; first > from && leap > 0; ) {
      const [start, earlier] = [Math.max(from, first - leap), [] as Array<RunEvent>]
      yield* eachPageOf(env, row, { from: start, to: first }, (page, size) => {
        earlier.push(...page.map(outlined))
        bytes += size
        return events.length > 0 && bytes > 2 * MOST_BYTES && "enough"
      })
      if (earlier.length < first - start) break
      events = earlier.concat(events)
      first = start
      const affordable = Math.floor(((MOST_BYTES - bytes) / bytes) * events.length)
      leap = Math.min(4 * events.length, MOST_EVENTS - events.length, affordable)
    }
    const anchored = first > from && stretch.to === undefined ? [...new Set([0, replayFrom])] : []
    const anchors = yield* Effect.forEach(
      anchored.filter((seq) => seq < first),
      (seq) => ledger.read(ledger.store.readStream({ runId, from: seq, limit: 1 })),
    )
    return { status, anchors: anchors.flat(), events }
  })
