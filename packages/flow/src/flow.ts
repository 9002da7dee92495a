import type { FlowChanged, NotResumable, RunNotFound, StoreUnavailable, Topology } from "@stillrun/core"
import { hasTag, InvalidInput, type Limit, quote, type WorkItem } from "@stillrun/core"
import type * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type * as Runtime from "effect/Runtime"
import type { Codec } from "./codec.js"
import type { ExecutionService, Outcome } from "./execution.js"
import type { FlowRegistry } from "./registry.js"

/** Reports the work items that there are now, in priority order. It is not durable. */
export type Trigger<Data = unknown, R = never> =
  | Effect.Effect<ReadonlyArray<WorkItem<Data>>, unknown, R>
  | (() => ReadonlyArray<WorkItem<Data>> | PromiseLike<ReadonlyArray<WorkItem<Data>>>)

/** Checked before each start of a triggered run. Failing with `Skip` means "not now". */
export type Gate<Data = unknown, R = never> = Effect.Effect<unknown, unknown, R> | ((item: WorkItem<Data>) => unknown)

/** A cron expression, or one with its policies. */
export type Schedule =
  | string
  | {
      readonly cron: string
      /** An IANA name. Default: `UTC`. */
      readonly timeZone?: string | undefined
      /** Which of the ticks that passed while nothing ran still fire. Default: `last`. */
      readonly missed?: "last" | "all" | "none" | undefined
      /** Whether a tick starts a run while the last one is still going. Default: `skip`. */
      readonly overlap?: "skip" | "allow" | undefined
    }

/** The limits that hold for one run of a flow. */
export interface FlowLimits {
  readonly slot?: Limit | undefined
  readonly rate?: Limit | undefined
  readonly holdWhileWaiting?: boolean | undefined
}

/** A flow's code, started for one pass over a run. */
export interface FlowBody {
  /** The run has stopped in this process. Nothing that the body does from now on counts. */
  stop(): void
  /** If the body has it, a cancel is left to the body, which may run more steps before it ends. */
  cancel?(): void
}

/** What a flow knows of a run that carries its own definition, and so has its own hash, as a pipeline's does. */
export interface Interpreter {
  readonly topology: (runId: string) => Effect.Effect<Topology, RunNotFound | StoreUnavailable>
  readonly checkResume: (
    runId: string,
    force: boolean,
  ) => Effect.Effect<void, FlowChanged | NotResumable | RunNotFound | StoreUnavailable>
}

/** What `defineFlow` returns. */
export interface Flow<in Input = unknown, out Output = unknown, out R = never> {
  readonly _tag: "Flow"
  /** Empty until the flow is loaded from a file that gives it its name. */
  readonly name: string
  readonly version: number
  /** The SHA-256 of its function's text. */
  readonly hash: string
  /** Registers the flow with the services that it needs. Releasing it hands the flow's runs back. */
  readonly layer: Layer.Layer<never, never, R | FlowRegistry>
  readonly trigger?: Trigger<unknown, unknown> | undefined
  readonly gate?: Gate<never, unknown> | undefined
  readonly schedule?: Schedule | undefined
  readonly onFailure?: ((ctx: never, failure: never) => unknown) | undefined
  /** The rest is for the engine. */
  readonly input: Codec
  readonly output: Codec
  /** Whether a limit's key depends on the input. If not, `limitsFor` may be given anything. */
  readonly keyed: boolean
  readonly limitsFor: (input: unknown) => FlowLimits
  readonly start: (
    execution: ExecutionService,
    input: unknown,
    runtime: Runtime.Runtime<never>,
    done: (outcome: Outcome) => void,
  ) => FlowBody
  readonly interprets?: Interpreter | undefined
  /** Only carries the types. */
  readonly types?: (input: Input) => Output
}

/** A flow, whatever its types. */
export type AnyFlow = Flow<never, unknown, unknown>

/** Returns `value` if it is a flow with a name. Else it throws `InvalidInput`. */
export function checkFlow(what: string, value: unknown): AnyFlow {
  if (!hasTag(value, "Flow")) {
    throw new InvalidInput({ message: `${what} must be what defineFlow returns, but it is ${quote(value)}.` })
  }
  if ((value as AnyFlow).name !== "") return value as AnyFlow
  throw new InvalidInput({
    message: `${what} has no name. Only a flow in a file under .stillrun/flows/ may leave it out.`,
  })
}

/** Gives a flow that has no name the name of its file. It changes the flow itself, which other files may have imported. */
export function nameFlow(flow: AnyFlow, name: string): AnyFlow {
  return flow.name === "" ? Object.assign(flow, { name }) : flow
}
