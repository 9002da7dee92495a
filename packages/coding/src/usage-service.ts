import type * as Effect from "effect/Effect"
import type { RateLimitReading } from "./adapters/adapter.js"
import type { UsageError } from "./errors.js"

/** What one turn used. */
export interface UsageRecord {
  readonly adapter: string
  readonly costUsd?: number | undefined
  readonly readings?: ReadonlyArray<RateLimitReading> | undefined
}

/** Whether to start more work. */
export interface UsageVerdict {
  readonly launch: boolean
  readonly reason: string
}

/** What the agents have used. It never reads a login token or a credential file. */
export interface UsageService {
  /** The verdict for the current flow's agent, from the budgets and the latest readings. No reading allows a launch. */
  readonly gate: Effect.Effect<UsageVerdict, UsageError>
  /** Asks the command line of the current flow's agent whether it is logged in. */
  readonly checkAccount: Effect.Effect<void, UsageError>
  readonly record: (record: UsageRecord) => Effect.Effect<void, UsageError>
}
