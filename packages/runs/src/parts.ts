import {
  checkName,
  InvalidInput,
  type LimitExceeded,
  type RunNotFound,
  runNotFound,
  type StoreUnavailable,
} from "@stillrun/core"
import { TOOL_SESSIONS } from "@stillrun/decision"
import { Engine, type EngineService } from "@stillrun/engine"
import type { FlowRegistryService, MaybePromise } from "@stillrun/flow"
import { Ledger, type LedgerService, type RunRow } from "@stillrun/ledger"
import * as Effect from "effect/Effect"

/** The services that the operations of `Runs` work with. */
export interface Parts {
  readonly ledger: LedgerService
  readonly engine: EngineService
  readonly registry: FlowRegistryService
}

export const parts: Effect.Effect<Parts, never, Ledger | Engine> = Effect.zipWith(Ledger, Engine, (ledger, engine) => ({
  ledger,
  engine,
  registry: engine.registry,
}))

/** A refused argument. */
export type BadInput = InvalidInput | LimitExceeded

/** What reading a run can fail with. */
export type ReadError = BadInput | RunNotFound | StoreUnavailable

/** Runs checks that throw tagged errors. Whatever else they throw, such as a user's key function, is a defect. */
export const checked = <A, E = BadInput>(check: () => MaybePromise<A>): Effect.Effect<A, E> =>
  Effect.suspend(() => {
    const refuse = (error: unknown) =>
      error instanceof Error && "_tag" in error ? Effect.fail(error as E) : Effect.die(error)
    try {
      const value = check()
      if (!(value instanceof Promise)) return Effect.succeed(value)
      return Effect.flatten(Effect.promise(() => value.then(Effect.succeed, refuse) as Promise<Effect.Effect<A, E>>))
    } catch (error) {
      return refuse(error)
    }
  })

/** Returns `id` if it can be a run's id. Else it throws. */
export const checkRunId = ({ engine }: Parts, id: unknown): string =>
  checkName("A run's id", id, engine.settings.limits.nameLength)

/** `checkRunId` for a run that is being made. */
export function checkNewRunId(parts: Parts, given: unknown): string {
  const id = checkRunId(parts, given)
  if (!id.startsWith(TOOL_SESSIONS)) return id
  throw new InvalidInput({ message: `Ids that start with "${TOOL_SESSIONS}" are reserved. Give the run another.` })
}

export const findRow = (parts: Parts, id: string): Effect.Effect<RunRow, ReadError> =>
  Effect.gen(function* () {
    const { ledger } = parts
    yield* checked(() => checkRunId(parts, id))
    const { runs } = yield* ledger.read(ledger.store.queryRuns({ ids: [id], limit: 1 }))
    return runs[0] ?? (yield* runNotFound(id))
  })
