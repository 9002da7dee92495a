// What `verify` checks of a run's events beyond its indexes: that they keep the guarantees which span features.
import { type Snapshot, type StoreUnavailable, stepPath } from "@stillrun/core"
import { type History, loadHistory, wasWarned } from "@stillrun/engine"
import type { LedgerService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import type { Folded } from "./verify-fold.js"

const PAGE = 200

const unescapeSegment = (segment: string): string => segment.replace(/%2F|%25/g, decodeURIComponent)

function skippedCompensations({ status, steps }: History): Array<string> {
  if (status !== "failed" && status !== "cancelled") return []
  return steps.list().flatMap(({ key, ref, outcome }) => {
    const owes = outcome?.kind === "step_finished" && outcome.payload.compensable && !outcome.payload.inherited
    return owes && !steps.compensated.has(key) ? [`It is ${status}, but "${stepPath(ref)}" was never compensated.`] : []
  })
}

/** Once a race is decided, only its winner may start a step. */
function overturnedRaces({ starts, history }: Folded): Array<string> {
  const decided = new Map<string, { readonly seq: number; readonly winner: string }>()
  for (const { kind, ref, outcome } of history.steps.list()) {
    if (kind !== "race" || outcome?.kind !== "step_finished") continue
    decided.set(stepPath(ref).replace(/%2F|%25/g, decodeURIComponent), {
      seq: outcome.seq,
      winner: (outcome.payload.value as { key: string }).key,
    })
  }
  if (decided.size === 0) return []
  return starts.flatMap((event) => {
    const path = event.payload.branch?.split("/").map(unescapeSegment) ?? []
    const hadLost = path.some((arm, depth) => {
      const race = depth % 2 === 1 ? decided.get(path.slice(0, depth).join("/")) : undefined
      return race !== undefined && race.seq < event.seq && race.winner !== arm
    })
    return hadLost ? [`"${stepPath(event.payload)}" started after its arm had lost the race.`] : []
  })
}

function disagreements(history: History, { signals }: Snapshot): Array<string> {
  const [replayed, shown] = [history.signals.list(), signals].map((unread) => unread.map(({ seq }) => seq).join(", "))
  return replayed === shown ? [] : [`A replay has the unread signals [${replayed}], but its snapshot [${shown}].`]
}

/** A child that somebody resumed after its parent's end goes on by their will. */
const orphans = (ledger: LedgerService, { end, steps }: History, { run }: Snapshot) =>
  Effect.gen(function* () {
    const problems: Array<string> = []
    const ids = end ? [...steps.children] : []
    for (let start = 0; start < ids.length; start += PAGE) {
      const { runs } = yield* ledger.read(ledger.store.queryRuns({ ids: ids.slice(start, start + PAGE), limit: PAGE }))
      for (const row of runs.filter(({ finishedAt }) => finishedAt === null)) {
        const child = yield* ledger.read(loadHistory(ledger.store, row))
        const from = child.resumes.at(-1)
        const [resumed] =
          from === undefined ? [] : yield* ledger.read(ledger.store.readStream({ runId: row.id, from, limit: 1 }))
        const isOrphan = !child.cancel && !child.end && !(resumed && resumed.at >= run.updatedAt)
        if (isOrphan) problems.push(`It has ended, but its child ${row.id} was not cancelled.`)
      }
    }
    return problems
  })

export const brokenGuarantees = (
  ledger: LedgerService,
  folded: Folded,
): Effect.Effect<Array<string>, StoreUnavailable> =>
  Effect.gen(function* () {
    const { history, snapshot } = folded
    const problems = [
      ...skippedCompensations(history),
      ...overturnedRaces(folded),
      ...disagreements(history, snapshot),
      ...(yield* orphans(ledger, history, snapshot)),
    ]
    if (!history.end && !history.undoneInSource && (yield* wasWarned(ledger, snapshot.run.id, history.steps.origins)))
      problems.push("It goes on, although a step that it inherited has been compensated.")
    return problems
  })
