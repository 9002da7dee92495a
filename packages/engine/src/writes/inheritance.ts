// A fork holds results that its source may yet undo. The two find each other through records under the `origin`, which
// is the id of the first event of the generation that did the work:
//   <origin>         { undone }          from when that generation begins to compensate
//   <origin>/<fork>  { steps, undone? }  what a fork inherited from it. It lives as long as the fork
// A source writes the first and then looks for the second. A fork's launch and its resume expect the first unchanged.

import { RunCompensated, type StoreUnavailable } from "@stillrun/core"
import { defineCollection, type LedgerService, newEvent, type RecordOf, type RecordWrite } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { refOf, type SavedStep } from "../history/saved-steps.js"

const PAGE = 100

const Keys = Schema.optional(Schema.Array(Schema.String))
const Inherited = Schema.Struct({ steps: Keys, undone: Keys })
const INHERITANCE = defineCollection("inheritance", Inherited)

type InheritanceRecord = RecordOf<typeof Inherited.Type>

/** The keys of inherited steps, by their origin. */
export type Origins = ReadonlyMap<string, ReadonlyArray<string>>

/** Goes with a run's `run_compensating`. */
export const beginUndoing = (runId: string, origin: string, steps: ReadonlyArray<SavedStep>): RecordWrite =>
  INHERITANCE.put(origin, { undone: steps.map(({ key }) => key) }, { runId })

/** Goes with a fork's launch. */
export const inherit = (forkId: string, origins: Origins): Array<RecordWrite> =>
  [...origins].map(([origin, steps]) => INHERITANCE.put(`${origin}/${forkId}`, { steps }, { runId: forkId }))

/** Refuses to keep these steps of a run if one has been undone. Else it gives the conditions under which that stays so. */
export const checkInheritance = (
  ledger: LedgerService,
  runId: string,
  origins: Origins,
): Effect.Effect<Array<RecordWrite>, RunCompensated | StoreUnavailable> =>
  Effect.gen(function* () {
    const conditions: Array<RecordWrite> = []
    for (const [origin, steps] of origins) {
      const keys = [origin, `${origin}/${runId}`]
      const records = yield* ledger.read(INHERITANCE.read(ledger.store, { keys }))
      const undone = new Set(records.flatMap(({ value }) => value.undone ?? []))
      const step = steps.find((key) => undone.has(key))?.replace("\x1f", "/")
      if (step !== undefined) {
        const message = `Step "${step}" of run ${runId} is compensated by the run that did it, so its saved result is no longer true. Launch a new run, or fork from before that step.`
        return yield* new RunCompensated({ runId, message })
      }
      for (const key of keys) {
        const expect = records.find((record) => record.key === key)?.version ?? null
        conditions.push(INHERITANCE.check(key, expect))
      }
    }
    return conditions
  })

/** Whether a source has come to this fork in `warnForks`. */
export const wasWarned = (
  ledger: LedgerService,
  forkId: string,
  origins: Origins,
): Effect.Effect<boolean, StoreUnavailable> =>
  Effect.exists(origins.keys(), (origin) =>
    Effect.map(
      ledger.read(INHERITANCE.read(ledger.store, { keys: [`${origin}/${forkId}`] })),
      ([record]) => record?.value.undone !== undefined,
    ),
  )

/** Tells each fork that inherited one of these steps that `run` is about to undo it. */
export const warnForks = (
  ledger: LedgerService,
  run: string,
  origin: string,
  steps: ReadonlyArray<SavedStep>,
): Effect.Effect<void> =>
  Effect.gen(function* () {
    const owing = new Map(steps.map((step) => [step.key, step]))
    const warn = ({ key, version, runId, value: inherited }: InheritanceRecord) => {
      const undone = inherited.steps?.filter((step) => owing.has(step)) ?? []
      const first = owing.get(undone[0] ?? "")
      if (!first || inherited.undone || runId === null) return Effect.void
      const events = [newEvent("source_compensating", { ...refOf(first.ref), run })]
      return ledger.commit({
        runs: [{ id: runId, optional: true, expect: { ended: false }, events, wake: true }],
        records: [INHERITANCE.put(key, { ...inherited, undone }, { runId, expect: version })],
      })
    }
    for (let after: InheritanceRecord | undefined; ; ) {
      const query = { prefix: `${origin}/`, after, limit: PAGE }
      const page: ReadonlyArray<InheritanceRecord> = yield* ledger.persist(INHERITANCE.read(ledger.store, query))
      // A commit gives up only after the store's timeout, and a repeat changes nothing.
      yield* Effect.forEach(page, (record) => Effect.eventually(warn(record)), { concurrency: "unbounded" })
      if (page.length < PAGE) return
      after = page.at(-1)
    }
  })
