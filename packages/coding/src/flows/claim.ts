// Whoever creates an issue's branch owns the issue. A run that lost the answer to that call, in a crash or to a 5xx,
// cannot tell whether the branch is its own. So every run that may be the owner posts a claim, and the first claim wins.
import { NeedsHuman, Skip } from "@stillrun/core"
import { activity, Run } from "@stillrun/flow"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { GitHub } from "../github.js"
import { hasLabel } from "../github-service.js"
import { dropLeftovers, relabel } from "../labels.js"
import { markerIn } from "../markers.js"
import { Repo } from "../repo.js"
import { type Block, block } from "./block.js"

/** An issue that this run owns. */
export interface Claim {
  readonly issue: number
  readonly branch: string
  /** Where the branch is on GitHub. */
  readonly sha: string
}

const taken = (issue: number, branch: string): Skip =>
  new Skip({ reason: `#${issue} is claimed: the branch ${branch} exists. If no run works on it, delete the branch.` })

/** Claims that are older than `lastComment` are from earlier tries at the issue, because the branch was absent after it. */
const look = (issue: number, branch: string) =>
  Effect.gen(function* () {
    const [github, repo] = [yield* GitHub, yield* Repo]
    const lastComment = (yield* github.comments(issue)).at(-1)?.id ?? 0
    if (Option.isSome(yield* github.branchSha(branch))) return yield* taken(issue, branch)
    const found = yield* github.issue(issue)
    if (found.state !== "open" || !hasLabel(found, repo.labels.eligible)) {
      return yield* new Skip({ reason: `#${issue} is not an open issue with the label ${repo.labels.eligible}.` })
    }
    const base = yield* github.branchSha(repo.baseBranch)
    if (Option.isNone(base))
      return yield* new NeedsHuman({ reason: `${repo.slug} has no branch ${repo.baseBranch}. Set baseBranch.` })
    return { sha: base.value, lastComment }
  })

const announce = (issue: number, branch: string, lastComment: number) =>
  Effect.gen(function* () {
    const [github, { runId, name }] = [yield* GitHub, yield* Run]
    const firstClaim = Effect.map(github.comments(issue), (comments) =>
      comments.find(
        ({ id, own, trusted, body }) =>
          id > lastComment && (own || trusted) && markerIn("claim", body)?.branch === branch,
      ),
    )
    const claim = { runId, branch, claimedAt: new Date(yield* Clock.currentTimeMillis).toISOString() }
    const mine = yield* github.comment(issue, `Working on this in \`${branch}\` (run ${name}).`, {
      purpose: "claim",
      markers: { claim },
    })
    if (((yield* firstClaim) ?? mine).id !== mine.id)
      return yield* Effect.andThen(github.deleteComment(mine.id), taken(issue, branch))
    yield* dropLeftovers(issue, "needsHuman", "needsClarification")
    yield* relabel(issue, "inProgress", "eligible")
    // GitHub refuses to assign an App, and the claim holds without it.
    yield* Effect.catchIf(
      github.assignSelf(issue),
      ({ status }) => status === 403 || status === 422,
      ({ message }) => Effect.logWarning(`#${issue} was not assigned. ${message}`),
    )
  })

/**
 * Creates `auto/issue-N` from the base, posts the claim, swaps eligible for in-progress and assigns the issue. If the
 * issue is another run's, it is `Skip`.
 */
export const claim = (issue: number): Block<Claim, GitHub | Repo> =>
  Effect.gen(function* () {
    const github = yield* GitHub
    const branch = `auto/issue-${issue}`
    const { sha, lastComment } = yield* block("check-issue", look(issue, branch))
    const mayBeOwner = yield* activity(
      "create-branch",
      Effect.map(github.createBranch(branch, sha), (result) => result === "created"),
      {
        atMostOnce: true,
        reconcile: Effect.map(github.branchSha(branch), (found) =>
          Option.isSome(found) ? { result: true } : "not-done",
        ),
      },
    )
    if (!mayBeOwner) return yield* taken(issue, branch)
    yield* block("claim", announce(issue, branch, lastComment))
    return { issue, branch, sha }
  })
