import type { Clock } from "effect/Clock"
import * as Duration from "effect/Duration"
import type * as Effect from "effect/Effect"
import type { RuntimeFiber } from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import { Heap } from "../heap.js"

/** Node's timers overflow after 24.8 days. */
const LONGEST_SLEEP = 20 * 86_400_000

interface Timer {
  ring: (() => void) | undefined
  /** For one that measures a length of time: when it was set, and that length. */
  readonly length?: { from: number; readonly millis: number }
}

/** Deadlines by the store's time, with one timer on Effect's `Clock` for the nearest. */
export class Timers {
  private readonly heap = new Heap<Timer>()
  private cancelled = 0
  private armed: { readonly at: number; readonly fiber: RuntimeFiber<void> } | undefined

  constructor(
    private readonly clock: Clock,
    private readonly now: () => number,
    private readonly fork: (effect: Effect.Effect<void>) => RuntimeFiber<void>,
  ) {}

  /** The time of the nearest deadline, or infinity. */
  get next(): number {
    for (; this.heap.size > 0 && !this.heap.peek()?.ring; this.cancelled--) this.heap.pop()
    return this.heap.lowestRank
  }

  /** Calls `ring` once `time` has come, unless the returned function is called first. */
  at(time: number, ring: () => void): () => void {
    return this.add(time, { ring })
  }

  /** The same, `millis` from now. */
  after(millis: number, ring: () => void): () => void {
    const from = this.now()
    return this.add(from + millis, { ring, length: { from, millis } })
  }

  /** The clock has been set back: each length of time that began in the future begins now. */
  setBack(): void {
    const now = this.now()
    const moved: Array<Timer> = []
    this.heap.filter((timer) => !(timer.length && timer.length.from > now && moved.push(timer)))
    for (const timer of moved) {
      if (!timer.length) continue
      timer.length.from = now
      this.heap.push(now + timer.length.millis, timer)
    }
    this.arm()
  }

  private add(time: number, timer: Timer): () => void {
    this.heap.push(time, timer)
    this.arm()
    return () => {
      if (!timer.ring) return
      timer.ring = undefined
      if (++this.cancelled < 100 || this.cancelled * 2 < this.heap.size) return
      this.heap.filter((other) => other.ring !== undefined)
      this.cancelled = 0
    }
  }

  /** Rings what is due. The worker's poll calls it too, because a timer does not notice the clock being set. */
  ringDue(): void {
    const now = this.now()
    const due = []
    while (this.next <= now) {
      const timer = this.heap.pop() as Timer
      due.push(timer.ring)
      timer.ring = undefined
    }
    for (const ring of due) ring?.()
    this.arm()
  }

  private arm(): void {
    const at = this.next
    if (at >= (this.armed?.at ?? Number.POSITIVE_INFINITY)) return
    this.armed?.fiber.unsafeInterruptAsFork(FiberId.none)
    const wait = Math.min(at - this.now(), LONGEST_SLEEP)
    if (wait <= 0) setImmediate(() => this.ringDue())
    const armed = { at, fiber: this.fork(this.clock.sleep(Duration.millis(Math.max(wait, 1)))) }
    this.armed = armed
    armed.fiber.addObserver((exit) => {
      if (this.armed !== armed || exit._tag === "Failure") return
      this.armed = undefined
      this.ringDue()
    })
  }
}
