import { RUNS_CODE, type RunError, stepName } from "@stillrun/core"
import type { RegisteredFlow, WorkRequest } from "@stillrun/flow"
import type { RunRow, StoreError } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import type { EngineEnv } from "./env.js"
import type { History } from "./history/history.js"
import { loadHistory } from "./history/load.js"
import type { SavedStep } from "./history/saved-steps.js"
import { stepsOutOfReach } from "./pass/compensations.js"
import { Pass, type PassHost } from "./pass/pass.js"

/** How far a run's saved steps take a flow's code. */
export interface Rehearsal {
  /** The run would be set aside, for this reason. */
  readonly setAside?: string | undefined
  /** The flow would fail. `bySavedStep` means that a saved failure of a step is why, so any code might. */
  readonly failure?: { readonly error: RunError; readonly bySavedStep: boolean } | undefined
  /** The step that the engine refused, if it refused one. */
  readonly step?: string | undefined
  /** Saved steps that the code did not ask for. */
  readonly skipped: ReadonlyArray<string>
  /** The steps that it would start next, of which nothing is saved. */
  readonly next: ReadonlyArray<string>
  /** Approvals that were asked for another `toolInput` than the code now gives. */
  readonly askedAgain: ReadonlyArray<string>
  /** Finished steps that have a compensation in the ledger, but get none from the code. */
  readonly outOfReach: ReadonlyArray<string>
}

/** How long a flow may be busy with something that is not a primitive, before the rehearsal ends there. */
const PATIENCE_MILLIS = 250

/** Takes a flow as far as these saved steps go, and gives what `look` sees there. It runs no step and writes nothing. */
const dryPass = <A>(env: EngineEnv, row: RunRow, flow: RegisteredFlow, history: History, look: (pass: Pass) => A) =>
  Effect.async<A>((resume) => {
    let timer: NodeJS.Timeout | undefined
    const report = () => {
      const seen = look(pass)
      pass.lose()
      resume(Effect.succeed(seen))
    }
    const nothing = () => {}
    const host: PassHost = {
      ...{ isLeased: () => true, activate: () => true, isolate: () => true },
      ...{ clear: nothing, park: nothing, forget: nothing, restart: nothing },
      rehearsed() {
        clearTimeout(timer)
        if (pass.run.state.verdict || pass.replay.open.size > 0) report()
        else timer = setTimeout(report, PATIENCE_MILLIS)
      },
    }
    const pass = new Pass(env, host, flow, row, history, row.updatedAt)
    pass.run.turns.poke()
  })

/**
 * `resume` takes failures out of a history, so that a replay may no longer come to the steps that followed them. The
 * history as it stood before each `resume` still leads there.
 */
export const recall = (
  env: EngineEnv,
  row: RunRow,
  flow: RegisteredFlow,
  history: History,
  found: Map<string, WorkRequest>,
): Effect.Effect<void, StoreError> =>
  Effect.gen(function* () {
    // Format 1 does not say which steps have a compensation, so any result that the flow did not get may be one's.
    const isMissing = ({ key, kind, outcome }: SavedStep) =>
      RUNS_CODE.has(kind) && kind !== "compensation" && outcome?.kind === "step_finished" && !found.has(key)
    for (const resumed of history.resumes.toReversed()) {
      const missing = history.steps.list().filter((step) => isMissing(step) && step.startSeq < resumed)
      if (missing.length === 0) return
      const earlier = yield* loadHistory(env.ledger.store, row, resumed)
      const compensable = yield* dryPass(env, row, flow, earlier, ({ replay }) => replay.compensable)
      for (const { key } of missing) {
        const request = compensable.get(key)
        if (request) found.set(key, request)
      }
    }
  })

function findingsOf({ replay, run: { state, history } }: Pass): Omit<Rehearsal, "outOfReach"> {
  const { verdict } = state
  const failed = verdict?.kind === "run_failed" ? verdict.payload : undefined
  const open = [...replay.open.values()]
  return {
    setAside: verdict?.kind === "run_needs_human" && verdict.payload.setAside ? verdict.payload.reason : undefined,
    failure: failed && {
      error: failed.error,
      bySavedStep: failed.reopen !== undefined || history.compensating !== undefined,
    },
    step: replay.brokenStep,
    skipped: history.steps
      .list()
      .filter(({ key, kind }) => replay.unseen.has(key) && !replay.open.has(key) && kind !== "compensation")
      .map(({ ref }) => stepName(ref)),
    next: open.filter(({ key }) => !history.steps.get(key)).map(({ ref }) => stepName(ref)),
    askedAgain: open
      .filter(({ key, outdated }) => outdated && !history.steps.get(key)?.outcome?.payload.inherited)
      .map(({ ref }) => stepName(ref)),
  }
}

/** Replays a run against a flow. It runs no step and writes nothing. */
export const rehearse = (env: EngineEnv, row: RunRow, flow: RegisteredFlow): Effect.Effect<Rehearsal, StoreError> =>
  Effect.gen(function* () {
    const history = yield* loadHistory(env.ledger.store, row)
    const { findings, compensable } = yield* dryPass(env, row, flow, history, (pass) => ({
      findings: findingsOf(pass),
      compensable: pass.replay.compensable,
    }))
    yield* recall(env, row, flow, history, compensable)
    return { ...findings, outOfReach: stepsOutOfReach(history, compensable).map(({ ref }) => stepName(ref)) }
  })
