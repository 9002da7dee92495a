import { type Payload, type RunError, type RunStatus, type StepRef, statusAfter } from "@stillrun/core"
import { closeDecision, DECISIONS, type Decision } from "@stillrun/decision"
import {
  defineCollection,
  type NewEvent,
  newEvent,
  type RecordRef,
  type RecordWrite,
  type RunRow,
  type RunWrite,
} from "@stillrun/ledger"
import * as Schema from "effect/Schema"
import type { History } from "../history/history.js"
import { type Entry, joinEntries } from "./entry.js"
import { leaveQueue } from "./tickets.js"

type EndKind = "run_finished" | "run_skipped" | "run_needs_human" | "run_failed" | "run_cancelled"

/** The event that a run ends with. */
export type Verdict = { [Kind in EndKind]: { readonly kind: Kind; readonly payload: Payload<Kind> } }[EndKind]

/** The fields that any end may have. */
export interface EndPayload {
  readonly output?: unknown
  readonly error?: RunError | undefined
  readonly reason?: string | undefined
  readonly reopen?: ReadonlyArray<StepRef> | undefined
  readonly owed?: ReadonlyArray<StepRef> | undefined
}

/** Asks a run to cancel, unless it has ended. */
export const cancelWrite = (id: string, payload: Payload<"run_cancel_requested">): RunWrite => ({
  id,
  optional: true,
  expect: { ended: false },
  events: [newEvent("run_cancel_requested", payload)],
  wake: true,
})

/**
 * Changes with each write that a run's last commit must not miss. Under a flood of signals that commit cannot wait
 * for a moment in which it has seen every event, so it checks this record.
 */
const INTERRUPTIONS = defineCollection("interruptions", Schema.Null)

/** Goes with a cancel, and with the attachment of another parent. */
export const interrupt = (runId: string): RecordWrite => INTERRUPTIONS.put(runId, null, { runId })

/** The record that changes when the decision is answered. */
export const recordOfDecision = ({ id }: Decision): RecordRef => DECISIONS.at(id)

/** The records that outsiders change when they write something that the run's last commit depends on. */
export const endDependsOn = (history: History, runId: string): Array<RecordRef> => [
  INTERRUPTIONS.at(runId),
  ...[...history.steps.open].flatMap(({ decision }) => (decision ? [recordOfDecision(decision)] : [])),
]

/** Closes a decision that has no answer. Commit it only if no answer has been missed. */
export function closeUnanswered(
  decision: Decision,
  status: "expired" | "cancelled",
  now: number,
): Entry & { outcome: unknown } {
  const { outcome, records } = closeDecision(decision, status, now)
  return { events: [newEvent("decision_closed", { decision: decision.id, status, outcome })], records, outcome }
}

/** Closes the run's decisions, cancels its attached children and gives up its slots. */
export function closeOpenThings(history: History, runId: string, now: number): Array<Entry> {
  const entries: Array<Entry> = []
  for (const { decision } of history.steps.open) if (decision) entries.push(closeUnanswered(decision, "cancelled", now))
  const reason = `Its parent ${runId} no longer waits for it.`
  for (const child of history.steps.children) entries.push({ runs: [cancelWrite(child, { reason })] })
  for (const ticket of history.tickets.values()) entries.push(leaveQueue(ticket, now))
  return entries
}

/** What a parent learns from the last event of its child. */
export function childEnded(child: string, end: Pick<NewEvent, "kind" | "payload">): Payload<"child_ended"> {
  const { output, error, reason } = end.payload as EndPayload
  return { child, status: statusAfter(end.kind) as RunStatus, output, error, reason }
}

/** A run's last commit. It raises the epoch, which fences later appends. It must have missed nothing of `endDependsOn`. */
export function endEntry(
  history: History,
  row: Pick<RunRow, "id" | "epoch" | "details">,
  verdict: Verdict,
  now: number,
): Entry {
  const end = newEvent(verdict.kind, verdict.payload)
  const { error, reason } = verdict.payload as EndPayload
  const details = error || reason !== undefined ? { details: { ...row.details, error, reason } } : undefined
  const runs = history.parents.map((id) => ({
    id,
    optional: true,
    expect: { ended: false },
    events: [newEvent("child_ended", childEnded(row.id, end))],
    wake: true,
  }))
  const set = { worker: null, dueAt: null, epoch: row.epoch + 1, ...details }
  return joinEntries([...closeOpenThings(history, row.id, now), { events: [end], runs, set }])
}
