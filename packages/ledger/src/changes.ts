// What the planner reads, and the net row changes that it makes of a batch of units.
import type { RunStatus } from "@stillrun/core"
import type { LogChunk, RecordedEvent } from "./rows.js"
import type { NewRun, RunPatch, Unit } from "./units.js"

/** The part of a run's row that decides what a write does. */
export interface RunHead {
  /** The run's place in the order of creation. Null until its row is inserted. */
  readonly num: number | null
  readonly epoch: number
  readonly status: RunStatus
  readonly lastSeq: number
  readonly createdAt: number
  readonly updatedAt: number
  readonly dueAt: number | null
  readonly finishedAt: number | null
}

/** Names a record. */
export interface RecordAddress {
  readonly collection: string
  readonly key: string
}

/** The rows that a batch names, as they are under its locks. */
export interface Locked {
  readonly now: number
  readonly runs: ReadonlyMap<string, RunHead>
  /** By `recordId`. */
  readonly versions: ReadonlyMap<string, string>
}

/** An event of a run, with its payload as JSON text. */
export interface EventRow {
  readonly seq: number
  readonly at: number
  readonly id: string
  readonly kind: string
  readonly source: string
  readonly payload: string
}

/** All that a batch does to one run. */
export interface RunChange {
  readonly id: string
  /** Absent for a new run, which has `create` instead. */
  readonly before: RunHead | undefined
  readonly create: NewRun | undefined
  after: RunHead
  /** Every `set`, merged. For the fields that `after` has too, `after` counts. */
  patch: RunPatch
  readonly events: Array<EventRow>
  readonly labels: Array<string>
  readonly logs: Array<LogChunk>
}

/** A record's new row, with its value as JSON text. */
export interface RecordRow {
  readonly version: string
  readonly value: string
  readonly dueAt: number | null
  readonly runId: string | null
  readonly updatedAt: number
}

/** All that a batch does to one record. With no `row` it is absent afterwards. */
export interface RecordChange extends RecordAddress {
  readonly existed: boolean
  readonly row: RecordRow | undefined
}

/** The net effect of the accepted units. The drops apply last. */
export interface Changes {
  readonly runs: ReadonlyArray<RunChange>
  readonly records: ReadonlyArray<RecordChange>
  readonly recorded: ReadonlyArray<Omit<RecordedEvent, "payload"> & { readonly payload: string }>
  readonly droppedLogs: ReadonlyArray<{ readonly id: string; readonly from: number; readonly to: number }>
  readonly droppedRuns: ReadonlyArray<string>
}

/** One string for a record's collection and key. Neither holds a NUL. */
export const recordId = (record: RecordAddress): string => `${record.collection}\0${record.key}`

/** Cuts a batch after each unit that drops something, so that each part can apply its drops last. */
export function splitAtDrops(units: ReadonlyArray<Unit>): Array<ReadonlyArray<Unit>> {
  const parts: Array<ReadonlyArray<Unit>> = []
  let start = 0
  units.forEach((unit, index) => {
    if (index < units.length - 1 && !unit.drop?.length && !unit.runs?.some((write) => write.dropLogs)) return
    parts.push(units.slice(start, index + 1))
    start = index + 1
  })
  return parts
}
