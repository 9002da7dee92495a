// Takes the steps that have no outcome through their kinds: starts them, ends their waits and withdraws them.
import { newEvent } from "@stillrun/ledger"
import type { PassView } from "../kinds/kind.js"
import { kindOf } from "../kinds/table.js"
import type { Phase, Step } from "./step.js"
import { moveTimers } from "./timer-repair.js"
import type { Due } from "./waits.js"

const endsAtFixedTime = (step: Step) => kindOf(step).endsAtFixedTime?.(step) === true

export class Steps {
  /** Steps that would do something when started. They wait for the run's slot, and for overdue waits to settle. */
  private toStart: Array<Step> = []
  private toWatch: Array<Step> = []
  private readonly forOutsiders = { signal: new Set<Step>(), person: new Set<Step>() }

  constructor(private readonly pass: PassView) {}

  get anyToStart(): boolean {
    if (this.toStart[0]?.phase === "over") this.toStart = this.toStart.filter((step) => step.phase === "asked")
    return this.toStart.length > 0
  }

  isWaitingFor(outsider: "signal" | "person"): boolean {
    for (const step of this.forOutsiders[outsider]) {
      if (step.phase === "waiting") return true
      if (step.phase !== "asked") this.forOutsiders[outsider].delete(step)
    }
    return false
  }

  enqueue(step: Step): void {
    const { history, clock } = this.pass.run
    const { onlyWaits, waitsFor, hear } = kindOf(step)
    const saved = step.outdated ? undefined : history.steps.get(step.key)
    const waitsAlready = saved?.news || (saved?.open && (hear || (saved.until ?? 0) > clock.seenUntil))
    step.moveTo("asked")
    const outsider = waitsFor?.(step)
    if (outsider) this.forOutsiders[outsider].add(step)
    if (onlyWaits || waitsAlready) this.toWatch.push(step)
    else this.toStart.push(step)
  }

  /** Opens the waits that were asked for, and takes up those that an earlier pass opened. */
  watchAll(): void {
    if (this.toWatch.length > 0) for (const step of this.toWatch.splice(0)) if (step.phase === "asked") this.watch(step)
    moveTimers(this.pass, endsAtFixedTime)
  }

  startAll(): void {
    const steps = this.toStart
    this.toStart = []
    for (const step of steps) {
      // Once the flow has stopped, only a compensation starts.
      if (step.phase === "asked" && (this.pass.run.state.flowIsLive || !step.branch))
        kindOf(step).start(this.pass, step)
    }
  }

  /**
   * Ends the waits that are due. While signals or messages may be unread it ends one at a time, and only when no other outcome is on
   * its way: that outcome could win a race, whose loser must not take a signal, or open a wait that should come first.
   * Returns true if the flow must first hear of this.
   */
  endDue(): boolean {
    const { run, writer, waits } = this.pass
    const careful = run.history.signals.size > 0 || waits.mailbox?.anyWait
    if (careful && writer.saving > 0) return true
    for (let due = waits.earliest(); due; due = waits.earliest()) {
      this.endWait(due)
      if (careful) return true
    }
    return false
  }

  withdraw(step: Step, phase: Phase): void {
    if (phase === "saving" || phase === "saved") return
    const isOpen = this.pass.writer.isOpen(step)
    const more = kindOf(step).withdraw?.(this.pass, step, phase)
    if (isOpen) this.pass.run.journal.append({ ...more, events: [newEvent("step_cancelled", step.ref)] })
  }

  private watch(step: Step): void {
    const { run, waits } = this.pass
    const kind = kindOf(step)
    const saved = run.history.steps.get(step.key)
    if (kind.onlyWaits && !saved?.open) return kind.start(this.pass, step)
    run.clock.timerFound()
    waits.wait(step, saved?.until)
    waits.hear(step)
  }

  private endWait({ step, signal, message }: Due): void {
    const { pass } = this
    const kind = kindOf(step)
    const news = signal ?? message ?? pass.run.history.steps.get(step.key)?.news
    pass.run.enter("running")
    if (news && kind.hear) kind.hear(pass, step, news)
    else if (kind.expire) kind.expire(pass, step)
    else this.enqueue(step)
  }
}
