import type { Tags, WorkItem } from "@stillrun/core"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { AttemptContext } from "./execution.js"

/** The run that code is part of. */
export interface RunInfo {
  readonly flow: string
  readonly version: number
  readonly runId: string
  /** The run's id, under the name that `@effect/workflow` has for it. */
  readonly executionId: string
  /** The run's friendly name. */
  readonly name: string
  readonly owner?: string | undefined
  readonly tags?: Tags | undefined
  /** The run's own worktree, inside `Worktree.auto` or under `stillrun run --worktree`. */
  readonly workDir?: string | undefined
  /** The run's input, if its flow has a trigger. */
  readonly item?: WorkItem | undefined
  /** What `launch` and the middleware gave it. stillrun always sets it, to `{}` at the least. */
  readonly context?: RunContext | undefined
}

/** A JSON object of at most 8 kB. Children, forks and failure handlers inherit it. */
export type RunContext = Readonly<Record<string, unknown>>

/** A run as stillrun gives it. */
export type RunWithContext = RunInfo & { readonly context: RunContext }

/** The current run. Flows, their steps and their stages have it. */
export class Run extends Context.Tag("stillrun/Run")<Run, RunInfo>() {}

/** Writes to the run's log. It never fails, and a replay logs nothing twice. */
export interface RunLogService {
  readonly log: (message: string) => Effect.Effect<void>
  /** Marks the start of a piece of work within a step. */
  readonly step: (name: string) => Effect.Effect<void>
  /** Marks its end. */
  readonly stepDone: (name: string, summary?: string) => Effect.Effect<void>
}

/** The log of the current run. */
export class RunLog extends Context.Tag("stillrun/RunLog")<RunLog, RunLogService>() {}

/** A `RunLog` over anything that takes lines. */
export const makeRunLog = (log: RunLogService["log"]): RunLogService => ({
  log,
  step: (name) => log(`> ${name}`),
  stepDone: (name, summary) => log(summary === undefined ? `< ${name}` : `< ${name}: ${summary}`),
})

/** The attempt that an activity's Effect runs in. It is what an async activity gets as its argument. */
export class ActivityContext extends Context.Tag("stillrun/ActivityContext")<ActivityContext, AttemptContext>() {}
