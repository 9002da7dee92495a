import * as Effect from "effect/Effect"
import type { GitHubError } from "./errors.js"
import { GitHub } from "./github.js"
import { hasLabel } from "./github-service.js"
import { Repo } from "./repo.js"
import type { Labels } from "./repo-service.js"

/** Adds one label and then removes others, so that a crash in between never leaves the item with none. */
export const relabel = (
  number: number,
  add: keyof Labels,
  ...remove: ReadonlyArray<keyof Labels>
): Effect.Effect<void, GitHubError, GitHub | Repo> =>
  Effect.gen(function* () {
    const github = yield* GitHub
    const { labels } = yield* Repo
    yield* github.addLabel(number, labels[add])
    for (const label of remove) yield* github.removeLabel(number, labels[label])
  })

/** Removes those of these labels that the item has. They are usually absent, and a read is cheaper than a write. */
export const dropLeftovers = (
  number: number,
  ...leftovers: ReadonlyArray<keyof Labels>
): Effect.Effect<void, GitHubError, GitHub | Repo> =>
  Effect.gen(function* () {
    const [github, { labels }] = [yield* GitHub, yield* Repo]
    const item = yield* github.issue(number)
    for (const key of leftovers) if (hasLabel(item, labels[key])) yield* github.removeLabel(number, labels[key])
  })
