// The steps that run the user's code: their attempts, retries, timeouts, and what happens when a result is lost.
import { describeError, encodeValue, OutcomeUnknown, quote, type StepRef, stepName, toPlainError } from "@stillrun/core"
import type { AttemptContext, Outcome, Work, WorkRequest } from "@stillrun/flow"
import { newEvent } from "@stillrun/ledger"
import { timeoutError } from "../failures.js"
import { SUSPECT_DEATHS } from "../history.js"
import type { Entry } from "../writes/entry.js"
import { Attempt } from "./attempt.js"
import { backoff } from "./backoff.js"
import type { Pass } from "./pass.js"
import type { Step } from "./step.js"
import { transactionWork } from "./transaction.js"

type WorkStep = Step<WorkRequest>

const DEFAULT_GRACE = 3000
/** A store that takes commits may still fail the step's own call, which must not become a busy loop. */
const START_OVER_MILLIS = 1000

export class Workload {
  /** Steps that were aborted, and whether they are known not to have taken effect. */
  readonly aborted = new Map<string, { readonly ref: StepRef; unknown: boolean }>()
  private readonly attempts = new Map<Step, Attempt>()

  constructor(private readonly pass: Pass) {}

  get executing(): number {
    return this.attempts.size
  }

  /** Whether the run's end must wait. It does not for a race's loser whose result could not matter. */
  get holdsUpEnd(): boolean {
    return [...this.attempts.values()].some(({ step: { phase, request } }) => {
      return phase !== "over" || request.compensate || request.atMostOnce || request.kind !== "activity"
    })
  }

  executingKeys(): Set<string> {
    return new Set([...this.attempts.keys()].map(({ key }) => key))
  }

  anyName(): string | undefined {
    const [step] = this.attempts.keys()
    return step && stepName(step.ref)
  }

  start(step: WorkStep): void {
    const { pass } = this
    const { key, ref, request } = step
    const { history, journal } = pass
    const saved = history.steps.get(key)
    const number = saved?.attempt ?? 1
    if ((request.slot || request.rate) && !pass.slots.acquire(key, ref, request.slot, request.rate)) {
      if (!step.started && !saved?.open) journal.append(this.startEntry(step, number, true))
      return pass.waits.wait(step, undefined)
    }
    const attempt = this.begin(step, number)
    // If this step kills the process, the ledger must show that the run was not just waiting.
    const saveFirst =
      request.atMostOnce ||
      // After a crash, the ledger must show that this grant has been used.
      request.rate ||
      history.deaths >= SUSPECT_DEATHS ||
      history.status === "waiting" ||
      history.status === "paused_waiting_human"
    const begun = request.atMostOnce && saved?.begun
    const go = () =>
      begun ? this.reconcile(attempt, "was started before and its result was not saved") : this.run(attempt)
    pass.enter("running")
    if (saveFirst)
      journal.append({
        ...this.startEntry(step, number),
        done: (stored) => (stored && !attempt.aborted ? go() : this.drop(attempt)),
      })
    else {
      // A transaction's start goes into its own commit, which this journal's could otherwise overtake or trail.
      if (typeof request.work === "function") journal.appendLater(this.startEntry(step, number))
      go()
    }
  }

  /** Tells a step to stop, and gives it its grace. A result that it returns meanwhile is saved. */
  abort(step: Step): void {
    const attempt = this.attempts.get(step)
    if (!attempt || attempt.aborted) return
    this.aborted.set(step.key, { ref: step.ref, unknown: true })
    attempt.cancelTimer?.()
    const timer = setTimeout(() => this.drop(attempt), attempt.step.request.grace ?? DEFAULT_GRACE)
    attempt.cancelTimer = () => clearTimeout(timer)
    attempt.abort(new DOMException("The run no longer needs this step.", "AbortError"))
  }

  abortAll(): void {
    for (const step of [...this.attempts.keys()]) this.abort(step)
  }

  /** Aborts every attempt, and saves nothing more of any. */
  abandonAll(): void {
    const attempts = [...this.attempts.values()]
    this.attempts.clear()
    for (const attempt of attempts) attempt.end()
    for (const attempt of attempts)
      attempt.abort(new DOMException("The run has stopped in this process.", "AbortError"))
  }

  startEntry(step: WorkStep, attempt: number, queued?: true): Entry {
    const { meta, undoes } = step.request
    if (attempt === 1 && !queued && !meta && !undoes) return this.pass.steps.startEntry(step)
    return this.pass.steps.startEntry(step, {
      ...(attempt > 1 && { attempt }),
      ...(queued && { queued }),
      ...(undoes && { undoes }),
      ...(meta && { meta: storableMeta(meta) }),
    })
  }

  private begin(step: WorkStep, number: number): Attempt {
    const attempt = new Attempt(this.pass, step, number)
    step.phase = "executing"
    this.attempts.set(step, attempt)
    return attempt
  }

  /** The attempt is over and has nothing more to save. */
  private drop(attempt: Attempt): void {
    attempt.end()
    const released = this.leave(attempt)
    if (released) this.pass.journal.append(released)
  }

  private leave({ step }: Attempt): Entry | undefined {
    this.pass.poke()
    return this.attempts.delete(step) ? this.pass.slots.release(step.key) : undefined
  }

  private call(attempt: Attempt, work: Work, done: (outcome: Outcome, timedOut?: true) => void): void {
    const { timeout } = attempt.step.request
    if (timeout !== undefined) {
      attempt.cancelTimer = this.pass.env.timers.after(timeout, () => {
        const error = timeoutError(
          `Step "${stepName(attempt.step.ref)}" took longer than its timeout of ${timeout} ms.`,
        )
        if (!attempt.end()) return
        attempt.abort(error)
        done({ ok: false, error }, true)
      })
    }
    attempt.run(work, done)
  }

  private run(attempt: Attempt): void {
    const { pass } = this
    const { ref, request } = attempt.step
    // The step may have been saved elsewhere by now, and the fence would only stop its second result.
    if (!pass.host.isLeased(() => (attempt.aborted ? this.drop(attempt) : this.run(attempt)))) return
    const stub =
      pass.env.stubs.size === 0 ? undefined : (pass.env.stubs.get(stepName(ref)) ?? pass.env.stubs.get(ref.node))
    const work = stub ? stubWork(stub) : request.work
    if (typeof work !== "function") {
      // It keeps its own deadline, because only it knows whether a commit that is under way went through.
      return attempt.run(transactionWork(pass, attempt, work), (outcome) =>
        outcome.ok ? this.committed(attempt) : this.failed(attempt, outcome.error),
      )
    }
    this.call(attempt, work, (outcome, timedOut) => {
      if (outcome.ok) this.succeeded(attempt, outcome.value)
      else if (timedOut && request.atMostOnce)
        this.reconcile(this.begin(attempt.step, attempt.number), "timed out", outcome.error)
      else this.failed(attempt, outcome.error, timedOut)
    })
    if (request.rate) pass.slots.releaseRate(attempt.step.key)
  }

  /** Finds out what became of an `atMostOnce` step. With `error`, it has just timed out; else it is about to start. */
  private reconcile(attempt: Attempt, lostBecause: string, error?: unknown): void {
    const { step } = attempt
    const name = stepName(step.ref)
    const unknown = (advice: string) => {
      const message = `Step "${name}" ${lostBecause}, so it may or may not have taken effect. It runs at most once. ${advice}`
      return new OutcomeUnknown({ step: name, message, ...step.request.approved })
    }
    const { reconcile } = step.request
    if (!reconcile) {
      attempt.end()
      return this.failed(attempt, unknown("Check by hand, or give it a reconcile."))
    }
    this.call(attempt, reconcile, (outcome, timedOut) => {
      const found = outcome.ok ? outcome.value : undefined
      if (typeof found === "object" && found !== null && "result" in found) this.succeeded(attempt, found.result)
      else if (!outcome.ok && this.pass.isInterruption(outcome.error, attempt.begunAt)) this.startOver(attempt)
      else if (found !== "not-done") {
        const problem = outcome.ok
          ? `returned ${quote(found)}, not { result } or "not-done".`
          : `failed: ${describeError(outcome.error)}`
        this.failed(attempt, unknown(`Its reconcile ${problem}`), timedOut)
      } else if (error !== undefined || attempt.aborted) this.failed(attempt, error)
      else this.run(this.begin(step, attempt.number))
    })
  }

  /** Saves nothing and uses up no retry, as after a crash. The step starts again here, or in the next worker. */
  private startOver(attempt: Attempt): void {
    const { pass } = this
    const { step } = attempt
    this.drop(attempt)
    if (step.phase !== "executing") return
    pass.waits.wait(step, undefined)
    pass.journal.touch(() => step.phase === "waiting" && pass.waits.wait(step, pass.now() + START_OVER_MILLIS))
  }

  private committed(attempt: Attempt): void {
    this.aborted.delete(attempt.step.key)
    this.drop(attempt)
  }

  private succeeded(attempt: Attempt, result: unknown): void {
    const { pass } = this
    const { step } = attempt
    this.aborted.delete(step.key)
    if (step.phase !== "over") step.phase = "saving"
    pass.whenReady(
      () => step.request.success.encode(result, `The result of step "${stepName(step.ref)}"`, pass.env.settings.limits),
      (value) => pass.steps.finish(step, value, this.leave(attempt)),
      // Another attempt would repeat the side effect and fail in the same way.
      (error) => pass.steps.fail(step, error, this.leave(attempt)),
    )
  }

  private failed(attempt: Attempt, error: unknown, timedOut?: true): void {
    const { pass } = this
    const { step, number } = attempt
    const aborted = attempt.aborted && !timedOut ? this.aborted.get(step.key) : undefined
    if (aborted) {
      aborted.unknown = step.request.atMostOnce === true
      return this.drop(attempt)
    }
    if (pass.isInterruption(error, attempt.begunAt)) return this.startOver(attempt)
    if (typeof step.request.work !== "function" && !pass.history.steps.get(step.key)?.executing) {
      pass.journal.appendLater(this.startEntry(step, number))
    }
    let delay: number | undefined
    try {
      delay = backoff(step.request.retry, error, number, Math.random())
    } catch (policyError) {
      return pass.steps.fail(step, policyError, this.leave(attempt))
    }
    if (delay === undefined) return pass.steps.fail(step, error, this.leave(attempt))
    const until = pass.now() + delay
    const released = this.leave(attempt)
    if (released) pass.journal.appendLater(released)
    pass.journal.append({
      events: [newEvent("step_retrying", { ...step.ref, attempt: number, error: toPlainError(error), until })],
    })
    // The next attempt takes its number from the ledger, so it waits for this commit as well as for the time.
    pass.waits.wait(step, undefined)
    pass.journal.append({ done: () => step.phase === "waiting" && pass.waits.wait(step, until) })
    pass.clock.timerSet(step, until, delay)
  }
}

const stubWork =
  (stub: (context: AttemptContext) => unknown): Work =>
  (context, done) =>
    void Promise.resolve(stub(context)).then(
      (value) => done({ ok: true, value }),
      (error) => done({ ok: false, error }),
    )

/** `meta` is only for show, so what cannot be stored must not fail the step. */
function storableMeta(meta: object): unknown {
  try {
    return encodeValue(meta, "meta")
  } catch (error) {
    return { problem: describeError(error) }
  }
}
