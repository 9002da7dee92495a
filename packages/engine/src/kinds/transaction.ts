import { FlowMisuse, stepName } from "@stillrun/core"
import { ActivityContext, outcomeOf, schedulerHere, type Work } from "@stillrun/flow"
import { awaitLostCommit, findStored, realSleep, type StoreError, type Unit, type UnitResult } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberId from "effect/FiberId"
import { timeoutError } from "../failures.js"
import type { Attempt } from "../pass/attempt.js"
import type { HeldRun } from "../pass/held-run.js"
import { finishedEvent } from "../pass/step-writer.js"
import { type Entry, joinEntries, unitOf } from "../writes/entry.js"

/** Keeps the body's own failure apart from a fault of the store, which reruns the body. */
class BodyFailed {
  readonly _tag = "BodyFailed"
  constructor(readonly error: unknown) {}
}

/** A frozen worker or a silent database runs out the lease's deadline just as a slow body does, so once proves nothing. */
const OVERRUNS = 3

/** Runs a `transaction` step. It succeeds once the host's SQL and the step's result are committed together. */
export const transactionWork =
  (run: HeldRun, { step }: Attempt, body: Effect.Effect<unknown, unknown>, startEntry: () => Entry): Work =>
  (context, done) => {
    const { ledger, settings } = run.env
    const { transactor } = ledger
    const name = stepName(step.ref)
    if (!transactor) {
      throw new FlowMisuse({
        message: `transaction "${name}" needs a SQL store, and "${ledger.store.name}" is none. Use activity.`,
      })
    }
    // On SQLite it holds the connection that heartbeats use, and they come every third of a lease.
    const limit = Math.min(step.request.timeout ?? Number.POSITIVE_INFINITY, settings.lease / 2)
    let overrun: Error | undefined
    let overrunsLeft = limit === step.request.timeout ? 1 : OVERRUNS
    const tooLong = Effect.flatMap(realSleep(limit), () => {
      overrun = timeoutError(`transaction "${name}" took longer than ${limit} ms, and was rolled back.`)
      return Effect.fail(overrun)
    })
    let sent: Unit | undefined
    let lost = false
    const returned = { value: undefined }

    const toUnit = Effect.provideService(body, ActivityContext, context).pipe(
      Effect.raceFirst(tooLong),
      Effect.tap((result) => void Object.assign(returned, { value: result })),
      Effect.flatMap((result) =>
        Effect.tryPromise(async () =>
          step.request.success.encode(result, `The result of step "${name}"`, settings.limits),
        ),
      ),
      Effect.mapError((error) => new BodyFailed(error)),
      Effect.map((value) => {
        const start = run.history.steps.get(step.key)?.executing ? {} : startEntry()
        const finish = { events: [finishedEvent(step, value)] }
        sent = unitOf(run.row.id, { epoch: run.row.epoch }, joinEntries([start, finish]))
        return sent
      }),
    )

    const once = Effect.gen(function* () {
      if (lost && sent) {
        yield* awaitLostCommit(ledger.store, [sent])
        const stored = yield* findStored(ledger.store, sent)
        if (stored) return stored
      }
      lost = false
      return yield* transactor.transact(toUnit)
    }).pipe(
      Effect.retry({
        while: (failure) => failure instanceof BodyFailed && failure.error === overrun && --overrunsLeft > 0,
      }),
      Effect.catchTag("BodyFailed", (failure) => Effect.succeed(failure)),
      Effect.tapError((fault: StoreError) => Effect.sync(() => (lost ||= fault.reason === "commit_unknown"))),
    )

    const settle = (exit: Exit.Exit<UnitResult | BodyFailed>) => {
      const result = exit._tag === "Success" ? exit.value : undefined
      if (result instanceof BodyFailed) done(outcomeOf(Exit.fail(result.error)))
      else if (result?.ok && sent) {
        ledger.announce(sent, result)
        done({ ok: true, ...returned })
      } else if (result?.ok === false && result.reason === "value")
        done({ ok: false, error: new Error(result.message) })
      else if (result) run.lose()
      else done(outcomeOf(exit))
    }

    // Earlier entries go first, so that the ledger shows things in the order they happened.
    const flushed = Effect.async<void>((resume) =>
      run.journal.empty ? resume(Effect.void) : run.journal.append({ done: () => resume(Effect.void) }),
    )
    const fiber = run.env.fork(
      Effect.withScheduler(Effect.zipRight(flushed, ledger.persist(once, "write")), schedulerHere()),
    )
    fiber.addObserver(settle)
    return () => fiber.unsafeInterruptAsFork(FiberId.none)
  }
