import * as Cause from "effect/Cause"
import type * as Effect from "effect/Effect"
import type { EngineEnv } from "../env.js"

/** What a job runs on. */
export interface JobEnv extends Pick<EngineEnv, "fork" | "ledger"> {
  readonly timers?: Pick<EngineEnv["timers"], "at">
}

/** Given by a job's work, this is the store's time at which it falls due again. */
export class DueAt {
  constructor(readonly time: number) {}
}

/** Background work that runs when asked or due: never twice at once, and once more if it was asked meanwhile. */
export class Job {
  private state: "idle" | "scheduled" | "running" | "wanted_again" | "stopped" = "idle"
  private cancelTimer: (() => void) | undefined

  constructor(
    private readonly env: JobEnv,
    private readonly work: Effect.Effect<unknown, unknown>,
  ) {}

  get idle(): boolean {
    return this.state === "idle" || this.state === "stopped"
  }

  readonly ask = (): void => {
    if (this.state === "running") this.state = "wanted_again"
    if (this.state !== "idle") return
    this.state = "scheduled"
    setImmediate(this.run)
  }

  stop(): void {
    this.state = "stopped"
    this.cancelTimer?.()
  }

  private readonly run = (): void => {
    if (this.state !== "scheduled") return
    this.state = "running"
    this.env.fork(this.work).addObserver((exit) => {
      if (this.state === "stopped") return
      const again = this.state === "wanted_again"
      this.state = "idle"
      if (exit._tag === "Failure" && Cause.isInterruptedOnly(exit.cause)) return
      if (exit._tag === "Success" && exit.value instanceof DueAt) this.runAt(exit.value.time)
      // A store fault has been reported by the ledger, and the next poll asks again.
      if (exit._tag === "Failure" && Cause.isDie(exit.cause)) this.env.ledger.warn(Cause.pretty(exit.cause))
      else if (again) this.ask()
    })
  }

  private runAt(time: number): void {
    this.cancelTimer?.()
    this.cancelTimer = undefined
    if (time <= this.env.ledger.now()) this.ask()
    else if (Number.isFinite(time)) this.cancelTimer = this.env.timers?.at(time, this.ask)
  }
}
