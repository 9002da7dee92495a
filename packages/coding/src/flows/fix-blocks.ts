// The author's side of a review.
import { NeedsHuman, Skip, type WorkItem } from "@stillrun/core"
import { Run, type RunLog } from "@stillrun/flow"
import * as Effect from "effect/Effect"
import { Agent } from "../agent.js"
import { Git } from "../git.js"
import { GitHub } from "../github.js"
import { relabel } from "../labels.js"
import { latestMarker, markerIn } from "../markers.js"
import { Repo } from "../repo.js"
import { agentOf } from "../repo-service.js"
import { Worktree } from "../worktree.js"
import { type Block, block, onSetback } from "./block.js"
import { waitForCi } from "./ci.js"
import { questionsOf, TaskAnswer, trustedNotes } from "./implement-blocks.js"
import { prompt } from "./prompts.js"
import { askForReview, type FixTarget } from "./review-triggers.js"
import { agentTurn, install, push, type Work, type WorkServices } from "./work.js"

/** Finds the author's session, or names a new one, and brings the branch's worktree up to date. */
export const resumeWork = (pullRequest: number): Block<Work, Repo | GitHub | Git | Worktree | RunLog> =>
  block(
    "resume-work",
    Effect.gen(function* () {
      const [github, { flow, runId }] = [yield* GitHub, yield* Run]
      const { headRef: branch, fork, state } = yield* github.pullRequest(pullRequest)
      if (fork || state === "closed")
        return yield* new Skip({ reason: `#${pullRequest} is ${fork ? "from a fork" : "closed"}.` })
      const fresh = {
        issue: pullRequest,
        adapter: agentOf(yield* Repo, flow),
        sessionId: Agent.sessionIdFor(runId, "fix"),
      }
      const session = latestMarker("session", yield* github.comments(pullRequest))
      const cwd = yield* (yield* Worktree).ensure(branch)
      const sha = yield* (yield* Git).pull(cwd, branch)
      yield* install(cwd)
      return { ...(session?.branch === branch ? session : fresh), branch, cwd, sha }
    }),
  )

/** Gives the review to the agent, with the `fix` prompt, and gives its summary. Questions or no new commit are `NeedsHuman`. */
export const addressReview = (work: Work, { pullRequest, round }: FixTarget): Block<string, WorkServices | GitHub> =>
  block(
    "address-review",
    Effect.gen(function* () {
      const posts = yield* (yield* GitHub).reviewComments(pullRequest)
      // Its line comments can be a moment older than a review, so this round starts after the one before it.
      const before = posts.findLast(({ own, body }) => own && (markerIn("review", body)?.round ?? round) < round)
      const review = trustedNotes(
        posts.filter((post) => post !== before && post.createdAt >= (before?.createdAt ?? "")),
      )
      const { output, head } = yield* agentTurn(work, yield* prompt("fix", { pullRequest, round, review }), TaskAnswer)
      if (output.status === "needsClarification")
        return yield* new NeedsHuman({ reason: `The author has questions:\n\n${questionsOf(output)}` })
      if (head === work.sha)
        return yield* new NeedsHuman({ reason: `The author made no new commit: ${output.summary}` })
      return output.summary
    }),
    { meta: { backend: work.adapter } },
  )

const say = (pullRequest: number, text: string) => Effect.flatMap(GitHub, (github) => github.comment(pullRequest, text))

/** Posts what was changed, and swaps changes-requested for needs-review. */
export const handBack = (pullRequest: number, summary: string): Block<void, GitHub | Repo> =>
  block("hand-back", Effect.andThen(say(pullRequest, summary), askForReview(pullRequest, "changesRequested")))

/** Says why a person is needed, and swaps changes-requested for needs-human. */
export const handToHuman = (pullRequest: number, reason: string): Block<void, GitHub | Repo> =>
  block(
    "hand-to-human",
    Effect.andThen(
      say(pullRequest, `This needs a person. ${reason}`),
      relabel(pullRequest, "needsHuman", "changesRequested"),
    ),
  )

/** The default author's flow: from a review that asks for changes to a push with green CI that waits for the next. */
export const fixWorkflow = ({ data: target }: WorkItem<FixTarget>): Block<string, WorkServices | GitHub | RunLog> => {
  const fix = Effect.gen(function* () {
    const work = yield* resumeWork(target.pullRequest)
    const summary = yield* addressReview(work, target)
    yield* waitForCi(yield* push(work))
    yield* handBack(target.pullRequest, `Round ${target.round} is addressed: ${summary}`)
    return summary
  })
  return onSetback(fix, (reason) => handToHuman(target.pullRequest, reason))
}
