// What a kind of step is. The pass matches steps with the ledger, orders their outcomes and keeps their deadlines. A
// kind says only what is particular to it, and `table.ts` lists them all.
import type { QueuedSignal } from "@stillrun/core"
import type { MaybePromise, Outcome, StepRequest } from "@stillrun/flow"
import type { News, SavedStep } from "../history/saved-steps.js"
import type { Attempts } from "../pass/attempts.js"
import type { Message } from "../pass/channel-reader.js"
import type { HeldRun } from "../pass/held-run.js"
import type { Phase, StepOf } from "../pass/step.js"
import type { StepWriter } from "../pass/step-writer.js"
import type { Waits } from "../pass/waits.js"
import type { Entry } from "../writes/entry.js"

/** What a kind sees of the pass: nothing of the flow, its replay, its ending or the worker. */
export interface PassView {
  readonly run: HeldRun
  readonly writer: StepWriter
  readonly waits: Waits
  readonly attempts: Attempts
}

/** One kind of step. `S` is a step of that kind. */
export interface Kind<Name extends StepRequest["kind"], S = StepOf<Name>> {
  /** Starting it does nothing but wait, so it needs no slot and no place in the worker. */
  readonly onlyWaits?: boolean
  /** Whom the run waits for while the step is open, if it is an outsider. */
  waitsFor?(step: S): "signal" | "person" | undefined
  /**
   * The flow has asked for the step. Unless the ledger counts as it is, this gives the outcome that follows from it, or
   * says that what it has is outdated. `wasPassed` means that an earlier pass got further in the step's branch.
   */
  recognise?(pass: PassView, step: S, wasPassed: boolean): Outcome | "outdated" | undefined
  /** The step is open for the flow, saved or not. The result is called when it no longer is. */
  open?(pass: PassView, step: S): () => void
  /** Starts a step that has no outcome: for the first time, after a backoff or a crash, or reopened by `resume`. */
  start(pass: PassView, step: S): void
  /** Ends the step's wait with what an outsider wrote. Such a wait is taken up after a restart, and not started again. */
  hear?(pass: PassView, step: S, news: News | QueuedSignal | Message): void
  /** The deadline of the step's wait has come. Without this, the step starts again. */
  expire?(pass: PassView, step: S): void
  /** Whether that deadline is a time of day, and not a length of time. */
  endsAtFixedTime?(step: S): boolean
  /** The flow no longer wants the step. The result goes with its `step_cancelled`. */
  withdraw?(pass: PassView, step: S, phase: Phase): Entry | undefined
  /** What the flow gets for the `value` of the step's `step_finished`. `what` names it in an error. */
  decode(pass: PassView, step: S, value: unknown, what: string): MaybePromise<Outcome>
  /** Whether a step that has finished is a failure all the same, which `resume` should reopen. */
  hasFailed?(step: S, saved: SavedStep): boolean
}

export const succeed = (value: unknown): Outcome => ({ ok: true, value })
