// Undoing a run's steps. The ledger says which are owed a compensation, and the flow's code only supplies the functions.
import { stepKey } from "@stillrun/core"
import { andThen, type MaybePromise, richCodec, type Work, type WorkRequest } from "@stillrun/flow"
import type { History } from "../history/history.js"
import { refOf, type SavedStep } from "../history/saved-steps.js"
import { Step } from "./step.js"

const RETRY = { attempts: 10, delay: 1000, factor: 2, maxDelay: 300_000, when: undefined }

/** Requests that have a `compensate`, by their step's key. */
export type Compensable = ReadonlyMap<string, WorkRequest>

const compensationRef = ({ ref }: SavedStep) => ({ ...refOf(ref), node: `compensate:${ref.node}` })

/** The outcome of the step's compensation, if it has one. */
export const compensationOutcome = (history: History, step: SavedStep): SavedStep["outcome"] =>
  history.steps.get(stepKey(compensationRef(step)))?.outcome

/** The steps that took effect and have a compensation, by the ledger or by the code, newest first. */
export function stepsToUndo(history: History, supplied: Compensable): Array<SavedStep> {
  const owes = ({ key, outcome }: SavedStep) =>
    outcome !== undefined &&
    (outcome.kind === "step_finished" || outcome.payload.tookEffect === true) &&
    !outcome.payload.inherited &&
    (outcome.payload.compensable === true || supplied.has(key))
  return history.steps
    .list()
    .filter(owes)
    .sort((a, b) => (b.outcome?.seq ?? 0) - (a.outcome?.seq ?? 0))
}

/** The steps that are still owed a compensation which the code has not supplied. */
export const stepsOutOfReach = (history: History, supplied: Compensable): Array<SavedStep> =>
  stepsToUndo(history, supplied).filter((step) => !supplied.has(step.key) && !compensationOutcome(history, step))

/** The step that undoes a saved one, whose `result` each attempt gets anew. */
export function compensationOf(saved: SavedStep, request: WorkRequest, result: () => MaybePromise<unknown>): Step {
  const undoes = refOf(saved.ref)
  const work: Work = (context, done) => {
    let stop: (() => void) | undefined
    const start = (result: unknown) => {
      stop = request.compensate?.(result)(context, (outcome) =>
        done(outcome.ok ? { ok: true, value: undefined } : outcome),
      )
    }
    const started = andThen(result(), start)
    if (started instanceof Promise) started.catch((error) => done({ ok: false, error }))
    return () => stop?.()
  }
  const ref = compensationRef(saved)
  const compensation: WorkRequest = {
    kind: "compensation",
    ...ref,
    work,
    host: request.host,
    undoes,
    success: richCodec,
    retry: RETRY,
  }
  return new Step(stepKey(ref), ref, compensation, undefined, () => {})
}
