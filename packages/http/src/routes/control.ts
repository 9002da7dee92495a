import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import { Draining, didYouMean, FlowNotFound, quote, RunConflict } from "@stillrun/core"
import { Engine } from "@stillrun/engine"
import { FlowRegistry } from "@stillrun/flow"
import { fieldsOf, LAUNCH, type Operation, type RunHandle } from "@stillrun/runs"
import * as Effect from "effect/Effect"
import { asksForAnother, findRun, onRun } from "../access.js"
import { api } from "../api/api.js"
import { type Call, closed } from "../call.js"
import { Refusal } from "../problem.js"
import { flowsFor } from "./app.js"

const accepted = (call: Call, runId: string) => Effect.map(findRun(call, runId), ({ status }) => ({ runId, status }))

const launched = (call: Call, { id, name, created }: RunHandle) =>
  Effect.map(accepted(call, id), (answer) => ({ ...answer, name, created }))

function checkAdmin(
  call: Call,
  operation: Operation,
  given: { readonly owner?: string },
): Effect.Effect<void, Refusal> {
  const what = asksForAnother(call, given.owner)
    ? "a run's owner or priority"
    : fieldsOf(operation).find(([name, { adminOnly }]) => adminOnly && Reflect.get(given, name))?.[1].adminOnly
  return what && !call.caller.admin
    ? Effect.fail(new Refusal("Forbidden", `Only an admin may set ${what}.`))
    : Effect.void
}

function checkFlow(call: Call, flow: string): Effect.Effect<void, FlowNotFound | Draining> {
  // A closed app has no flows left, and a 404 would tell the client not to try again.
  if (call.service(Engine).isDraining()) {
    return new Draining({ message: "This app is draining or closed, so it takes no new work. Try again later." })
  }
  const names = flowsFor(call).map(({ name }) => name)
  const message = `There is no flow named ${quote(flow)} to launch.${didYouMean(flow, names)}`
  return names.includes(flow) ? Effect.void : new FlowNotFound({ flow, message })
}

/** Ids are shared by all owners, so a taken one cannot be hidden. What took it can. */
export const discreetly = (call: Call, conflict: RunConflict): Effect.Effect<never, RunConflict> =>
  Effect.matchEffect(findRun(call, conflict.runId, call.caller.owner), {
    onSuccess: () => conflict,
    onFailure: () => new RunConflict({ runId: conflict.runId, message: `The id ${conflict.runId} is taken.` }),
  })

export const controlRoutes = HttpApiBuilder.group(api, "control", (handlers) =>
  handlers
    .handle(
      "launch",
      closed((call, { payload: { flow, input, signal, ...given } }) =>
        Effect.gen(function* () {
          const { caller, runs } = call
          yield* checkAdmin(call, LAUNCH, given)
          yield* checkFlow(call, flow)
          const options = {
            ...given,
            signal: signal && { ...signal, payload: yield* call.value("The signal's payload", signal.payload) },
            owner: caller.owner ?? given.owner,
            by: caller.id,
          }
          const launch = runs.launch(flow, yield* call.value("The input", input), options)
          return yield* launched(
            call,
            yield* Effect.catchTag(launch, "RunConflict", (error) => discreetly(call, error)),
          )
        }),
      ),
    )
    .handle(
      "resume",
      closed((call, { path: { id }, payload }) => {
        const resume = call.runs.resume(id, { ...payload, by: call.caller.id })
        return Effect.zipRight(onRun(call, id, resume), accepted(call, id))
      }),
    )
    .handle(
      "cancel",
      closed((call, { path: { id }, payload }) =>
        Effect.zipRight(onRun(call, id, call.runs.cancel(id, { ...payload, by: call.caller.id })), accepted(call, id)),
      ),
    )
    .handle(
      "fork",
      closed((call, { path: { id }, payload }) =>
        Effect.gen(function* () {
          // A fork is a launch, so the option `flows` holds for it too.
          const { flow } = yield* findRun(call, id, call.caller.owner)
          const isPipeline = call.service(FlowRegistry).get(flow)?.flow.interprets !== undefined
          if (!call.caller.admin && !isPipeline) yield* checkFlow(call, flow)
          return yield* launched(call, yield* call.runs.fork(id, { ...payload, by: call.caller.id }))
        }),
      ),
    )
    .handle(
      "signal",
      closed((call, { path: { id, name }, payload: { payload, ...given } }) =>
        onRun(call, id, call.value("The payload", payload)).pipe(
          Effect.flatMap((value) => call.runs.signal(id, name, value, { ...given, by: call.caller.id })),
          Effect.zipRight(accepted(call, id)),
        ),
      ),
    ),
)
