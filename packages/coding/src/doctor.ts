import { describeError } from "@stillrun/core"
import { TriggeredFlow } from "@stillrun/flow"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { GitHubError } from "./errors.js"
import { Git } from "./git.js"
import { GitHub } from "./github.js"
import { Repo } from "./repo.js"
import { agentOf } from "./repo-service.js"
import { Usage } from "./usage.js"

/** One thing that a coding project needs. */
export interface Finding {
  readonly check: string
  readonly ok: boolean
  /** What was found, or what is wrong. */
  readonly detail: string
  /** What to do about it. */
  readonly mend?: string
}

const finding = <R>(
  check: string,
  mend: string,
  look: Effect.Effect<string, unknown, R>,
): Effect.Effect<Finding, never, R> =>
  Effect.match(look, {
    onSuccess: (detail) => ({ check, ok: true, detail }),
    onFailure: (error) => ({ check, ok: false, detail: describeError(error), mend }),
  })

const token = Effect.gen(function* () {
  const [github, { slug, baseBranch }] = [yield* GitHub, yield* Repo]
  const login = yield* github.login
  const { permissions } = (yield* github
    .request("GET", `/repos/${slug}`)
    .pipe(
      Effect.mapError((error) =>
        error.status === 404 ? `${login} sees no repository ${slug}. Check slug in settings.json.` : error,
      ),
    )) as { readonly permissions?: { readonly push?: boolean } }
  // For an App's token, GitHub says false even where it may write.
  if (permissions?.push === false && !login.endsWith("[bot]"))
    return yield* Effect.fail(`${login} cannot write to ${slug}.`)
  // A run first reads checks when its pull request is open, which is late to learn that the token may not.
  const base = yield* github.branchSha(baseBranch)
  if (Option.isSome(base)) yield* github.ciState(base.value)
  return `${login} can reach ${slug}`
})

const labels = (create: boolean) =>
  Effect.gen(function* () {
    const [github, repo] = [yield* GitHub, yield* Repo]
    const path = `/repos/${repo.slug}/labels`
    const isMissing = (name: string) =>
      github.request("GET", `${path}/${encodeURIComponent(name)}`).pipe(
        Effect.as(false),
        Effect.catchIf(
          (error) => error instanceof GitHubError && error.status === 404,
          () => Effect.succeed(true),
        ),
      )
    const missing = yield* Effect.filter(Object.values(repo.labels), isMissing)
    if (missing.length === 0) return "all exist"
    if (!create) return yield* Effect.fail(`These are missing: ${missing.join(", ")}.`)
    yield* Effect.forEach(missing, (name) => github.request("POST", path, { name, color: "ededed" }))
    return `created ${missing.join(", ")}`
  })

const remote = (isOnGitHub: boolean) =>
  Effect.gen(function* () {
    const [git, { baseBranch, slug }] = [yield* Git, yield* Repo]
    const [sha] = (yield* git.run(["ls-remote", "origin", `refs/heads/${baseBranch}`])).split("\t")
    if (!sha) return yield* Effect.fail(`origin has no branch ${baseBranch}.`)
    if (isOnGitHub && !Option.contains(yield* (yield* GitHub).branchSha(baseBranch), sha)) {
      return yield* Effect.fail(`${baseBranch} differs between origin and ${slug}, so they may not be one repository.`)
    }
    return `origin has ${baseBranch}`
  })

const author = Effect.flatMap(Git, (git) =>
  Effect.mapBoth(git.run(["var", "GIT_AUTHOR_IDENT"]), {
    onSuccess: (identity) => `commits are by ${identity.replace(/>.*/s, ">")}`,
    onFailure: () => "git does not know whose name to commit under.",
  }),
)

/** Checks the token, the labels, git and each agent, and says how to mend what is wrong. `fix` creates missing labels. */
export const diagnose = ({ fix = false } = {}): Effect.Effect<Array<Finding>, never, Repo | GitHub | Git | Usage> =>
  Effect.gen(function* () {
    const [repo, usage] = [yield* Repo, yield* Usage]
    const access = yield* finding(
      "token",
      `Set GH_TOKEN to a token that can write the contents, issues and pull requests of ${repo.slug}, and read its checks.`,
      token,
    )
    const findings = [
      access,
      ...(access.ok ? [yield* finding("labels", "Run `stillrun doctor --fix`.", labels(fix))] : []),
      yield* finding(
        "git",
        "Make `git fetch origin` work here without a prompt, and check slug and baseBranch in settings.json.",
        remote(access.ok),
      ),
      yield* finding("git author", "Run `git config user.name <name>` and `git config user.email <address>`.", author),
    ]
    const flowOf = new Map([undefined, ...Object.keys(repo.flowAgents)].map((flow) => [agentOf(repo, flow), flow]))
    for (const [agent, flow] of flowOf) {
      const look = Effect.as(Effect.provideService(usage.checkAccount, TriggeredFlow, flow), "ready")
      findings.push(
        yield* finding(`agent ${agent}`, "Install the agent and log in, or name another in settings.json.", look),
      )
    }
    return findings
  })
