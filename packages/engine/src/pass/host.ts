import type { AttemptContext, FlowRegistryService, RegisteredFlow, WorkRequest } from "@stillrun/flow"
import type { LedgerService, RunRow, StoreError, TransactorService } from "@stillrun/ledger"
import type * as Effect from "effect/Effect"
import type { RuntimeFiber } from "effect/Fiber"
import type { History } from "../history.js"
import type { EngineSettings } from "../settings.js"
import type { Ticker } from "../worker/ticker.js"
import type { Timers } from "../worker/timers.js"
import type { Pass } from "./pass.js"

/** What the passes of one engine share. */
export interface Surroundings {
  readonly ledger: LedgerService
  readonly transactor: TransactorService | undefined
  readonly registry: FlowRegistryService
  readonly settings: EngineSettings
  readonly ticker: Ticker
  readonly timers: Timers
  /** Stand-ins for steps' work, by name or node, which tests set. */
  readonly stubs: Map<string, (context: AttemptContext) => unknown>
  /** Adds the compensations that only the run's earlier attempts at the flow came to. */
  readonly recall: (
    row: RunRow,
    flow: RegisteredFlow,
    history: History,
    found: Map<string, WorkRequest>,
  ) => Effect.Effect<void, StoreError>
  /** Runs an Effect on the engine's own runtime, until the engine closes at the latest. */
  readonly fork: <A, E>(effect: Effect.Effect<A, E>) => RuntimeFiber<A, E>
}

/** What a pass needs of the worker that holds its run. */
export interface PassHost {
  /** Asks for a place among the runs that are executing. If there is none, the pass is poked when there is. */
  activate(pass: Pass): boolean
  /** Asks to be the one suspect that is executing, in the same way. */
  isolate(pass: Pass): boolean
  /** The pass is no longer executing as a suspect. */
  clear(pass: Pass): void
  /**
   * Whether no other worker can have taken this one's runs, as after a freeze or a long outage. If one may have,
   * `retry` is called once a heartbeat has shown that none did.
   */
  isLeased(retry: () => void): boolean
  /** The pass only waits. */
  park(pass: Pass): void
  /** The run is no longer held. */
  forget(pass: Pass): void
  /** The run has continued as new, and needs a new pass. */
  restart(pass: Pass): void
  /** In a dry replay, this is called where the pass would first start a step or end the run. */
  readonly rehearsed?: ((pass: Pass) => void) | undefined
}
