import { describeError } from "@stillrun/core"
import { outsideContext } from "@stillrun/flow"

/** Something that acts in turns. */
export interface TakesTurns {
  turn(): void
  /** The turn is put off, so the flow's microtasks are done before it comes. */
  takeFromFlow(): void
  setAside(reason: string): void
}

/** Replays and busy runs give the host's event loop a turn after this long. */
const SLICE_MILLIS = 4
/** How long a step's start waits for its result, to share a commit with it. */
const RIDE_MILLIS = 10

/** Gives passes their turns, each time after all microtasks have run. */
export class Ticker {
  private dirty = new Set<TakesTurns>()
  private scheduled = false
  private sliceEnd: number | undefined
  private unflushed = new Set<{ flush(): void }>()
  private flushTimer: NodeJS.Timeout | undefined

  constructor(private readonly warn: (message: string) => void) {}

  get idle(): boolean {
    return !this.scheduled
  }

  poke(pass: TakesTurns): void {
    this.dirty.add(pass)
    if (this.scheduled) return
    this.scheduled = true
    void Promise.resolve().then(this.afterMicrotasks)
  }

  flushSoon(journal: { flush(): void }): void {
    this.unflushed.add(journal)
    this.flushTimer ??= setTimeout(this.flushAll, RIDE_MILLIS)
  }

  readonly flushAll = (): void => {
    const journals = this.unflushed
    clearTimeout(this.flushTimer)
    this.flushTimer = undefined
    this.unflushed = new Set()
    for (const journal of journals) journal.flush()
  }

  /** A tick that is queued from a microtask runs only once the microtask queue is empty. */
  private readonly afterMicrotasks = (): void => process.nextTick(this.round)

  private readonly endSlice = (): void => {
    this.sliceEnd = undefined
  }

  private readonly round = (): void => {
    const now = performance.now()
    if (this.sliceEnd === undefined) {
      this.sliceEnd = now + SLICE_MILLIS
      setImmediate(this.endSlice)
    } else if (now > this.sliceEnd) {
      for (const pass of this.dirty) pass.takeFromFlow()
      return void setImmediate(this.round)
    }
    const passes = this.dirty
    this.dirty = new Set()
    this.scheduled = false
    outsideContext(() => this.giveTurns(passes))
  }

  private giveTurns(passes: Iterable<TakesTurns>): void {
    for (const pass of passes) {
      try {
        pass.turn()
      } catch (error) {
        this.warn(`The engine failed on a run, which is set aside: ${error instanceof Error ? error.stack : error}`)
        pass.setAside(`The engine failed on this run: ${describeError(error)}`)
      }
    }
  }
}
