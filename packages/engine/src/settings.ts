import type { ValueLimits } from "@stillrun/core"
import type { ApprovalPolicy } from "@stillrun/decision"
import { type FailureHandler, type FlowRegistryService, handlerName, type Middleware } from "@stillrun/flow"

/** The bounds of an app. Input past one is refused with `LimitExceeded`. */
export interface Limits extends ValueLimits {
  /** Characters in a run id or a step's name. Default and most: 512. */
  readonly nameLength: number
  /** Events in one page. Default: 5,000. */
  readonly eventsPerPage: number
  /** Bytes of log kept for a run, after which the middle is dropped. Default: 64 MiB. */
  readonly logBytes: number
  /** Process deaths that a suspect run may cause in a row before it is set aside. Default: 3. */
  readonly crashes: number
}

/** The engine's options with their defaults filled in. Durations are milliseconds. */
export interface EngineSettings {
  readonly worker: boolean
  /** The names of the flows that the worker runs, if not all that are registered. */
  readonly only?: ReadonlyArray<string> | undefined
  readonly concurrency: number
  readonly lease: number
  /** How long a waiting run stays in memory, and how many do. */
  readonly parkFor: number
  readonly parkLimit: number
  readonly limits: Limits
  readonly approvalPolicy?: ApprovalPolicy | undefined
  readonly middleware?: ReadonlyArray<Middleware> | undefined
  readonly onFailure?: FailureHandler | undefined
}

/** The flows, of those that are registered, that a worker runs, with their failure handlers. */
export const runnableFlows = (
  registry: FlowRegistryService,
  { only }: EngineSettings,
): Array<{ name: string; version: number }> =>
  registry.list().flatMap(({ flow: { name, version } }) => {
    const names = only?.includes(name) === false ? [] : [name, handlerName(name)]
    return names.flatMap((name) => (registry.get(name, version) ? [{ name, version }] : []))
  })
