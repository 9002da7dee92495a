// What a workflow's own code asks of the engine: activities, deferreds and clocks, each as an ordinary step.
import type * as Activity from "@effect/workflow/Activity"
import * as Workflow from "@effect/workflow/Workflow"
import { WorkflowInstance } from "@effect/workflow/WorkflowEngine"
import { hasTag, type StepFailed } from "@stillrun/core"
import {
  currentContext,
  Execution,
  type ExecutionService,
  effectWork,
  primitive,
  richCodec,
  runtimeOf,
  type StepRequest,
} from "@stillrun/flow"
import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberId from "effect/FiberId"
import { defectOf, reviveExit, type SavedExit } from "./exits.js"

type AnyExit = Exit.Exit<unknown, unknown>

/** The signal that completes a deferred. */
export const signalOf = (deferredName: string): string => `deferred:${deferredName}`

/** What one pass knows of its deferreds. Upstream lets code await one any number of times, and a step is asked for once. */
interface Deferreds {
  readonly clocks: Map<string, Duration.Duration>
  readonly waits: Map<string, Deferred.Deferred<AnyExit>>
  lastFailure?: unknown
}

const passes = new WeakMap<ExecutionService, Deferreds>()

function deferredsOf(execution: ExecutionService): Deferreds {
  const known = passes.get(execution) ?? { clocks: new Map(), waits: new Map() }
  passes.set(execution, known)
  return known
}

export const lastFailureOf = (execution: ExecutionService): unknown => passes.get(execution)?.lastFailure

const inFlow = <A>(effect: Effect.Effect<A, never, Execution | WorkflowInstance>) =>
  effect as Effect.Effect<A, never, WorkflowInstance>

/** An activity's declared failure, on its way through the ledger. */
const declaredFailure = {
  ...richCodec,
  encode: (error: unknown, ...rest: [string, Parameters<typeof richCodec.encode>[2]]) => {
    if (!hasTag(error, "Declared")) throw error
    return richCodec.encode({ _tag: "Declared", error: (error as { error?: unknown }).error }, ...rest)
  },
}

export const activityExecute = (
  activity: Activity.Any,
  attempt: number,
): Effect.Effect<Workflow.Result<unknown, unknown>, never, WorkflowInstance> =>
  inFlow(
    Effect.flatMap(WorkflowInstance, ({ workflow, executionId }) => {
      const work = Effect.scoped(activity.executeEncoded).pipe(
        Effect.provideService(WorkflowInstance, WorkflowInstance.initial(workflow, executionId)),
        Effect.mapError((error) => ({
          _tag: "Declared",
          message: (error as Error | undefined)?.message ?? JSON.stringify(error),
          error,
        })),
      )
      const step = primitive<unknown, { _tag: "Declared"; error: unknown } | StepFailed>((execution, settle, fiber) => {
        const name = { node: activity.name, id: attempt > 1 ? attempt : undefined }
        const request = {
          kind: "activity",
          ...name,
          work: effectWork(runtimeOf(fiber), () => work),
          host: currentContext(),
          success: richCodec,
          error: declaredFailure,
        } as const
        return execution.request(request, (outcome) => {
          if (outcome?.ok === false) deferredsOf(execution).lastFailure = outcome.error
          settle(outcome)
        })
      })
      return Effect.match(step, {
        onSuccess: (value) => new Workflow.Complete({ exit: Exit.succeed(value) as AnyExit }),
        onFailure(failure) {
          const exit =
            failure._tag === "Declared" ? Exit.fail(failure.error) : Exit.die(defectOf(failure.cause ?? failure))
          return new Workflow.Complete({ exit: exit as AnyExit })
        },
      })
    }),
  )

export const scheduleClock = (deferredName: string, duration: Duration.Duration): Effect.Effect<void> =>
  Effect.map(
    Execution,
    (execution) => void deferredsOf(execution).clocks.set(deferredName, duration),
  ) as Effect.Effect<void>

function waitFor(name: string, { clocks }: Deferreds): StepRequest {
  const duration = clocks.get(name)
  if (duration) return { kind: "sleep", node: name, deadline: { after: Math.ceil(Duration.toMillis(duration)) } }
  return { kind: "signal", node: signalOf(name), signals: new Map([[signalOf(name), richCodec]]), deadline: undefined }
}

/** Blocks until the deferred is done, where upstream's engines suspend the run and replay it later. */
export const deferredResult = (name: string): Effect.Effect<AnyExit | undefined, never, WorkflowInstance> =>
  inFlow(
    Effect.flatMap(Execution, (execution) => {
      // This look-up comes before the race. Replay runs the race again, and the ledger's order gives the same winner.
      if (name.startsWith("raceAll/")) return Effect.succeed(undefined)
      const deferreds = deferredsOf(execution)
      let done = deferreds.waits.get(name)
      if (!done) {
        const created = Deferred.unsafeMake<AnyExit>(FiberId.none)
        done = created
        deferreds.waits.set(name, created)
        execution.request(waitFor(name, deferreds), (outcome) => {
          const { payload } = ((outcome?.ok && outcome.value) || {}) as { payload?: SavedExit }
          Deferred.unsafeDone(
            created,
            outcome ? Effect.succeed(payload ? reviveExit(payload) : Exit.void) : Effect.interrupt,
          )
        })
      }
      return execution.open ? Deferred.await(done) : Effect.interrupt
    }),
  )
