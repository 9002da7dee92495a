import * as Context from "effect/Context"
import type * as Layer from "effect/Layer"
import type { AgentOptions } from "./agent-service.js"
import { lazyLayer } from "./lazy.js"
import type { Repo } from "./repo.js"
import type { UsageService } from "./usage-service.js"

/** Budgets and rate limits. */
export class Usage extends Context.Tag("stillrun/Usage")<Usage, UsageService>() {
  /** Keeps its records in files under the repo's `dataDir`, so each machine counts its own. */
  static layer(options: Pick<AgentOptions, "adapters"> = {}): Layer.Layer<Usage, never, Repo> {
    return lazyLayer(Usage, async () => (await import("./usage-live.js")).makeUsage(options))
  }
}
