import type { InvalidInput } from "@stillrun/core"
import * as Context from "effect/Context"
import type * as Layer from "effect/Layer"
import { lazyLayer } from "./lazy.js"
import type { RepoOptions, RepoSettings } from "./repo-service.js"

/** The settings of the repository that flows work on. */
export class Repo extends Context.Tag("stillrun/Repo")<Repo, RepoSettings>() {
  /** Reads `settings.json` and `settings.local.json` once, when it is built. */
  static layer(options: RepoOptions = {}): Layer.Layer<Repo, InvalidInput> {
    return lazyLayer(Repo, async () => (await import("./repo-live.js")).makeRepo(options))
  }
}
