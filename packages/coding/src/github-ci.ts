import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { GitHubError } from "./errors.js"
import type { GitHubHttp } from "./github-http.js"
import type { CiState } from "./github-service.js"
import { CheckRunsReply, RuleReply, readReply, StatusesReply } from "./github-shapes.js"

interface Result {
  readonly id: number
  readonly name: string
  readonly at: number
  /** Absent until it finishes. */
  readonly conclusion: string | undefined
  readonly details: ReadonlyArray<string | null | undefined>
}

const PASSING = ["success", "neutral", "skipped"]
const MAX_DETAILS = 8000

function judge(results: ReadonlyArray<Result>, required: ReadonlyArray<string>): CiState {
  const oldestFirst = results.toSorted((a, b) => a.at - b.at || a.id - b.id)
  const newest = new Map(oldestFirst.map((result) => [result.name, result]))
  const failedChecks = [...newest.values()]
    .filter(({ conclusion }) => conclusion !== undefined && !PASSING.includes(conclusion))
    .map(({ name, conclusion, details }) => ({
      name,
      details: [conclusion, ...details].filter(Boolean).join("\n").slice(0, MAX_DETAILS),
    }))
  if (failedChecks.length > 0) return { state: "red", failedChecks }
  const expected = required.length > 0 ? [...new Set(required)] : [...newest.keys()]
  if (expected.length === 0) return { state: "none" }
  const waitingOn = expected.filter((name) => newest.get(name)?.conclusion === undefined)
  return waitingOn.length === 0 ? { state: "green" } : { state: "pending", waitingOn }
}

const noneOn =
  (isAbsent: (status: number) => boolean) =>
  <A>(list: Effect.Effect<ReadonlyArray<A>, GitHubError>): Effect.Effect<ReadonlyArray<A>, GitHubError> =>
    Effect.catchIf(
      list,
      ({ status }) => status !== undefined && isAbsent(status),
      () => Effect.succeed([]),
    )

/** Reads check runs, commit statuses and the base branch's rules. `commit` and `rules` are their paths. */
export const readCiState = (http: GitHubHttp, commit: string, rules: string): Effect.Effect<CiState, GitHubError> =>
  Effect.gen(function* () {
    const read = <A, I>(path: string, page: Schema.Schema<A, I>) =>
      Effect.flatMap(http.pages(path), readReply(Schema.Array(page)))
    const checks = (yield* read(`${commit}/check-runs`, CheckRunsReply)).flatMap((page) => page.check_runs)
    const statusPages = yield* read(`${commit}/status`, StatusesReply).pipe(noneOn((status) => status === 404))
    const statuses = statusPages.flatMap((page) => page.statuses)
    const ruleList = yield* read(rules, Schema.Array(RuleReply)).pipe(noneOn((status) => status < 500))
    const results = [
      ...checks.map(({ id, name, status, conclusion, started_at, output, html_url }) => ({
        id,
        name,
        // A rerun that is still queued has no start, and is the newest.
        at: started_at ? Date.parse(started_at) : Number.MAX_SAFE_INTEGER,
        conclusion: status === "completed" ? (conclusion ?? "failure") : undefined,
        details: [html_url, output?.title, output?.summary, output?.text],
      })),
      ...statuses.map(({ id, context, state, updated_at, description, target_url }) => ({
        id,
        name: context,
        at: Date.parse(updated_at),
        conclusion: state === "pending" ? undefined : state,
        details: [target_url, description],
      })),
    ]
    const required = ruleList.flat().flatMap((rule) => rule.parameters?.required_status_checks ?? [])
    return judge(
      results,
      required.map(({ context }) => context),
    )
  })
