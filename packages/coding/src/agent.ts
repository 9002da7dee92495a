import * as Context from "effect/Context"
import type * as Layer from "effect/Layer"
import { type AgentOptions, type AgentService, sessionIdFor } from "./agent-service.js"
import { lazyLayer } from "./lazy.js"
import type { Repo } from "./repo.js"
import type { Usage } from "./usage.js"

/** The coding agent. */
export class Agent extends Context.Tag("stillrun/Agent")<Agent, AgentService>() {
  /** See `AgentService.sessionIdFor`. */
  static readonly sessionIdFor: typeof sessionIdFor = sessionIdFor

  /** Runs an agent's command line in a supervised process group, with no GitHub token in its environment. */
  static layer(options: AgentOptions = {}): Layer.Layer<Agent, never, Repo | Usage> {
    return lazyLayer(Agent, async () => (await import("./agent-live.js")).makeAgent(options))
  }
}
