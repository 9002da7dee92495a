// The attempts that are executing, and what is known of those that were told to stop.
import { type StepRef, stepName } from "@stillrun/core"
import type { WorkRequest } from "@stillrun/flow"
import type { Entry } from "../writes/entry.js"
import { Attempt } from "./attempt.js"
import type { HeldRun } from "./held-run.js"
import type { Step } from "./step.js"

const DEFAULT_GRACE = 3000

export class Attempts {
  /** Steps that were aborted, and whether they may have taken effect. */
  readonly aborted = new Map<string, { readonly ref: StepRef; readonly unknown: boolean }>()
  /** Results that could not be stored, for the compensations of their steps. */
  readonly unstored = new Map<string, unknown>()
  private readonly byKey = new Map<string, Attempt>()

  constructor(private readonly run: HeldRun) {}

  get executing(): number {
    return this.byKey.size
  }

  /** Whether the run's end must wait. It does not for a race's loser whose result could not matter. */
  get holdUpEnd(): boolean {
    return [...this.byKey.values()].some(({ step: { phase, request } }) => {
      return phase !== "over" || request.compensate || request.atMostOnce || request.kind !== "activity"
    })
  }

  has(key: string): boolean {
    return this.byKey.has(key)
  }

  anyName(): string | undefined {
    const [attempt] = this.byKey.values()
    return attempt && stepName(attempt.step.ref)
  }

  begin(step: Step<WorkRequest>, number: number, startId: string): Attempt {
    const attempt = new Attempt(this.run, step, number, startId)
    step.moveTo("executing")
    this.byKey.set(step.key, attempt)
    return attempt
  }

  /** The attempt is over. Gives the writes that free its slots, to go with its outcome. */
  leave({ step }: Attempt): Entry | undefined {
    this.run.turns.poke()
    return this.byKey.delete(step.key) ? this.run.slots.release(step.key) : undefined
  }

  /** The attempt is over and has nothing more to save. */
  drop(attempt: Attempt): void {
    attempt.end()
    const released = this.leave(attempt)
    if (released) this.run.journal.append(released)
  }

  /** The attempt has a result, even if it was aborted. */
  tookEffect({ step }: Attempt): void {
    this.aborted.delete(step.key)
  }

  keepUnstored({ step }: Attempt, result: unknown): void {
    if (step.request.compensate) this.unstored.set(step.key, result)
  }

  /** Whether the attempt failed because it was aborted. Then only an `atMostOnce` step may have taken effect. */
  gaveIn({ step, aborted }: Attempt): boolean {
    if (!aborted || !this.aborted.has(step.key)) return false
    this.aborted.set(step.key, { ref: step.ref, unknown: step.request.atMostOnce === true })
    return true
  }

  /** Tells a step to stop, and gives it its grace. A result that it returns meanwhile is saved. */
  abort(key: string): void {
    const attempt = this.byKey.get(key)
    if (!attempt || attempt.aborted) return
    this.aborted.set(key, { ref: attempt.step.ref, unknown: true })
    const timer = setTimeout(() => this.drop(attempt), attempt.step.request.grace ?? DEFAULT_GRACE)
    attempt.setTimer(() => clearTimeout(timer))
    attempt.abort(new DOMException("The run no longer needs this step.", "AbortError"))
  }

  abortAll(): void {
    for (const key of [...this.byKey.keys()]) this.abort(key)
  }

  /** Aborts every attempt, and saves nothing more of any. */
  abandonAll(): void {
    const attempts = [...this.byKey.values()]
    this.byKey.clear()
    for (const attempt of attempts) attempt.end()
    for (const attempt of attempts)
      attempt.abort(new DOMException("The run has stopped in this process.", "AbortError"))
  }
}
