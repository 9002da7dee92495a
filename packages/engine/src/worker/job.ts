import * as Cause from "effect/Cause"
import type * as Effect from "effect/Effect"
import type { EngineEnv } from "../env.js"

/** Background work that runs when asked: never twice at once, and once more if it was asked meanwhile. */
export class Job {
  private state: "idle" | "scheduled" | "running" | "wanted_again" = "idle"

  constructor(
    private readonly env: Pick<EngineEnv, "fork" | "ledger">,
    private readonly work: Effect.Effect<unknown, unknown>,
  ) {}

  get idle(): boolean {
    return this.state === "idle"
  }

  readonly ask = (): void => {
    if (this.state === "running") this.state = "wanted_again"
    if (this.state !== "idle") return
    this.state = "scheduled"
    setImmediate(this.run)
  }

  private readonly run = (): void => {
    this.state = "running"
    this.env.fork(this.work).addObserver((exit) => {
      const again = this.state === "wanted_again"
      this.state = "idle"
      if (exit._tag === "Failure" && Cause.isInterruptedOnly(exit.cause)) return
      // A store fault has been reported by the ledger, and the next poll asks again.
      if (exit._tag === "Failure" && Cause.isDie(exit.cause)) this.env.ledger.warn(Cause.pretty(exit.cause))
      else if (again) this.ask()
    })
  }
}
