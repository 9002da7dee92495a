// A run that never ends may have millions of generations, and only the present one says what it waits for.
import {
  buildSnapshot,
  type ExecutionRow,
  isEvent,
  isOpenExecution,
  makeExecutionId,
  type Payload,
  type Snapshot,
  withoutValues,
} from "@stillrun/core"
import * as Effect from "effect/Effect"
import { findRow, type ReadError, type RunsEnv } from "../env.js"
import { eachPageOf } from "./reading.js"
import { snapshot } from "./snapshot.js"

type Rounds = Payload<"run_continued">["rounds"]

/** The rows with the ids that they have in the whole run, unless that of an open one cannot be known. */
function renumbered(rows: ReadonlyArray<ExecutionRow>, rounds: Rounds): ReadonlyArray<ExecutionRow> | undefined {
  if (rows.some((row) => isOpenExecution(row) && (!rounds || row.branchId !== "main"))) return undefined
  const counts = new Map(rounds)
  return rows.map((row) => {
    if (row.branchId !== "main") return row
    const loopIteration = counts.get(row.nodeId) ?? 0
    counts.set(row.nodeId, loopIteration + 1)
    return { ...row, loopIteration, executionId: makeExecutionId("main", row.nodeId, loopIteration) }
  })
}

/** A snapshot for `explain`: it has no values, and may lack the rows of earlier generations. */
export function presentSnapshot(env: RunsEnv, runId: string): Effect.Effect<Snapshot, ReadError> {
  const { ledger } = env
  const whole = snapshot(env, runId, { values: false })
  return Effect.gen(function* () {
    const row = yield* findRow(env, runId)
    const { replayFrom, worker } = row
    if (replayFrom === 0) return yield* whole
    const launch = yield* ledger.read(ledger.store.readStream({ runId, limit: 1 }))
    const launched = buildSnapshot(launch.map(withoutValues))
    let built: Snapshot = { ...launched, run: { ...launched.run, status: "running", ...(worker && { worker }) } }
    let rounds: Rounds
    yield* eachPageOf(env, row, { from: replayFrom }, (page) => {
      built = buildSnapshot(page.map(withoutValues), built)
      for (const event of page) if (isEvent(event, "run_continued")) rounds = event.payload.rounds
    })
    const present = built.executions.filter(({ generation }) => generation === built.run.generation)
    const executions = renumbered(present, rounds)
    return executions ? { ...built, executions } : yield* whole
  })
}
