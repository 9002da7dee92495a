import * as Context from "effect/Context"
import type * as Layer from "effect/Layer"
import type { Git } from "./git.js"
import { lazyLayer } from "./lazy.js"
import type { Repo } from "./repo.js"
import { autoWorktree } from "./worktree-auto.js"
import type { WorktreeService } from "./worktree-service.js"

/** The worktrees in which agents and commands work. */
export class Worktree extends Context.Tag("stillrun/Worktree")<Worktree, WorktreeService>() {
  /**
   * Runs `body` in a worktree of `HEAD` that is the run's own, once in a run. Stages start there, and other code finds it
   * as `workDir` of the run. On success its commits go on a branch, the starting branch is fast-forwarded if that is
   * safe, and the worktree is removed. A run that fails or waits keeps it. It needs none of the coding services.
   */
  static readonly auto: typeof autoWorktree = autoWorktree

  /** git's worktrees, under the repo's `dataDir`. */
  static layer(): Layer.Layer<Worktree, never, Repo | Git> {
    return lazyLayer(Worktree, async () => (await import("./worktree-live.js")).makeWorktree)
  }
}
