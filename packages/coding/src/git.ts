import * as Context from "effect/Context"
import type * as Layer from "effect/Layer"
import type { GitService } from "./git-service.js"
import { lazyLayer } from "./lazy.js"
import type { Repo } from "./repo.js"

/** The repository's history. */
export class Git extends Context.Tag("stillrun/Git")<Git, GitService>() {
  /** The `git` on the PATH, with this machine's own credentials for `origin`. */
  static layer(): Layer.Layer<Git, never, Repo> {
    return lazyLayer(Git, async () => (await import("./git-live.js")).makeGit)
  }
}
