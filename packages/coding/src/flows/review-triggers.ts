import type { StoreUnavailable, WorkItem } from "@stillrun/core"
import { Signals, TriggeredFlow } from "@stillrun/flow"
import * as Effect from "effect/Effect"
import type { GitHubError } from "../errors.js"
import { GitHub } from "../github.js"
import { hasLabel, type PullRequest } from "../github-service.js"
import { relabel } from "../labels.js"
import { latestMarker, type Markers } from "../markers.js"
import { Repo } from "../repo.js"
import type { Labels } from "../repo-service.js"

/** A pull request that the review flow looks after. */
export interface ReviewTarget {
  readonly pullRequest: number
  readonly headRef: string
  /** Its head is an `auto/` branch of this repository. A fork's never counts, whatever it is called. */
  readonly agentWritten: boolean
}

/** A review of an agent's pull request that asks for changes. */
export interface FixTarget extends ReviewTarget {
  readonly round: number
}

const targetOf = ({ number, headRef, fork }: PullRequest): ReviewTarget => ({
  pullRequest: number,
  headRef,
  agentWritten: !fork && headRef.startsWith("auto/"),
})

const itemOf = (pull: PullRequest): WorkItem<ReviewTarget> => ({
  key: `pr-${pull.number}`,
  data: targetOf(pull),
  title: pull.title,
  url: pull.url,
})

/** What stillrun's own last review of a pull request said. */
export const lastReview = (pullRequest: number): Effect.Effect<Markers["review"] | undefined, GitHubError, GitHub> =>
  Effect.flatMap(GitHub, (github) =>
    Effect.map(github.reviewComments(pullRequest), (posts) => latestMarker("review", posts)),
  )

/** Adds needs-review in place of `remove`. A step that runs again may find the head reviewed already, and does nothing. */
export const askForReview = (
  pullRequest: number,
  ...remove: ReadonlyArray<keyof Labels>
): Effect.Effect<void, GitHubError, GitHub | Repo> =>
  Effect.gen(function* () {
    const { headSha } = yield* (yield* GitHub).pullRequest(pullRequest)
    if ((yield* lastReview(pullRequest))?.sha !== headSha) yield* relabel(pullRequest, "needsReview", ...remove)
  })

/** Pull requests to review, keyed `pr-N`, with the signals `pushed` and `closed` for runs that wait. */
export const reviewTrigger: Effect.Effect<
  Array<WorkItem<ReviewTarget>>,
  GitHubError | StoreUnavailable,
  GitHub | Repo | Signals
> = Effect.gen(function* () {
  const [github, { labels }] = [yield* GitHub, yield* Repo]
  const watched = [labels.needsReview, labels.changesRequested, labels.approved]
  const items: Array<WorkItem<ReviewTarget>> = []
  for (const pull of yield* github.pullRequestsLabelled(watched)) {
    const item = itemOf(pull)
    const isAsked = hasLabel(pull, labels.needsReview)
    const isApproved = hasLabel(pull, labels.approved)
    // An agent's push counts only once its CI is green and it has asked for a review again.
    if (!isAsked && !isApproved && item.data.agentWritten) continue
    const reviewed = yield* lastReview(pull.number)
    const signals = reviewed?.sha === pull.headSha ? [] : ["pushed"]
    if (isAsked) items.push({ ...item, signals })
    // A push after an approval needs a review even if no run is waiting any more.
    else if (reviewed !== undefined && signals.length > 0) items.push({ ...item, signals, wakeOnly: !isApproved })
  }
  const [oldest] = yield* (yield* Signals).list(yield* TriggeredFlow)
  // The hour allows for a store whose clock is ahead of GitHub's.
  const closed =
    oldest === undefined ? [] : yield* github.closedPullRequestsLabelled(watched, oldest.startedAt - 3_600_000)
  return [...items, ...closed.map((pull) => ({ ...itemOf(pull), signals: ["closed"], wakeOnly: true }))]
})

/** Agents' pull requests whose head has a review that asks for changes, keyed `pr-N-review-R`. */
export const fixTrigger: Effect.Effect<Array<WorkItem<FixTarget>>, GitHubError, GitHub | Repo> = Effect.gen(
  function* () {
    const [github, { labels }] = [yield* GitHub, yield* Repo]
    const items: Array<WorkItem<FixTarget>> = []
    for (const pull of yield* github.pullRequestsLabelled(labels.changesRequested)) {
      const { key, data, ...shown } = itemOf(pull)
      const review =
        data.agentWritten && !hasLabel(pull, labels.needsHuman) ? yield* lastReview(pull.number) : undefined
      if (review?.sha !== pull.headSha || review.verdict !== "requestChanges") continue
      items.push({ ...shown, key: `${key}-review-${review.round}`, data: { ...data, round: review.round } })
    }
    return items
  },
)
