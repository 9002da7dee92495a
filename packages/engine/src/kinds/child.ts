// A child's launch, its attachment and its resumption each share a commit with the parent's record of it.
import {
  FlowMisuse,
  isEvent,
  type KnownEvent,
  type Limit,
  NeedsHuman,
  type Payload,
  RunConflict,
  type RunEvent,
  Skip,
  StepFailed,
  stepName,
  thrownOf,
  ulid,
} from "@stillrun/core"
import { type AnyFlow, andThen, outcomeOf, richCodec } from "@stillrun/flow"
import { type LedgerService, newEvent, type RunRow, type UnitResult } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { withLiveData } from "../failures.js"
import { loadHistory } from "../history/load.js"
import type { StepOf } from "../pass/step.js"
import { cancelWrite, childEnded, interrupt } from "../writes/end.js"
import { type Entry, joinEntries, unitOf } from "../writes/entry.js"
import { type Launch, launchWrites, prepareInput } from "../writes/launch.js"
import { resumeWrite } from "../writes/resume.js"
import { HOLDERS, limitsInOrder, queueOf } from "../writes/tickets.js"
import { type Kind, type PassView, succeed } from "./kind.js"

type ChildStep = StepOf<"child">

const withdrawn = (child: string) => [cancelWrite(child, { reason: "Its parent withdrew it." })]

const isWanted = ({ run }: PassView, step: ChildStep) => step.phase === "waiting" && run.state.flowIsLive

export const child: Kind<"child"> = {
  /** Launches the step's child, or after `resume` takes up the one that it has. */
  start(pass, step) {
    const { history, turns, env } = pass.run
    const known = history.steps.get(step.key)?.child
    const done = turns.errand()
    step.waitUntil(undefined)
    env.fork(known === undefined ? launch(pass, step) : takeUp(pass, step, known)).addObserver((exit) => {
      const outcome = outcomeOf(exit)
      done()
      if (!outcome.ok && isWanted(pass, step)) pass.writer.fail(step, outcome.error)
    })
  },

  hear(pass, step, { payload: ended }: KnownEvent<"child_ended">) {
    const { steps } = pass.run.history
    const saved = steps.get(step.key)
    const counts = (saved?.open && !saved.childEnding) || ended.status === "finished" || ended.status === "skipped"
    if (counts) return settle(pass, step, ended)
    // This end is the cancel that came from the parent's own, before the parent was resumed.
    steps.forget(step.key, "news")
    child.start(pass, step)
  },

  withdraw({ run }, step) {
    const saved = run.history.steps.get(step.key)
    // Even a child that has told of its end may have been resumed since.
    return saved?.open && saved.child !== undefined ? { runs: withdrawn(saved.child) } : undefined
  },

  decode({ run }, { request }, value, what) {
    const flow = typeof request.flow === "string" ? run.env.registry.get(request.flow)?.flow : (request.flow as AnyFlow)
    return request.detach ? succeed(value) : andThen((flow?.output ?? richCodec).decode(value, what), succeed)
  },
}

function settle(
  pass: PassView,
  step: ChildStep,
  { child, status, output, error, reason = "" }: Payload<"child_ended">,
): void {
  const name = stepName(step.ref)
  if (!pass.run.history.steps.get(step.key)?.open) pass.run.journal.appendLater(pass.writer.startEntry(step, { child }))
  if (status === "finished") pass.writer.finish(step, output)
  else if (status === "skipped") pass.writer.fail(step, new Skip({ reason }))
  else if (status === "needs_human") pass.writer.fail(step, new NeedsHuman({ reason }))
  else {
    const cancelled = { name: "RunCancelled", message: `The child run ${child} was cancelled. ${reason}`.trim() }
    const { message } = error ?? cancelled
    pass.writer.fail(step, new StepFailed({ step: name, message, cause: withLiveData(thrownOf(error ?? cancelled)) }))
  }
}

/** Commits the step's start with a write to its child, apart from the journal, because the child may refuse it. */
function commitStart(
  pass: PassView,
  step: ChildStep,
  child: string,
  more: Entry,
  childEnding?: true,
): Effect.Effect<UnitResult> {
  return Effect.async((resume) => {
    const { journal, row } = pass.run
    const take = () => {
      if (!isWanted(pass, step)) return void resume(Effect.interrupt)
      const start = pass.run.startEntry({ ...step.ref, kind: "child", child, ...(childEnding && { childEnding }) })
      return unitOf(row.id, { epoch: row.epoch }, joinEntries([start, more]))
    }
    const done = (result: UnitResult) => {
      if (!result.ok && result.index === 0 && result.reason !== "value") pass.run.lose()
      if (result.ok && step.phase === "over" && !step.request.detach && pass.run.state.flowIsLive) {
        journal.append({
          events: [newEvent("step_cancelled", step.ref)],
          runs: withdrawn(child),
        })
      }
      resume(Effect.succeed(result))
    }
    journal.flush()
    pass.run.env.ledger.submit({ take, done })
  })
}

const rowOf = (ledger: LedgerService, id: string) =>
  Effect.map(ledger.persist(ledger.store.queryRuns({ ids: [id], limit: 1 })), ({ runs }) => runs[0])

function launch(pass: PassView, step: ChildStep): Effect.Effect<void, unknown> {
  return Effect.gen(function* () {
    const { ledger, registry, settings } = pass.run.env
    const { request } = step
    const typed = typeof request.flow !== "string"
    const flow = typeof request.flow === "string" ? registry.named(request.flow).flow : (request.flow as AnyFlow)
    if (flow.policy && !request.detach) {
      const message = `The flow "${flow.name}" has a ${flow.policy.kind}, so one of its runs may carry many launches and is no one parent's child. Give child "${stepName(step.ref)}" detach: true.`
      return yield* new FlowMisuse({ message })
    }
    const prepared = yield* Effect.tryPromise(async () => prepareInput(flow, request.input, settings.limits, typed))
    if (!request.detach)
      for (const slot of limitsInOrder(prepared.limits)) yield* refuseDeadlock(ledger, pass.run.row, flow.name, slot)
    const id = request.runId ?? ulid()
    const { owner, priority } = pass.run.row
    const origin = {
      parent: pass.run.row.id,
      owner: owner ?? undefined,
      priority: priority || undefined,
      detached: request.detach || undefined,
      tags: request.tags,
      context: pass.run.history.context,
    }
    const launched = { id, flow, prepared, now: pass.run.clock.now(), ...origin }
    if (flow.policy) return yield* handOver(pass, step, launched)
    const { run, records } = launchWrites(launched)
    const finished = request.detach ? [newEvent("step_finished", { ...step.ref, value: id })] : undefined
    const result = yield* commitStart(pass, step, id, { runs: [run], records, events: finished })
    if (result.ok) return
    if (result.reason !== "exists")
      return yield* Effect.fail(new Error(`The store refused the child: ${result.message ?? result.reason}`))
    if (request.detach) yield* commitStart(pass, step, id, { events: finished })
    else yield* attach(pass, step, id)
  })
}

/** Launches a detached child of a flow with a policy. The step is saved afterwards, and a repeat finds the same run. */
function handOver(pass: PassView, step: ChildStep, launched: Launch): Effect.Effect<unknown, unknown> {
  return Effect.gen(function* () {
    const { env, history, row } = pass.run
    const launch = { ...launched, dedupe: `${history.origin} ${step.key}` }
    const stillOurs = { runs: [{ id: row.id, expect: { epoch: row.epoch } }] }
    // A commit gives up only after the store's timeout.
    const result = yield* Effect.eventually(env.launcher.launch([launch], stillOurs))
    if (!result.ok && result.reason !== "value") return pass.run.lose()
    if (!result.ok) return yield* Effect.fail(new Error(`The store refused the child: ${result.message}`))
    const [id = launched.id] = result.carriers ?? []
    yield* commitStart(pass, step, id, { events: [newEvent("step_finished", { ...step.ref, value: id })] })
  })
}

/** Waits for a run that another parent launched. */
function attach(pass: PassView, step: ChildStep, id: string): Effect.Effect<void, unknown> {
  return Effect.gen(function* () {
    const { ledger } = pass.run.env
    const runs = [{ id, expect: { ended: false }, events: [newEvent("parent_attached", { parent: pass.run.row.id })] }]
    if ((yield* commitStart(pass, step, id, { runs, records: [interrupt(id)] })).ok) return
    const row = yield* rowOf(ledger, id)
    const end = row && (yield* ledger.persist(loadHistory(ledger.store, row))).end
    if (!end) return yield* launch(pass, step)
    if (isWanted(pass, step)) settle(pass, step, childEnded(id, end))
  })
}

/** After the parent's `resume`. A child that is still going will say when it has ended. */
function takeUp(pass: PassView, step: ChildStep, id: string): Effect.Effect<void, unknown> {
  return Effect.gen(function* () {
    const { ledger, registry } = pass.run.env
    const row = yield* rowOf(ledger, id)
    if (!row)
      return yield* new RunConflict({
        runId: id,
        message: `The child run ${id} has been pruned. Fork the parent from before it.`,
      })
    const history = yield* ledger.persist(loadHistory(ledger.store, row))
    if (!isWanted(pass, step)) return
    if (!history.end) {
      const goesOn = { runs: [{ id, expect: { ended: false } }] }
      const result = yield* commitStart(pass, step, id, goesOn, history.cancel && true)
      return result.ok ? undefined : yield* takeUp(pass, step, id)
    }
    if (history.status === "finished" || history.status === "skipped")
      return settle(pass, step, childEnded(id, history.end))
    const write = resumeWrite(row, history, {
      flowHash: registry.get(row.flow, row.version)?.flow.hash ?? row.flowHash,
    })
    if (write instanceof Error) return yield* Effect.fail(write)
    if (!(yield* commitStart(pass, step, id, { runs: [write] })).ok) yield* takeUp(pass, step, id)
  })
}

/** A child would wait for ever for a slot that only the runs waiting for it hold. */
function refuseDeadlock(
  ledger: LedgerService,
  parent: RunRow,
  flow: string,
  slot: Limit,
): Effect.Effect<void, FlowMisuse> {
  return Effect.gen(function* () {
    const { store } = ledger
    const holders = yield* ledger.persist(HOLDERS.read(store, { prefix: `${queueOf(slot)}/`, limit: slot.limit }))
    if (holders.length < slot.limit) return
    const others = new Set(holders.map(({ runId }) => runId))
    for (let runId: string | undefined = parent.id; runId !== undefined; ) {
      others.delete(runId)
      const [first]: ReadonlyArray<RunEvent> = yield* ledger.persist(store.readStream({ runId, limit: 1 }))
      runId = first && isEvent(first, "run_launched") && !first.payload.detached ? first.payload.parent : undefined
    }
    if (others.size > 0) return
    const message = `The child flow "${flow}" needs a slot of "${slot.key}", but its own ancestors hold all ${slot.limit}. Raise the limit, give the child another key, or detach it.`
    return yield* new FlowMisuse({ message })
  })
}
