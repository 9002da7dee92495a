import * as Context from "effect/Context"
import type * as Layer from "effect/Layer"
import type { GitHubOptions, GitHubService } from "./github-service.js"
import { lazyLayer } from "./lazy.js"
import type { Repo } from "./repo.js"

/** The repository's issues, pull requests and checks. */
export class GitHub extends Context.Tag("stillrun/GitHub")<GitHub, GitHubService>() {
  /** GitHub's REST API, through Octokit. A missing token fails each call, not the layer. */
  static layer(options: GitHubOptions = {}): Layer.Layer<GitHub, never, Repo> {
    return lazyLayer(GitHub, async () => (await import("./github-live.js")).makeGitHub(options))
  }
}
