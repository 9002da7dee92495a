// The meaning of a commit, with no I/O: every store locks the rows that a batch names, plans, and writes the plan.
import { isEnded } from "@stillrun/core"
import {
  type Changes,
  type EventRow,
  type Locked,
  type RecordChange,
  type RunChange,
  type RunHead,
  recordId,
} from "./changes.js"
import type { RefusalReason, RunAck, RunPatch, RunWrite, Unit, UnitResult } from "./units.js"

interface Staged {
  readonly write: RunWrite
  readonly head: RunHead
  readonly events: Array<EventRow>
}

function unmet({ expect }: RunWrite, head: RunHead, at: number): RefusalReason | undefined {
  if (expect === undefined) return undefined
  if (expect.epoch !== undefined && expect.epoch !== head.epoch) return "epoch"
  if (expect.ended !== undefined && expect.ended !== isEnded(head.status)) return "ended"
  if (expect.lastSeq !== undefined && expect.lastSeq !== head.lastSeq) return "seq"
  if (expect.before !== undefined && at >= expect.before) return "late"
  return undefined
}

function newHead({ create, events }: RunWrite, now: number): RunHead | undefined {
  if (create === undefined) return undefined
  const { epoch, status, dueAt } = create
  const createdAt = events?.[0]?.at ?? now
  return { num: null, epoch, status, lastSeq: -1, createdAt, updatedAt: createdAt, dueAt, finishedAt: null }
}

function stage(write: RunWrite, head: RunHead, at: number, now: number): Staged {
  let { lastSeq, updatedAt } = head
  const events: Array<EventRow> = []
  for (const { id, kind, source, payload, at: given } of write.events ?? []) {
    updatedAt = given ?? at
    events.push({ seq: ++lastSeq, at: updatedAt, id, kind, source, payload: JSON.stringify(payload) })
  }
  const { set } = write
  const status = set?.status ?? head.status
  const due = set?.dueAt === undefined ? head.dueAt : set.dueAt
  return {
    write,
    events,
    head: {
      num: head.num,
      epoch: set?.epoch ?? head.epoch,
      status,
      lastSeq,
      createdAt: head.createdAt,
      updatedAt,
      dueAt: write.wake ? Math.min(due ?? now, now) : due,
      finishedAt: isEnded(status) ? (head.finishedAt ?? (events.length > 0 ? updatedAt : at)) : null,
    },
  }
}

class Planner {
  readonly runs = new Map<string, RunChange>()
  readonly records = new Map<string, RecordChange>()
  readonly recorded: Array<Changes["recorded"][number]> = []
  readonly droppedLogs: Array<Changes["droppedLogs"][number]> = []
  readonly droppedRuns: Array<string> = []

  constructor(private readonly locked: Locked) {}

  /** Nothing is kept until every condition has held and every value has been encoded. */
  add(unit: Unit): UnitResult {
    const { now } = this.locked
    const staged: Array<Staged> = []
    const acks: Array<RunAck | null> = []
    const heads = (unit.runs?.length ?? 0) > 1 ? new Map<string, RunHead>() : undefined
    for (const write of unit.runs ?? []) {
      const known = heads?.get(write.id) ?? this.runs.get(write.id)?.after ?? this.locked.runs.get(write.id)
      if (known && write.create) return { ok: false, reason: "exists", index: acks.length }
      const head = known ?? newHead(write, now)
      const at = Math.max(now, known?.updatedAt ?? now)
      const reason = head && unmet(write, head, at)
      if (head === undefined || reason !== undefined) {
        if (!write.optional) return { ok: false, reason: reason ?? "missing", index: acks.length }
        acks.push(null)
        continue
      }
      const next = stage(write, head, at, now)
      staged.push(next)
      heads?.set(write.id, next.head)
      acks.push({ lastSeq: next.head.lastSeq, at })
    }
    const records = unit.records && this.stageRecords(unit.records)
    if (typeof records === "number") return { ok: false, reason: "record", index: records }
    const recorded = unit.recorded?.map((event) => ({ ...event, payload: JSON.stringify(event.payload) }))

    for (const next of staged) this.keep(next)
    for (const [id, change] of records ?? []) this.records.set(id, change)
    for (const event of recorded ?? []) this.recorded.push(event)
    for (const id of unit.drop ?? []) this.droppedRuns.push(id)
    return { ok: true, runs: acks }
  }

  /** The changes, or the index of the write whose `expect` failed. */
  private stageRecords(writes: NonNullable<Unit["records"]>): Map<string, RecordChange> | number {
    const staged = new Map<string, RecordChange>()
    for (const [index, write] of writes.entries()) {
      const id = recordId(write)
      const stored = this.locked.versions.get(id)
      const changed = staged.get(id) ?? this.records.get(id)
      const version = (changed ? changed.row?.version : stored) ?? null
      if (write.expect !== undefined && write.expect !== version) return index
      const { collection, key, put } = write
      // A record that is only checked to be absent is listed too: there is no row whose lock would keep it so.
      if (!put && !write.delete && version !== null) continue
      const row = put && {
        version: put.version,
        value: JSON.stringify(put.value) ?? "null",
        dueAt: put.dueAt ?? null,
        runId: put.runId ?? null,
        updatedAt: put.updatedAt ?? this.locked.now,
      }
      staged.set(id, { collection, key, existed: stored !== undefined, row })
    }
    return staged
  }

  private keep({ write, head, events }: Staged): void {
    const { id } = write
    let change = this.runs.get(id)
    if (change === undefined) {
      const before = this.locked.runs.get(id)
      change = { id, before, create: write.create, after: head, patch: {}, events: [], labels: [], logs: [] }
      this.runs.set(id, change)
    }
    change.after = head
    for (const field in write.set) {
      const value = write.set[field as keyof RunPatch]
      if (value !== undefined) (change.patch as Record<string, unknown>)[field] = value
    }
    for (const event of events) change.events.push(event)
    for (const label of write.labels ?? []) change.labels.push(label)
    for (const chunk of write.logs ?? []) change.logs.push(chunk)
    if (write.dropLogs) this.droppedLogs.push({ id, ...write.dropLogs })
  }
}

/** What becomes of each unit, and the rows to write. `units` is one part from `splitAtDrops`. */
export function planCommit(
  units: ReadonlyArray<Unit>,
  locked: Locked,
): { readonly results: Array<UnitResult>; readonly changes: Changes } {
  const planner = new Planner(locked)
  const results = units.map((unit): UnitResult => {
    try {
      return planner.add(unit)
    } catch (error) {
      // JSON.stringify throws on a cycle, a BigInt, or text too long for one string.
      return { ok: false, reason: "value", index: 0, message: String(error) }
    }
  })
  const { runs, records, recorded, droppedLogs, droppedRuns } = planner
  return {
    results,
    changes: { runs: [...runs.values()], records: [...records.values()], recorded, droppedLogs, droppedRuns },
  }
}
