// Matches what the flow asks for with what the ledger has, by name. The first pass and a replay go the same way: an
// outcome reaches the flow only from a committed event, one at a time, and the earliest that it has asked for first.
import { checkName, describeError, FlowMisuse, type StepKind, type StepRef, stepName } from "@stillrun/core"
import { andThen, type MaybePromise, type Outcome, type WorkRequest } from "@stillrun/flow"
import { reviveFailure } from "../failures.js"
import { Heap } from "../heap.js"
import { isRefusal, type SavedStep } from "../history.js"
import { decisionOutcome, NEEDS_NO_APPROVAL, standingOf } from "./approvals.js"
import { Blame } from "./blame.js"
import type { Pass } from "./pass.js"
import { decodeResult } from "./results.js"
import type { Step, StepOf } from "./step.js"

export class Replay {
  readonly blame = new Blame()
  /** Steps that the flow has asked for and has no outcome of. */
  readonly open = new Map<string, Step>()
  /** Requests that have a `compensate`, by key, whether or not their steps finished. */
  readonly compensable = new Map<string, WorkRequest>()
  /** Saved steps that this pass has not come to, and how many of them each branch has. */
  readonly unseen = new Set<string>()
  /** The step that the run was set aside for. */
  brokenStep: string | undefined
  private readonly unseenByBranch = new Map<string | undefined, number>()
  private readonly used = new Set<string>()
  private readonly deliverable = new Heap<Step>()

  constructor(private readonly pass: Pass) {
    for (const { key, ref } of pass.history.steps.values()) {
      this.unseen.add(key)
      this.unseenByBranch.set(ref.branch, (this.unseenByBranch.get(ref.branch) ?? 0) + 1)
    }
  }

  /** Takes a step's name, or ends the run and returns false. It throws for a name that is too long. */
  claimName(key: string, ref: StepRef, kind: StepKind): boolean {
    const { pass } = this
    const { nameLength } = pass.env.settings.limits
    if (key.length > nameLength) checkName("A step's name", stepName(ref), nameLength)
    const saved = pass.history.steps.get(key)
    if (this.used.has(key)) {
      const message = `The step name "${stepName(ref)}" is used twice in one branch. Give each its own name, or in a loop pass { id: round }. In forEach or race, use the ctx that it gives. To try a step again, use its retry option.`
      this.brokenStep = stepName(ref)
      pass.fail(new FlowMisuse({ message }))
    } else if (saved && saved.kind !== kind) {
      this.setAside(
        ref,
        `was saved as ${saved.kind}, but the flow now asks for it as ${kind}. Give the new step another name`,
      )
    }
    this.used.add(key)
    return pass.flowIsLive
  }

  see(key: string, ref: StepRef): void {
    if (this.unseen.size === 0 || !this.unseen.delete(key)) return
    this.unseenByBranch.set(ref.branch, (this.unseenByBranch.get(ref.branch) ?? 1) - 1)
  }

  ask(step: Step): void {
    const { pass } = this
    const { key, ref, request } = step
    const usable = this.claimName(key, ref, request.kind)
    step.branch?.add(step)
    if (!usable) return
    if ("compensate" in request && request.compensate) this.compensable.set(key, request)
    const saved = pass.history.steps.get(key)
    const standing = request.kind === "decision" ? standingOf(pass.history, step as StepOf<"decision">) : "holds"
    const isSaved = saved?.outcome !== undefined && standing === "holds"
    if (!isSaved) this.see(key, ref)
    const isOld =
      request.kind === "patched" && !isSaved && (step.branch?.hadEnded || !!this.unseenByBranch.get(ref.branch))
    // A race's loser is only replayed, for the sake of its compensations.
    if (step.branch?.hasLost && !isSaved && !isOld && standing !== "moot") return
    this.open.set(key, step)
    if (request.kind === "signal") pass.waits.noteSignalWait(step as never)
    if (saved && isSaved) this.offer(saved)
    else if (standing === "moot") this.imply(step, NEEDS_NO_APPROVAL)
    else if (isOld) {
      if (!step.branch?.hasLost) pass.steps.saveImplied(step, false)
      this.imply(step, { ok: true, value: false })
    } else {
      step.asksAgain = standing === "holds" ? undefined : standing
      pass.steps.enqueue(step)
    }
    pass.poke()
  }

  /** It goes first, because the old run's other steps must still come in their own order. */
  private imply(step: Step, outcome: Outcome): void {
    step.phase = "saved"
    step.implied = outcome
    this.deliverable.push(-1, step)
  }

  /** A step's outcome has been committed. */
  offer({ key, kind, outcome }: SavedStep): void {
    const step = this.open.get(key)
    if (!step || !outcome || step.phase === "saved") return
    step.phase = "saved"
    // An old run's `false` was saved long after the steps that follow it, which must still come in their own order.
    this.deliverable.push(kind === "patched" && outcome.payload.value === false ? -1 : outcome.seq, step)
  }

  withdraw(step: Step): void {
    if (step.phase === "over" || !this.pass.flowIsLive) return
    const phase = step.phase
    const wasOpen = this.open.has(step.key)
    this.finish(step)
    if (wasOpen) this.pass.steps.withdraw(step, phase)
    this.pass.poke()
  }

  /** Hands the flow its next outcome, if there is one. */
  deliverNext(): boolean {
    let step = this.deliverable.pop()
    while (step?.phase === "over") step = this.deliverable.pop()
    if (!step) return false
    const delivered = step
    const saved = this.pass.history.steps.get(step.key)
    this.pass.whenReady(
      () => delivered.implied ?? this.decode(delivered, saved as SavedStep),
      (outcome) => this.deliver(delivered, saved, outcome),
      (error) =>
        this.setAside(
          delivered.ref,
          `has a saved value that no longer decodes: ${describeError(error)} Mend its schema`,
        ),
    )
    return true
  }

  /** Failures that were saved, but that the flow never got to see. */
  undeliveredFailures(): Array<StepRef> {
    const failed = ({ key, request }: Step) => {
      const saved = this.pass.history.steps.get(key)
      return saved?.outcome?.kind === "step_failed" || ("guards" in request && saved?.outcome && isRefusal(saved))
    }
    return [...this.open.values()].filter(failed).map(({ ref }) => ref)
  }

  private decode(step: Step, { outcome }: SavedStep): MaybePromise<Outcome> {
    const { ref, request } = step
    if (outcome?.kind === "step_failed") {
      const error = reviveFailure(stepName(ref), outcome.payload, "error" in request ? request.error : undefined)
      return andThen(error, (error) => ({ ok: false, error }))
    }
    if (request.kind === "decision") return decisionOutcome(step as StepOf<"decision">, outcome?.payload.value)
    return andThen(decodeResult(request, ref, outcome?.payload.value, this.pass.env.registry), (value) => ({
      ok: true,
      value,
    }))
  }

  private deliver(step: Step, saved: SavedStep | undefined, outcome: Outcome): void {
    if (step.phase === "over" || !this.pass.flowIsLive) return
    this.finish(step)
    if (!outcome.ok) this.blame.add(outcome.error, step.ref)
    // A long run would otherwise keep every result in memory.
    const mayBeUndone = saved?.outcome?.kind === "step_finished" && saved.outcome.payload.compensable
    if (saved && !mayBeUndone && !this.compensable.has(step.key)) saved.outcome = undefined
    this.pass.giveTurnToFlow()
    step.settle(outcome)
  }

  private finish(step: Step): void {
    step.phase = "over"
    step.branch?.remove(step)
    this.open.delete(step.key)
    this.see(step.key, step.ref)
    if (step.request.kind === "signal") this.pass.waits.forgetSignalWait(step as never)
  }

  setAside(ref: StepRef, problem: string): void {
    this.brokenStep = stepName(ref)
    this.pass.setAside(`Step "${stepName(ref)}" ${problem}, or give the flow a new version, then resume the run.`)
  }
}
