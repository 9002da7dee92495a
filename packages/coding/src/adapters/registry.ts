import { didYouMean } from "@stillrun/core"
import { Run, TriggeredFlow } from "@stillrun/flow"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { AgentError } from "../errors.js"
import { agentOf, type RepoSettings } from "../repo-service.js"
import type { AgentAdapter } from "./adapter.js"
import { claudeCode } from "./claude.js"
import { codex } from "./codex.js"

/** The name of the adapter for the flow whose run, trigger or gate is calling. */
export const currentAgent = (repo: RepoSettings): Effect.Effect<string> =>
  Effect.map(Effect.context<never>(), (context) =>
    agentOf(repo, Option.getOrUndefined(Context.getOption(context, Run))?.flow ?? Context.get(context, TriggeredFlow)),
  )

/** The adapter with this name, among those given and then the built-in ones. */
export function findAdapter(
  given: ReadonlyArray<AgentAdapter> | undefined,
  name: string,
): Effect.Effect<AgentAdapter, AgentError> {
  const adapters = [...(given ?? []), claudeCode(), codex()]
  const names = [...new Set(adapters.map((adapter) => adapter.name))]
  const message = `There is no agent adapter "${name}".${didYouMean(name, names)} These exist: ${names.join(", ")}.`
  return Effect.orElseFail(
    Effect.fromNullable(adapters.find((adapter) => adapter.name === name)),
    () => new AgentError({ message }),
  )
}
