// What a pass knows of the store's time. That is the stamp of the run's last commit, unless the clock has been set back:
// stamps never decrease within a run, so they then stand still until the clock has caught up. While they are `ahead`,
// the pass goes by the clock.

/** A clock that is set back by less than this only delays what waits for it. */
export const CLOCK_SLACK = 1000

export class RunClock {
  /** No event that happened before this can still come. */
  seenUntil: number
  /** The latest timestamp of the run. */
  stamp: number
  ahead = false
  /** Some wait may still have a timer of the fast clock. */
  timersInDoubt = false

  constructor(
    readonly read: () => number,
    claimedAt: number,
    updatedAt: number,
  ) {
    this.seenUntil = claimedAt
    this.stamp = Math.max(claimedAt, updatedAt)
    this.noticeSetBack()
  }

  now(): number {
    return Math.max(this.read(), this.seenUntil)
  }

  /** Takes in the timestamp of an event or a commit. */
  saw(at: number): void {
    if (at > this.stamp) this.stamp = at
    this.ahead &&= this.read() < this.stamp
    this.seenUntil = this.ahead ? this.read() : Math.max(this.seenUntil, at)
  }

  /** Call it only when the store has just told its time. Gives whether the pass has to look at its timers. */
  noticeSetBack(): boolean {
    const now = this.read()
    if ((this.ahead ? this.seenUntil : this.stamp) <= now + CLOCK_SLACK) return false
    this.ahead = this.timersInDoubt = true
    this.seenUntil = now
    return true
  }

  /** The pass has taken up a wait from the ledger. */
  timerFound(): void {
    this.timersInDoubt ||= this.ahead
  }

  timersChecked(): void {
    this.timersInDoubt = false
  }
}
