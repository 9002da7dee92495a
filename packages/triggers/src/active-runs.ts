import { isEnded, type Limit, RunStatus, type StoreUnavailable, stepKey } from "@stillrun/core"
import { type History, loadHistory, refOf } from "@stillrun/engine"
import type { OpenWait } from "@stillrun/flow"
import type { LedgerService, RunRow } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import type { Subject } from "./records.js"

const ACTIVE = RunStatus.literals.filter((status) => !isEnded(status))

/** A run of a triggered flow that has not ended, however it was launched. */
export interface ActiveRun {
  readonly id: string
  readonly lastSeq: number
  readonly key: string
  /** Its open waits to which no tick has sent a signal yet. */
  readonly waits: ReadonlyArray<OpenWait>
  readonly slot: Limit | undefined
  /** It does not wait for a signal or a person. A run that sleeps is working. */
  readonly working: boolean
}

/** The active runs of a flow, oldest first. */
export type ActiveRuns = (subject: Subject) => Effect.Effect<ReadonlyArray<ActiveRun>, StoreUnavailable>

function summarise(row: RunRow, history: History): ActiveRun {
  const key = String((history.input as { readonly key?: unknown } | null | undefined)?.key ?? "")
  const aimed = history.signals.list().flatMap(({ to }) => (to ? stepKey(to) : []))
  const waits = [...history.steps.open]
    .filter((step) => step.kind === "signal" && !aimed.includes(step.key))
    .map(({ ref }) => {
      // A saved step's `ref` is the whole payload of its start.
      const names = (ref as { readonly signals?: ReadonlyArray<string> }).signals ?? []
      return { runId: row.id, flow: row.flow, key, step: refOf(ref), names, startedAt: row.createdAt }
    })
  const hasTicket = [...history.tickets.values()].some(({ step, per }) => step === undefined && per === undefined)
  const working = hasTicket || history.status === "queued" || history.status === "running"
  return { id: row.id, lastSeq: history.lastSeq, key, waits, slot: history.limits.slot, working }
}

/** Reads active runs. A run's events are read again only when it has new ones, so waiting runs cost one row a tick. */
export function makeActiveRuns(ledger: LedgerService): ActiveRuns {
  const known = new Map<string, Map<string, ActiveRun>>()
  return ({ flow, repo }) =>
    Effect.gen(function* () {
      const rows: Array<RunRow> = []
      let cursor: string | undefined
      do {
        const page = yield* ledger.read(ledger.store.queryRuns({ flow, status: ACTIVE, limit: 500, cursor }))
        rows.push(...page.runs)
        cursor = page.cursor
      } while (cursor !== undefined)
      const ours = rows.filter(({ tags }) => repo === undefined || !("repo" in tags) || tags.repo === repo)
      const runs = yield* Effect.forEach(ours.reverse(), (row) => {
        const cached = known.get(flow)?.get(row.id)
        if (cached?.lastSeq === row.lastSeq) return Effect.succeed(cached)
        return Effect.map(ledger.read(loadHistory(ledger.store, row)), (history) => summarise(row, history))
      })
      known.set(flow, new Map(runs.map((run) => [run.id, run])))
      return runs
    })
}
