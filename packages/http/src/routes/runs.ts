import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import * as HttpServerResponse from "@effect/platform/HttpServerResponse"
import { encodeValue, explain, type RunStatus, unnamedDeadlock } from "@stillrun/core"
import * as Effect from "effect/Effect"
import { asksForAnother, onRun } from "../access.js"
import { api } from "../api/api.js"
import { NO_LIMITS, sendable } from "../body.js"
import { type Call, closed } from "../call.js"
import { eventStream } from "../sse.js"

/** `no-transform` and `x-accel-buffering` keep compression and nginx from holding events back. */
const STREAM_HEADERS = {
  "content-type": "text/event-stream; charset=utf-8",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
}

/** The runs that hold a full slot may be other owners', so only an admin is told of them. */
const explainTo = ({ runs, caller }: Call, id: string) =>
  Effect.flatMap(runs.explain(id), (explanation) => {
    const deadlock = unnamedDeadlock(explanation)
    const namesHolders = explanation.waitingOn.some((wait) => wait.type === "slot" && wait.holders.length > 0)
    return caller.admin || !(deadlock || namesHolders)
      ? Effect.succeed(explanation)
      : Effect.map(runs.snapshot(id, { values: false }), (snapshot) => ({
          ...explain(snapshot, { now: Date.now() }),
          ...deadlock,
        }))
  })

export const runRoutes = HttpApiBuilder.group(api, "runs", (handlers) =>
  handlers
    .handle(
      "list",
      closed((call, { urlParams: { status, tag, owner, ...filter } }) =>
        asksForAnother(call, owner)
          ? Effect.succeed({ runs: [] })
          : call.runs.list({
              ...filter,
              status: status && ([status].flat().flatMap((some) => some.split(",")) as Array<RunStatus>),
              tags: tag,
              owner: call.caller.owner ?? owner,
            }),
      ),
    )
    .handle(
      "snapshot",
      closed((call, { path: { id }, urlParams }) =>
        onRun(call, id, Effect.flatMap(call.runs.snapshot(id, urlParams), sendable)),
      ),
    )
    .handle(
      "topology",
      closed((call, { path: { id } }) => onRun(call, id, call.runs.topology(id))),
    )
    .handle(
      "explain",
      closed((call, { path: { id } }) => onRun(call, id, explainTo(call, id))),
    )
    .handle(
      "events",
      closed((call, { path: { id }, urlParams }) =>
        Effect.flatMap(onRun(call, id, call.runs.events(id, urlParams)), (events) => sendable({ events })),
      ),
    )
    .handle(
      "stream",
      closed((call, { path: { id }, urlParams, headers: { "last-event-id": last } }) => {
        const from = last === undefined ? (urlParams.from ?? 0) : last + 1
        const respond = () => HttpServerResponse.raw(eventStream(call, id, from), { headers: STREAM_HEADERS })
        return onRun(call, id, Effect.sync(respond))
      }),
    )
    .handle(
      "artifacts",
      closed((call, { path: { id, node } }) =>
        Effect.map(onRun(call, id, call.runs.artifacts(id, node)), (artifacts) => ({ artifacts })),
      ),
    )
    .handle(
      "artifact",
      closed((call, { path: { id, node, version } }) =>
        Effect.map(
          onRun(call, id, call.runs.artifact(id, node, version === "latest" ? undefined : Number(version))),
          (artifact) => ({ ...artifact, value: encodeValue(artifact.value, "The artifact", NO_LIMITS) }),
        ),
      ),
    )
    .handle(
      "log",
      closed((call, { path: { id }, urlParams }) =>
        Effect.map(onRun(call, id, call.runs.logs(id, urlParams)), ({ data, offset, total, truncated }) =>
          HttpServerResponse.text(data, {
            contentType: "text/plain; charset=utf-8",
            headers: { "x-log-offset": `${offset}`, "x-log-total": `${total}`, "x-log-truncated": `${truncated}` },
          }),
        ),
      ),
    ),
)
