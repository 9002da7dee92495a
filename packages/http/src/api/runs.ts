import * as HttpApiEndpoint from "@effect/platform/HttpApiEndpoint"
import * as HttpApiGroup from "@effect/platform/HttpApiGroup"
import * as HttpApiSchema from "@effect/platform/HttpApiSchema"
import * as OpenApi from "@effect/platform/OpenApi"
import { CANCEL, EVENTS, FORK, LAUNCH, LIST, LOGS, RESUME, SIGNAL, SNAPSHOT } from "@stillrun/runs"
import * as Schema from "effect/Schema"
import { Exact, inBody, inQuery, matching, Whole } from "./inputs.js"
import * as Shapes from "./shapes.js"

const { Array: List, String: Text, Struct, optional } = Schema
const { get, post } = HttpApiEndpoint
const { asIs, Value } = Shapes

const OfRun = Struct({ id: Text })
const accepted = { status: 202 }

const Launch = Exact({
  flow: Text,
  input: optional(Value),
  ...inBody(LAUNCH),
  signal: optional(Struct({ name: Text, payload: optional(Value), dedupe: optional(Text) })),
})

/** The routes that change a run. */
export const control = HttpApiGroup.make("control")
  .add(
    post("launch", "/api/runs")
      .setPayload(Launch)
      .addSuccess(asIs(Shapes.Launched), accepted)
      .annotate(OpenApi.Summary, "Launch a run"),
  )
  .add(
    post("resume", "/api/runs/:id/resume")
      .setPath(OfRun)
      .setPayload(Exact(inBody(RESUME)))
      .addSuccess(asIs(Shapes.Accepted), accepted)
      .annotate(OpenApi.Summary, "Take a run up again where it stopped"),
  )
  .add(
    post("cancel", "/api/runs/:id/cancel")
      .setPath(OfRun)
      .setPayload(Exact(inBody(CANCEL)))
      .addSuccess(asIs(Shapes.Accepted), accepted)
      .annotate(OpenApi.Summary, "Cancel a run"),
  )
  .add(
    post("fork", "/api/runs/:id/fork")
      .setPath(OfRun)
      .setPayload(Exact(inBody(FORK)))
      .addSuccess(asIs(Shapes.Launched), accepted)
      .annotate(OpenApi.Summary, "Start a run that keeps the steps before one"),
  )
  .add(
    post("signal", "/api/runs/:id/signals/:name")
      .setPath(Struct({ id: Text, name: Text }))
      .setPayload(Exact({ payload: optional(Value), ...inBody(SIGNAL) }))
      .addSuccess(asIs(Shapes.Accepted), accepted)
      .annotate(OpenApi.Summary, "Send a signal"),
  )

/** The routes that read runs. */
export const runs = HttpApiGroup.make("runs")
  .add(
    get("list", "/api/runs")
      .setUrlParams(Exact(inQuery(LIST)))
      .addSuccess(asIs(Struct({ runs: List(Shapes.RunHeader), cursor: optional(Text) })))
      .annotate(OpenApi.Summary, "List runs, newest first"),
  )
  .add(
    get("snapshot", "/api/runs/:id")
      .setPath(OfRun)
      .setUrlParams(Struct(inQuery(SNAPSHOT)))
      .addSuccess(asIs(Shapes.Snapshot))
      .annotate(OpenApi.Summary, "A run and its executions, now or as of a seq"),
  )
  .add(
    get("topology", "/api/runs/:id/workflow")
      .setPath(OfRun)
      .addSuccess(asIs(Shapes.Topology))
      .annotate(OpenApi.Summary, "The nodes and edges of a run's flow"),
  )
  .add(
    get("explain", "/api/runs/:id/explain")
      .setPath(OfRun)
      .addSuccess(asIs(Shapes.Explanation))
      .annotate(OpenApi.Summary, "Why a run is where it is"),
  )
  .add(
    get("events", "/api/runs/:id/events")
      .setPath(OfRun)
      .setUrlParams(Struct(inQuery(EVENTS)))
      .addSuccess(asIs(Struct({ events: List(Shapes.RunEvent) })))
      .annotate(OpenApi.Summary, "One page of a run's events"),
  )
  .add(
    get("stream", "/api/runs/:id/stream")
      .setPath(OfRun)
      .setUrlParams(Struct({ from: optional(Whole) }))
      .setHeaders(Struct({ "last-event-id": optional(Whole) }))
      .addSuccess(HttpApiSchema.Text({ contentType: "text/event-stream" }))
      .annotate(OpenApi.Summary, "A run's events as server-sent events"),
  )
  .add(
    get("artifacts", "/api/runs/:id/artifacts/:node")
      .setPath(Struct({ id: Text, node: Text }))
      .addSuccess(asIs(Struct({ artifacts: List(Shapes.ArtifactVersion) })))
      .annotate(OpenApi.Summary, "The versions of a step's artifact"),
  )
  .add(
    get("artifact", "/api/runs/:id/artifacts/:node/:version")
      .setPath(Struct({ id: Text, node: Text, version: matching(/^(\d{1,10}|latest)$/, 'a whole number or "latest"') }))
      .addSuccess(asIs(Shapes.Artifact))
      .annotate(OpenApi.Summary, "One version of a step's artifact"),
  )
  .add(
    get("log", "/api/runs/:id/log")
      .setPath(OfRun)
      .setUrlParams(Struct(inQuery(LOGS)))
      .addSuccess(HttpApiSchema.Text())
      .annotate(OpenApi.Summary, "A run's log")
      .annotate(
        OpenApi.Description,
        "X-Log-Offset and X-Log-Total give where the text starts and the log ends, in bytes.",
      ),
  )
