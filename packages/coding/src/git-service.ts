import type * as Effect from "effect/Effect"
import type { GitError } from "./errors.js"

type Call<A> = Effect.Effect<A, GitError>

/** git, run with no shell, prompts or hooks. `cwd` is a checkout or a worktree. */
export interface GitService {
  /** Any command, by default in the run's own worktree, else the checkout. It gives stdout without its last newline. */
  readonly run: (args: ReadonlyArray<string>, options?: { readonly cwd?: string | undefined }) => Call<string>
  readonly headSha: (cwd: string) => Call<string>
  /** How many commits `HEAD` has that the base branch lacks. It fetches first. */
  readonly commitsAhead: (cwd: string) => Call<number>
  /** The paths changed since `HEAD` left the base branch, with both names of a renamed file. It fetches first. */
  readonly changedFiles: (cwd: string) => Call<ReadonlyArray<string>>
  /** Fast-forwards to the remote branch, and gives the commit that the remote is at. */
  readonly pull: (cwd: string, branch: string) => Call<string>
  /**
   * Pushes `HEAD`, but only if the remote branch is at `expected` or at `HEAD` already. Default: where this checkout
   * last saw the branch, or absent if it never has.
   */
  readonly push: (cwd: string, branch: string, expected?: string) => Call<void>
}
