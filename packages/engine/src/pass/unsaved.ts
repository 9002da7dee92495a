// Work that a flow awaits but does not save. While there is any, the flow gets nothing else, so its pace changes no order.
import { currentContext, type Outcome, type Settle } from "@stillrun/flow"
import { timeoutError } from "../failures.js"
import type { HeldRun } from "./held-run.js"

const LIMIT_MILLIS = 60_000

interface Awaited {
  start: (() => void) | undefined
  cancelTimer?: () => void
  outcome?: Outcome
  readonly settle: Settle
}

export class Unsaved {
  private readonly queue: Array<Awaited> = []

  constructor(private readonly run: HeldRun) {}

  get any(): boolean {
    return this.queue.length > 0
  }

  add(work: () => unknown, settle: Settle): void {
    const { env, turns } = this.run
    const host = currentContext()
    const end = (outcome: Outcome) => {
      awaited.cancelTimer?.()
      awaited.outcome ??= outcome
      turns.poke()
    }
    const start = () => {
      awaited.start = undefined
      const tooLong = () =>
        end({ ok: false, error: timeoutError("ctx.unsaved took longer than a minute. Long work belongs in a step.") })
      awaited.cancelTimer = env.timers.after(LIMIT_MILLIS, tooLong)
      host
        .runInAsyncScope(async () => work())
        .then(
          (value) => end({ ok: true, value }),
          (error) => end({ ok: false, error }),
        )
    }
    const awaited: Awaited = { start, settle }
    this.queue.push(awaited)
    turns.poke()
  }

  /** Hands the flow the oldest outcome, if that is there. Work starts only here, so it cannot pass for the flow's turn. */
  deliverNext(): boolean {
    for (const awaited of this.queue) awaited.start?.()
    const [first] = this.queue
    if (!first?.outcome) return false
    this.queue.shift()
    this.run.turns.giveToFlow()
    first.settle(first.outcome)
    return true
  }

  abandon(): void {
    for (const { cancelTimer } of this.queue.splice(0)) cancelTimer?.()
  }
}
