import type * as Effect from "effect/Effect"
import type { GitError } from "./errors.js"

/** What becomes of a worktree run's commits. */
export interface AutoWorktreeOptions {
  /** The branch to fast-forward: `current` for the one that the run started on, `none`, or a name. Default: `current`. */
  readonly mergeInto?: string | undefined
  /** The branch that keeps the commits. Default: `stillrun/run/<the run's name>`. */
  readonly branchName?: string | undefined
}

/** Working copies apart from the checkout. Each call is safe to repeat. */
export interface WorktreeService {
  /** Where the worktree of a branch is or would be. No two branches share one. */
  readonly pathFor: (branch: string) => string
  /** The path of the branch's worktree. A missing one is made from the remote branch, else from the base. */
  readonly ensure: (branch: string) => Effect.Effect<string, GitError>
  /** The path of a detached worktree of a remote `ref`, which is fetched, reset and cleaned on each call. */
  readonly checkout: (name: string, ref: string) => Effect.Effect<string, GitError>
  /** Drops the worktree of a branch or of a checkout, and the local branch. */
  readonly remove: (name: string) => Effect.Effect<void, GitError>
}
