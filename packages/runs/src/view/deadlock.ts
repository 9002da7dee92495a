// A run is stuck if all that it waits for are stuck children, and full keys whose holders are all stuck.
import { type ExplainContext, isOpenExecution, type SlotTicket, type Snapshot } from "@stillrun/core"
import * as Effect from "effect/Effect"
import type { ReadError } from "../env.js"

type Circle = NonNullable<ExplainContext["deadlock"]>

/** A search that has read this many runs and not found one that can move gives up, and names no deadlock. */
const MAX_RUNS = 2000

/** What a search reads. A run that has been pruned has no snapshot. */
export interface WaitGraph {
  readonly snapshot: (id: string) => Effect.Effect<Snapshot | undefined, ReadError>
  readonly holders: (slot: SlotTicket) => Effect.Effect<ReadonlyArray<string>, ReadError>
}

/** The children and slots that a run waits for, or nothing if anything else could move it. */
function blockersOf({ run, executions, slots }: Snapshot): ReadonlyArray<string | SlotTicket> {
  const queued = slots.filter(({ granted }) => !granted)
  if (run.ended || run.ending || run.status === "running" || queued.some(({ per }) => per !== undefined)) return []
  const own = queued.find(({ step }) => !step)
  if (own) return [own]
  if (run.status === "queued") return []
  const rows = executions.filter((row) => isOpenExecution(row) && row.kind !== "for_each" && row.kind !== "race")
  const children = rows.flatMap(({ waitingFor }) => (waitingFor?.type === "child" ? [waitingFor.child] : []))
  return children.length + queued.length < rows.length ? [] : [...children, ...queued]
}

/** The circle of waits that the run is in or behind, if nothing that it depends on can move. */
export function findDeadlock(start: Snapshot, graph: WaitGraph): Effect.Effect<Circle | undefined, ReadError> {
  return Effect.gen(function* () {
    const firstWaits = new Map<string, Circle[number]>()
    const reached = new Set([start.run.id])
    for (const run of reached) {
      const snapshot = run === start.run.id ? start : yield* graph.snapshot(run)
      const blockers = snapshot ? blockersOf(snapshot) : []
      if (blockers.length === 0 || firstWaits.size >= MAX_RUNS) return undefined
      for (const blocker of blockers) {
        const isChild = typeof blocker === "string"
        const others = isChild ? [blocker] : yield* graph.holders(blocker)
        const [waitsFor] = others
        if (waitsFor === undefined || (!isChild && others.length < blocker.limit)) return undefined
        if (!firstWaits.has(run)) firstWaits.set(run, { run, waitsFor, ...(!isChild && { key: blocker.key }) })
        for (const other of others) reached.add(other)
      }
    }
    const path = new Set<Circle[number]>()
    let wait = firstWaits.get(start.run.id) as Circle[number]
    for (; !path.has(wait); wait = firstWaits.get(wait.waitsFor) as Circle[number]) path.add(wait)
    return [...path].slice([...path].indexOf(wait))
  })
}
