// What a pass knows of the store's time. That is the stamp of the run's last commit, unless the clock has been set back:
// stamps never decrease within a run, so they then stand still until the clock has caught up. While they are `ahead`,
// the pass goes by the clock, and starts each timer again that was set by the fast one.
import type { StepRef } from "@stillrun/core"
import { newEvent } from "@stillrun/ledger"
import type { Pass } from "./pass.js"
import type { Step } from "./step.js"

/** A clock that is set back by less than this only delays what waits for it. */
export const CLOCK_SLACK = 1000

export class RunClock {
  /** No event that happened before this can still come. */
  seenUntil: number
  /** The latest timestamp of the run. */
  stamp: number
  private ahead = false
  /** Some wait may still have a timer of the fast clock. */
  private timersInDoubt = false

  constructor(
    private readonly pass: Pass,
    claimedAt: number,
  ) {
    this.seenUntil = claimedAt
    this.stamp = Math.max(claimedAt, pass.row.updatedAt)
    this.noticeSetBack()
  }

  private get now(): number {
    return this.pass.env.ledger.now()
  }

  /** Takes in the timestamp of an event or a commit. */
  saw(at: number): void {
    if (at > this.stamp) this.stamp = at
    this.ahead &&= this.now < this.stamp
    this.seenUntil = this.ahead ? this.now : Math.max(this.seenUntil, at)
  }

  /** Call it only when the store has just told its time. Gives whether the pass has to look at its timers. */
  noticeSetBack(): boolean {
    const { now } = this
    if ((this.ahead ? this.seenUntil : this.stamp) <= now + CLOCK_SLACK) return false
    this.ahead = this.timersInDoubt = true
    this.seenUntil = now
    return true
  }

  /** When an outsider's event came. If its stamp does not tell, it came in time for the next deadline. */
  arrivalOf(at: number): number {
    return this.ahead && at > this.now ? Math.min(at, this.pass.waits.nextDeadline - 1) : at
  }

  /** Follows the write that sets a step's timer `after` milliseconds from now. */
  timerSet(step: Step, until: number, after: number): void {
    if (this.ahead) this.saveTimer(step.ref, until)
    // This process's own clock may have been fast, which the commit shows.
    const check = () => {
      if (step.phase === "waiting" && until > this.seenUntil + after + CLOCK_SLACK)
        this.move(step, this.seenUntil + after)
    }
    this.pass.journal.append({ done: check })
  }

  /** The pass has taken up a wait from the ledger. */
  timerFound(): void {
    this.timersInDoubt ||= this.ahead
  }

  /** Gives each sleep, backoff and timeout that was set in the future its whole length again, from now. */
  moveTimers(): void {
    const { history, journal, waits } = this.pass
    if (!this.timersInDoubt || !journal.empty) return
    this.timersInDoubt = false
    const { now } = this
    for (const step of waits.withDeadlines()) {
      const { request } = step
      const saved = history.steps.get(step.key)
      if (request.kind === "decision" || ("deadline" in request && request.deadline && "at" in request.deadline))
        continue
      if (saved?.until === undefined) waits.wait(step, now)
      else if (saved.timerSetAt > now + CLOCK_SLACK) this.move(step, now + Math.max(0, saved.until - saved.timerSetAt))
    }
  }

  /** The same for the `delay` of the launch. Gives whether the pass must wait for that commit. */
  moveDelay(): boolean {
    const { notBefore, delaySetAt, started } = this.pass.history
    const { now } = this
    if (!this.ahead || started || notBefore === undefined || delaySetAt <= now + CLOCK_SLACK) return false
    this.saveTimer(undefined, now + Math.max(0, notBefore - delaySetAt))
    this.pass.journal.append({ done: this.pass.hold() })
    return true
  }

  private move(step: Step, until: number): void {
    this.saveTimer(step.ref, until)
    this.pass.waits.wait(step, until)
  }

  private saveTimer(step: StepRef | undefined, until: number): void {
    const clock = this.ahead ? this.now : this.seenUntil
    this.pass.journal.append({ events: [newEvent("timer_moved", { ...(step && { step }), until, clock })] })
  }
}
