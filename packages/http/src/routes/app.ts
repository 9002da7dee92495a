import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import { type AnyFlow, FlowRegistry, jsonSchemaOf } from "@stillrun/flow"
import { Triggers } from "@stillrun/triggers"
import * as Effect from "effect/Effect"
import { api } from "../api/api.js"
import { type Call, closed } from "../call.js"
import { Refusal } from "../problem.js"

/** The flows that the caller may launch. Those that interpret pipelines start only through the pipelines' routes. */
export function flowsFor(call: Call): Array<AnyFlow> {
  const allowed = call.caller.admin ? undefined : call.settings.flows
  const registered = call.service(FlowRegistry).list()
  return registered
    .map(({ flow }) => flow)
    .filter(({ name, interprets }) => !interprets && (allowed?.includes(name) ?? true))
}

function inputSchemaOf({ input: { schema } }: AnyFlow): unknown {
  try {
    return schema && jsonSchemaOf(schema)
  } catch {
    return undefined
  }
}

const describe = (flow: AnyFlow) => ({
  name: flow.name,
  version: flow.version,
  hash: flow.hash,
  inputSchema: inputSchemaOf(flow),
})

export const appRoutes = HttpApiBuilder.group(api, "app", (handlers) =>
  handlers
    .handle(
      "me",
      closed(({ caller }) => Effect.succeed(caller)),
    )
    .handle(
      "flows",
      closed((call) => Effect.succeed({ flows: flowsFor(call).map(describe) })),
    )
    .handle(
      "schedules",
      closed((call) => {
        const visible = call.caller.admin ? call.service(Triggers).schedules() : Effect.succeed([])
        return Effect.map(visible, (schedules) => ({ schedules }))
      }),
    )
    .handle(
      "health",
      closed(({ caller, runs }) =>
        caller.admin ? runs.health() : Effect.fail(new Refusal("NotFound", "Only an admin sees the app's health.")),
      ),
    ),
)
