import type { WorkNode } from "../code/work.js"
import type { Event, Recording, RunRecord } from "../record.js"
import type { World } from "../world.js"

export interface Evidence {
  readonly world: World
  readonly record: Recording
  /** The rows that the transactions left in the host's table. */
  readonly committed: ReadonlyArray<string>
  broken(run: RunRecord | undefined, detail: string): void
}

/** Checks by the promise that each keeps. */
export type Invariants = Readonly<Record<string, (evidence: Evidence) => void>>

/** A check that looks at one run at a time. */
export const ofEachRun =
  (check: (run: RunRecord, broken: (detail: string) => void, evidence: Evidence) => void) =>
  (evidence: Evidence): void => {
    for (const run of evidence.record.runs.values()) check(run, (detail) => evidence.broken(run, detail), evidence)
  }

/** The node that an event is about. */
export const nodeOf = ({ releases }: World, { payload }: Event): WorkNode | undefined =>
  releases.nodes.get(payload.node as string)

export function groupBy<A>(items: Iterable<A>, keyOf: (item: A) => string | undefined): Map<string, Array<A>> {
  const groups = new Map<string, Array<A>>()
  for (const item of items) {
    const key = keyOf(item)
    if (key === undefined) continue
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

export const same = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b)

/** The message or reason of a run's end, or of a step's failure. */
export const wordsOf = ({ payload }: Event): string =>
  `${payload.reason ?? ""}${(payload.error as { message?: string } | undefined)?.message ?? ""}`

export const errorNameOf = ({ payload }: Event): string | undefined => (payload.error as { name?: string })?.name
