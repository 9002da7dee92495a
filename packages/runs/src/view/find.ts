import { checked, checkName, InvalidInput, quote, type RunHeader, RunNotFound } from "@stillrun/core"
import * as Effect from "effect/Effect"
import type { ReadError, RunsEnv } from "../env.js"
import { headerOf } from "./list.js"

const CANDIDATES = 6

/** The run with this id, else the only one whose id or friendly name starts with this. */
export function find({ ledger, engine }: RunsEnv, text: string): Effect.Effect<RunHeader, ReadError> {
  const { read, store } = ledger
  return Effect.gen(function* () {
    yield* checked(() => checkName("A run's id or name", text))
    const exact = yield* read(store.queryRuns({ ids: [text], limit: 1 }))
    const { runs } = exact.runs.length > 0 ? exact : yield* read(store.queryRuns({ prefix: text, limit: CANDIDATES }))
    const [row, other] = runs
    if (row === undefined) {
      return yield* new RunNotFound({
        runId: text,
        message: `There is no run with the id or name ${quote(text)} in this store.`,
      })
    }
    if (other === undefined) return headerOf(row, row.finishedAt === null && engine.holds(row.id))
    const some = runs.map(({ id, name }) => `${name} (${id})`).join(", ")
    return yield* new InvalidInput({
      message: `${quote(text)} fits several runs, such as ${some}. Give more of it, or a whole id.`,
    })
  })
}
