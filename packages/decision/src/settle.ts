// A decision leaves `pending` exactly once, because every way out is one commit that expects the record's version.
// A run's decision also takes the run's lock: its answer, its `decision_closed` event and the run's wake-up are one
// unit, which the store refuses unless its own timestamp precedes `expiresAt`.
import { type CommitUnknown, InvalidInput, type StoreUnavailable } from "@stillrun/core"
import { type LedgerService, newEvent, type RunWrite } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { AlreadyDecided, type NotFound } from "./errors.js"
import { asOf, isOverdue, type Loaded, load } from "./find.js"
import { type ApprovalOutcome, type AskOutcome, compact, type Decision } from "./model.js"
import { closingWrites, type DecisionRecord } from "./records.js"
import { decided, unanswered } from "./transitions.js"
import type { WaiterService } from "./waiter.js"

/** What the operations of `Decisions` share. */
export interface DecisionsEnv {
  readonly ledger: LedgerService
  readonly waiter: WaiterService
}

/** A pending decision and the outcome that it is to get. */
export interface Closing {
  readonly loaded: Loaded
  readonly outcome: ApprovalOutcome | AskOutcome
  readonly response?: DecisionRecord["response"]
}

type Fault = StoreUnavailable | CommitUnknown | InvalidInput

/** The error for a decision that has left `pending`. */
export function alreadyDecided(decision: Decision): AlreadyDecided {
  const by = decision.decidedBy === undefined ? "" : ` by ${JSON.stringify(decision.decidedBy)}`
  return new AlreadyDecided({ decision, message: `The decision ${decision.id} is already ${decision.status}${by}.` })
}

function runWrites({ loaded: { decision }, outcome }: Closing): Array<RunWrite> {
  if (decision.runId === undefined) return []
  const event = newEvent(
    "decision_closed",
    compact({ decision: decision.id, status: outcome.status, outcome, by: outcome.by }),
  )
  return [{ id: decision.runId, expect: { ended: false, before: decision.expiresAt }, events: [event], wake: true }]
}

/** Closes decisions in one commit. It gives them as they now stand, or why the store refused. */
export function close(
  { ledger, waiter }: DecisionsEnv,
  closings: ReadonlyArray<Closing>,
  now: number,
): Effect.Effect<ReadonlyArray<Decision> | "changed" | "late" | "ended", Fault> {
  return Effect.gen(function* () {
    const closed = closings.map(({ loaded: { version, ...record }, outcome, response }) => {
      const at = outcome.status === "expired" ? Math.min(now, record.decision.expiresAt ?? now) : now
      return { version, record: compact({ ...record, decision: decided(record.decision, outcome, at), response }) }
    })
    const records = closed.flatMap(({ record, version }) => closingWrites(record, version))
    const result = yield* ledger.commit({ runs: closings.flatMap(runWrites), records })
    if (result.ok) {
      const decisions = closed.map(({ record }) => record.decision)
      for (const decision of decisions) waiter.notify(decision.id, decision)
      return decisions
    }
    if (result.reason === "value")
      return yield* new InvalidInput({ message: `The store refused the answer: ${result.message}` })
    return result.reason === "record" ? "changed" : result.reason === "late" ? "late" : "ended"
  })
}

/**
 * The record as it stands, with an expiry that no answer can overturn: one outside a run is stored, and for a run's,
 * taking the run's lock waits out an answer that was timestamped in time but is still being committed.
 */
export function settle(env: DecisionsEnv, loaded: Loaded, now: number): Effect.Effect<Loaded, Fault | NotFound> {
  const { decision } = loaded
  if (!isOverdue(decision, now)) return Effect.succeed(loaded)
  const barrier: Effect.Effect<unknown, Fault> =
    decision.runId === undefined
      ? close(env, [{ loaded, outcome: unanswered(decision, "expired") }], now)
      : env.ledger.commit({ runs: [{ id: decision.runId, optional: true }] })
  return Effect.flatMap(Effect.zipRight(barrier, load(env.ledger, decision.id)), (fresh) =>
    decision.runId === undefined
      ? settle(env, fresh, now)
      : Effect.succeed({ ...fresh, decision: asOf(fresh.decision, now) }),
  )
}

/**
 * Tries to close decisions until that is stored or they are decided otherwise. `plan` sees each as it stands, and gives
 * its closing, nothing to leave it alone, or an error that stores nothing for any of them.
 */
export function closeAll<E>(
  env: DecisionsEnv,
  targets: ReadonlyArray<Loaded>,
  plan: (loaded: Loaded) => Effect.Effect<Closing | undefined, E>,
): Effect.Effect<ReadonlyArray<Decision>, E | Fault | NotFound> {
  return Effect.gen(function* () {
    let current = targets
    for (;;) {
      const now = yield* env.ledger.read(env.ledger.time)
      current = yield* Effect.forEach(current, (loaded) => settle(env, loaded, now))
      const closings = (yield* Effect.forEach(current, plan)).filter((closing) => closing !== undefined)
      const result = closings.length === 0 ? [] : yield* close(env, closings, now)
      if (typeof result !== "string") {
        return current.map(({ decision }) => result.find(({ id }) => id === decision.id) ?? decision)
      }
      const fresh = yield* Effect.forEach(current, ({ decision }) => load(env.ledger, decision.id))
      // The store's refusal is the truth even where the record, or this process's idea of the time, lags behind it.
      const deadline = Math.min(...closings.map(({ loaded }) => loaded.decision.expiresAt ?? Number.POSITIVE_INFINITY))
      current = fresh.map((loaded) => {
        const { decision } = loaded
        if (result === "changed" || decision.status !== "pending") return loaded
        const lapsed =
          result === "late" ? asOf(decision, deadline) : decided(decision, unanswered(decision, "cancelled"), now)
        return { ...loaded, decision: lapsed }
      })
    }
  })
}
