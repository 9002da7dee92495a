import * as Workflow from "@effect/workflow/Workflow"
import { type Encoded, makeUnsafe, type WorkflowEngine } from "@effect/workflow/WorkflowEngine"
import { encodeValue, isEnded, type PlainError, type RunEvent, type StepFailed } from "@stillrun/core"
import { type AnyFlow, FlowRegistry, hashOf, requestStep } from "@stillrun/flow"
import { defineCollection, Ledger, newEvent } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberId from "effect/FiberId"
import * as Schema from "effect/Schema"
import type { EngineService } from "../engine.js"
import { loadHistory } from "../history/load.js"
import { cancelWrite, type EndPayload } from "../writes/end.js"
import { prepareInput } from "../writes/launch.js"
import { resumeWrite } from "../writes/resume.js"
import { asFlow, DECLARED_ERROR } from "./as-flow.js"
import { defectOf, saveExit } from "./exits.js"
import { activityExecute, deferredResult, scheduleClock, signalOf } from "./inside.js"

/** The deferreds that are done, of which each is done once. */
const DEFERREDS = defineCollection("deferreds", Schema.Null)

type Result = Workflow.Result<unknown, unknown>

const complete = (exit: Exit.Exit<unknown, unknown>): Result => new Workflow.Complete({ exit })

function failureOf(workflow: Workflow.Any, error: PlainError): Result {
  if (error.name === "RunCancelled") return complete(Exit.interrupt(FiberId.none))
  if (error.name !== DECLARED_ERROR) return complete(Exit.die(defectOf(error)))
  const encoded = JSON.parse((error.data as { error: string }).error)
  return complete(Exit.fail(Schema.decodeUnknownSync(workflow.errorSchema as Schema.Schema.AnyNoContext)(encoded)))
}

function resultOf(workflow: Workflow.Any, flow: AnyFlow, { kind, payload }: RunEvent): Result {
  const { output, error, reason = "" } = payload as EndPayload
  if (kind === "run_finished") return complete(Exit.succeed(flow.output.decode(output, "The workflow's result")))
  if (kind === "run_needs_human") return new Workflow.Suspended({})
  return failureOf(workflow, error ?? { name: kind === "run_cancelled" ? "RunCancelled" : "Skip", message: reason })
}

/** `@effect/workflow`'s engine, on the ledger. A store that stays unavailable is a defect, as its methods cannot fail. */
export const makeWorkflowEngine = (
  engine: EngineService,
): Effect.Effect<WorkflowEngine["Type"], never, Ledger | FlowRegistry> =>
  Effect.gen(function* () {
    const ledger = yield* Ledger
    const registry = yield* FlowRegistry
    const { store } = ledger
    const flowOf = (workflow: Workflow.Any) => registry.get(workflow.name, 1)?.flow ?? asFlow(workflow)
    const rowOf = (id: string) =>
      Effect.map(ledger.read(store.queryRuns({ ids: [id], limit: 1 })), ({ runs }) => runs[0])

    const execute = (
      workflow: Workflow.Any,
      { executionId: id, payload, discard, parent }: Parameters<Encoded["execute"]>[1],
    ) => {
      const flow = flowOf(workflow)
      if (parent) {
        const request = {
          kind: "child",
          node: workflow.name,
          id: discard ? `${id}:start` : id,
          flow,
          input: payload,
          detach: discard,
          runId: id,
        } as const
        return Effect.match(
          requestStep<unknown, StepFailed>(() => request),
          {
            onSuccess: (value) => complete(Exit.succeed(value)),
            onFailure: (error) => failureOf(workflow, error.cause ?? error),
          },
        )
      }
      return Effect.gen(function* () {
        const prepared = yield* Effect.promise(async () => prepareInput(flow, payload, engine.settings.limits, true))
        yield* engine.launch({ id, flow, prepared, now: ledger.now() })
        return discard ? undefined : resultOf(workflow, flow, yield* engine.endOf(id))
      }).pipe(Effect.orDie)
    }

    return makeUnsafe({
      register: (workflow, handler) => registry.register(asFlow(workflow, handler)),
      execute: execute as Encoded["execute"],
      poll: (workflow, id) =>
        Effect.gen(function* () {
          const row = yield* rowOf(id)
          if (row && isEnded(row.status)) return resultOf(workflow, flowOf(workflow), yield* engine.endOf(id))
          return row?.status === "waiting" ? new Workflow.Suspended({}) : undefined
        }).pipe(Effect.orDie),
      interrupt: (_, id) => Effect.asVoid(Effect.orDie(ledger.commit({ runs: [cancelWrite(id, {})] }))),
      resume: (_, id) =>
        Effect.gen(function* () {
          const row = yield* rowOf(id)
          if (row?.status !== "needs_human") return
          const write = resumeWrite(row, yield* ledger.read(loadHistory(store, row)), { flowHash: row.flowHash })
          if (!(write instanceof Error)) yield* ledger.commit({ runs: [write] })
        }).pipe(Effect.orDie),
      activityExecute,
      deferredResult: ({ name }) => deferredResult(name),
      deferredDone: ({ executionId: id, deferredName, exit }) =>
        Effect.gen(function* () {
          // An eviction interrupts `into`, and that is no result.
          if (deferredName.startsWith("raceAll/") || (exit._tag === "Failure" && Exit.isInterrupted(exit))) return
          const value = encodeValue(saveExit(exit), `The result of deferred "${deferredName}"`, engine.settings.limits)
          const event = newEvent("signal_received", { name: signalOf(deferredName), value })
          const once = DEFERREDS.put(hashOf(`${id}\x1f${deferredName}`), null, {
            expect: null,
            version: event.id,
            runId: id,
          })
          yield* ledger.commit({
            runs: [{ id, expect: { ended: false }, events: [event], wake: true }],
            records: [once],
          })
        }).pipe(Effect.orDie),
      scheduleClock: (_, { clock }) => scheduleClock(clock.deferred.name, clock.duration),
    })
  })
