import {
  didYouMean,
  InvalidInput,
  NotResumable,
  RunCompensated,
  type StepRef,
  stepKey,
  stepName,
  stepPath,
} from "@stillrun/core"
import { newEvent, type RunRow, type RunWrite } from "@stillrun/ledger"
import type { History } from "../history/history.js"
import { isRefusal, refOf } from "../history/saved-steps.js"
import type { EndPayload } from "./end.js"
import { unitOf } from "./entry.js"

/** The refusal to keep one of these steps, if it has been compensated. */
export function refuseCompensated(
  runId: string,
  history: History,
  kept: (key: string) => boolean,
): RunCompensated | undefined {
  const key = [...history.steps.compensated].find(kept)
  const step = key === undefined ? undefined : history.steps.get(key)
  if (!step) return undefined
  const message = `Step "${stepName(step.ref)}" of run ${runId} was compensated, so its saved result is no longer true. Launch a new run, or fork from before that step.`
  return new RunCompensated({ runId, message })
}

/** The end that a run was on its way to, when it was set aside with compensations still to make. */
export function endingToFinish({ end, compensating, cancel }: History): "failed" | "cancelled" | undefined {
  if (!(end?.payload as EndPayload | undefined)?.owed) return undefined
  return compensating?.status ?? (cancel && "cancelled")
}

function stepsToReopen(history: History, { reopen, error }: EndPayload): ReadonlyArray<StepRef> {
  if (reopen || error?.name !== "NotApproved") return reopen ?? []
  // Format 1 did not list the approval that had ended a run.
  const refused = history.steps.list().findLast((step) => step.ref.node.startsWith("approval:") && isRefusal(step))
  return refused ? [refOf(refused.ref)] : []
}

/** The failed steps of these names, in whichever branch, with the failed scopes around them. It throws `InvalidInput`. */
export function stepsToRetry(runId: string, history: History, names: ReadonlyArray<string>): Array<StepRef> {
  const failed = history.steps
    .list()
    .filter((step) => step.outcome?.kind === "step_failed" || (step.outcome && isRefusal(step)))
  const named = names.flatMap((name) => {
    const found = failed.filter(({ ref }) =>
      [stepPath(ref), stepName(ref)].some((own) => own === name || own === `approval:${name}`),
    )
    if (found.length > 0) return found
    const known = new Set(failed.map(({ ref }) => stepName(ref)))
    throw new InvalidInput({ message: `Run ${runId} has no failed step "${name}" to retry.${didYouMean(name, known)}` })
  })
  const around = failed.filter(
    ({ kind, ref }) =>
      (kind === "race" || kind === "for_each") &&
      named.some((step) => step.ref.branch?.startsWith(`${stepPath(ref)}/`)),
  )
  return [...named, ...around].map(({ ref }) => refOf(ref))
}

/** The write that takes an ended run up again, or the reason why it cannot be. Of two such writes, one is stored. */
export function resumeWrite(
  row: RunRow,
  history: History,
  options: { readonly flowHash: string; readonly deadline?: number | undefined; readonly by?: string | undefined },
  retry: ReadonlyArray<StepRef> = [],
): RunWrite | NotResumable | RunCompensated {
  const { id: runId } = row
  if (!history.end || history.status === "finished" || history.status === "skipped") {
    const message = `Run ${runId} is ${history.status}. Only a run that failed, was cancelled or needs a human can be resumed.`
    return new NotResumable({ runId, message })
  }
  const ending = endingToFinish(history)
  const refusal = ending ? undefined : refuseCompensated(runId, history, () => true)
  if (refusal) return refusal
  const { error: _error, reason: _reason, ...details } = row.details
  // Work that has taken effect runs again only if somebody asks for just that.
  const ended = stepsToReopen(history, history.end.payload).filter((ref) => {
    const outcome = history.steps.get(stepKey(ref))?.outcome
    return outcome?.kind !== "step_failed" || !outcome.payload.tookEffect
  })
  const reopen = [...ended, ...retry]
  const payload = ending
    ? { reopen: [], ending }
    : { reopen: [...new Map(reopen.map((ref) => [stepKey(ref), ref])).values()] }
  const events = [newEvent("run_resumed", { ...payload, ...options })]
  const entry = { events, set: { details, flowHash: options.flowHash }, wake: true }
  return unitOf(runId, { ended: true, lastSeq: history.lastSeq }, entry).runs?.[0] as RunWrite
}
