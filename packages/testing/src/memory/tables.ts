import type { RunEvent } from "@stillrun/core"
import {
  type Changes,
  type Claim,
  type ClaimRequest,
  type LogChunk,
  planCommit,
  type RecordedEvent,
  type RunChange,
  type RunHead,
  type RunRow,
  recordId,
  type StoredRecord,
  splitAtDrops,
  type Unit,
  type UnitResult,
} from "@stillrun/ledger"

/** Values are kept as JSON text, so that no reader or writer shares an object with the store. */
type Encoded<A, Key extends keyof A> = Omit<A, Key> & Record<Key, string>

/** A run, with all that is dropped with it. */
export interface StoredRun {
  readonly num: number
  row: RunRow
  readonly events: Array<Encoded<Omit<RunEvent, "runId" | "source"> & { readonly source: string }, "payload">>
  readonly labels: Set<string>
  readonly logs: Map<number, LogChunk>
}

/** A copy that has been through JSON, as it would in a database. */
export const copy = <A>(value: A): A => JSON.parse(JSON.stringify(value))

/** The data of a memory store, and its writes. */
export class Tables {
  /** In the order of creation. */
  readonly runs = new Map<string, StoredRun>()
  readonly records = new Map<string, Encoded<StoredRecord, "value">>()
  readonly recorded = new Map<string, Encoded<RecordedEvent, "payload">>()
  /** The unheld runs that have a due time. */
  private readonly claimable = new Set<StoredRun>()
  private created = 0

  commit(units: ReadonlyArray<Unit>, now: number): Array<UnitResult> {
    return splitAtDrops(units).flatMap((part) => {
      const runs = new Map<string, RunHead>()
      for (const { id } of part.flatMap((unit) => unit.runs ?? [])) {
        const run = this.runs.get(id)
        if (run) runs.set(id, { ...run.row, num: run.num })
      }
      const versions = new Map<string, string>()
      for (const id of part.flatMap((unit) => unit.records ?? []).map(recordId)) {
        const record = this.records.get(id)
        if (record) versions.set(id, record.version)
      }
      const { results, changes } = planCommit(part, { now, runs, versions })
      this.apply(changes)
      return results
    })
  }

  claim({ worker, flows, limit, accept }: ClaimRequest, now: number): Claim {
    const due: Array<StoredRun> = []
    let nextDueAt: number | null = null
    for (const run of this.claimable) {
      const { id, flow, version, dueAt } = run.row
      if (dueAt === null || !flows.some((known) => known.name === flow && known.version === version)) continue
      if (dueAt > now) nextDueAt = Math.min(nextDueAt ?? dueAt, dueAt)
      else if (!accept || accept(id, now - dueAt)) due.push(run)
    }
    due.sort((a, b) => b.row.priority - a.row.priority || Number(a.row.dueAt) - Number(b.row.dueAt) || a.num - b.num)
    const runs = due.slice(0, Math.max(limit, 0)).map((run) => {
      run.row = { ...run.row, worker, epoch: run.row.epoch + 1, dueAt: null }
      this.claimable.delete(run)
      return copy(run.row)
    })
    return { runs, now, nextDueAt }
  }

  private apply(changes: Changes): void {
    for (const change of changes.runs) this.write(change)
    for (const { collection, key, row } of changes.records) {
      if (row) this.records.set(recordId({ collection, key }), { collection, key, ...row })
      else this.records.delete(recordId({ collection, key }))
    }
    for (const event of changes.recorded) if (!this.recorded.has(event.id)) this.recorded.set(event.id, event)
    for (const { id, from, to } of changes.droppedLogs) {
      const logs = this.runs.get(id)?.logs
      for (const offset of logs?.keys() ?? []) if (from <= offset && offset < to) logs?.delete(offset)
    }
    if (changes.droppedRuns.length > 0) this.drop(new Set(changes.droppedRuns))
  }

  private write({ id, create, patch, after, events, labels, logs }: RunChange): void {
    const known = this.runs.get(id)
    const { epoch, status, lastSeq, createdAt, updatedAt, dueAt, finishedAt } = after
    const head = { epoch, status, lastSeq, createdAt, updatedAt, dueAt, finishedAt }
    const row = { id, ...(known?.row ?? copy(create)), ...copy(patch), ...head } as RunRow
    const run: StoredRun = known ?? { num: ++this.created, row, events: [], labels: new Set(), logs: new Map() }
    run.row = row
    this.runs.set(id, run)
    if (row.worker === null && dueAt !== null) this.claimable.add(run)
    else this.claimable.delete(run)
    for (const event of events) run.events.push(event)
    for (const label of labels) run.labels.add(label)
    for (const chunk of logs) if (!run.logs.has(chunk.offset)) run.logs.set(chunk.offset, { ...chunk })
  }

  private drop(ids: ReadonlySet<string>): void {
    for (const id of ids) {
      const run = this.runs.get(id)
      if (run) this.claimable.delete(run)
      this.runs.delete(id)
    }
    for (const [id, { runId }] of this.records) if (runId !== null && ids.has(runId)) this.records.delete(id)
  }
}
