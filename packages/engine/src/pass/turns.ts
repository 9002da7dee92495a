import type { TakesTurns, Ticker } from "../worker/ticker.js"

/** When a pass gets its next turn, and what keeps it from resting. */
export class Turns implements TakesTurns {
  /** The flow has just been started or given an outcome, and its microtasks are running. */
  flowHasTurn = false
  private atRest = false
  private holds = 0
  private pins = 0
  private errands = 0

  constructor(
    private readonly ticker: Ticker,
    private readonly take: () => void,
    readonly setAside: (reason: string) => void,
  ) {}

  get areHeld(): boolean {
    return this.holds > 0
  }

  get anyErrand(): boolean {
    return this.errands > 0
  }

  get isPinned(): boolean {
    return this.pins > 0
  }

  /** Nothing has happened since the pass found that it only waits, and nothing needs it in memory. */
  get allowEviction(): boolean {
    return this.atRest && this.pins === 0
  }

  turn(): void {
    this.flowHasTurn = false
    if (this.holds === 0) this.take()
  }

  poke(): void {
    this.atRest = false
    this.ticker.poke(this)
  }

  rest(): void {
    this.atRest = true
  }

  giveToFlow(): void {
    this.flowHasTurn = true
    this.poke()
  }

  takeFromFlow(): void {
    this.flowHasTurn = false
  }

  /** Stops the turns until the returned function is called. */
  hold(): () => void {
    this.holds++
    return () => {
      this.holds--
      this.poke()
    }
  }

  /** Lets the turns go on, but keeps the run from resting or ending until the returned function is called. */
  errand(): () => void {
    this.errands++
    return () => {
      this.errands--
      this.poke()
    }
  }

  /** Keeps the run in memory until the returned function is called. */
  pin(): () => void {
    this.pins++
    return () => void this.pins--
  }
}
