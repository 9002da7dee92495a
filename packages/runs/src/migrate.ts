// Moves a ledger through the Store port, so any store can be either end. Every write can be repeated.

import { type CommitUnknown, InvalidInput, isEvent, type RunEvent, type StoreUnavailable } from "@stillrun/core"
import { liveWorkers, nodeLabel, tagLabels, WORKERS } from "@stillrun/engine"
import type { LedgerService, LogChunk, RunRow, RunWrite, StoredRecord, Unit } from "@stillrun/ledger"
import { defineCollection } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

/** How far a move has come. */
export interface MigrationProgress {
  readonly runs: number
  readonly totalRuns: number
  /** What this call has written. */
  readonly events: number
  readonly records: number
}

type Move<A> = Effect.Effect<A, InvalidInput | StoreUnavailable | CommitUnknown>

/** The collection in which a ledger notes where it is being moved from. */
const ORIGIN = defineCollection("origin", Schema.Literal("moving", "moved"))
const PAGE = 500
const RUNS_AT_ONCE = 100

const write = (to: LedgerService, unit: Unit): Move<void> =>
  Effect.flatMap(to.commit(unit), (result) =>
    result.ok
      ? Effect.void
      : new InvalidInput({
          message: `The target refused a write (${result.message ?? result.reason}). Is something else writing to it?`,
        }),
  )

/** Oldest first, so that the target lists them in the same order. */
const allRunIds = (ledger: LedgerService): Move<Array<string>> =>
  Effect.gen(function* () {
    const ids: Array<string> = []
    let cursor: string | undefined
    do {
      const page = yield* ledger.read(ledger.store.queryRuns({ limit: 2000, cursor }))
      for (const { id } of page.runs) ids.push(id)
      cursor = page.cursor
    } while (cursor !== undefined)
    return ids.reverse()
  })

function eventsWrite(row: RunRow, events: ReadonlyArray<RunEvent>): RunWrite {
  const { id, createdAt: _created, updatedAt: _updated, finishedAt: _finished, lastSeq, ...fields } = row
  const first = events[0]?.seq ?? 0
  const labels = new Set(
    events.flatMap((event) => (isEvent(event, "step_started") ? [nodeLabel(event.payload.node)] : [])),
  )
  // Until its last event is there, a run is neither ended nor due. One that a dead worker held is due at once.
  const whole = { status: row.status, dueAt: row.worker === null ? row.dueAt : row.updatedAt }
  return {
    id,
    events,
    labels: [...(first === 0 ? tagLabels(row.tags) : []), ...labels],
    ...(first === 0
      ? { create: { ...fields, status: "queued", worker: null, dueAt: null } }
      : { expect: { lastSeq: first - 1 } }),
    ...(events.at(-1)?.seq === lastSeq && { set: whole }),
  }
}

const copyLog = (from: LedgerService, to: LedgerService, runId: string, offset = 0): Move<void> =>
  Effect.gen(function* () {
    const logs: ReadonlyArray<LogChunk> = yield* from.read(from.store.readLogs({ runId, from: offset, limit: PAGE }))
    if (logs.length > 0) yield* write(to, { runs: [{ id: runId, logs }] })
    if (logs.length === PAGE) yield* copyLog(from, to, runId, logs.at(-1)?.offset)
  })

/** Copies these runs as far as the target lacks them, and gives the number of events written. */
const copyRuns = (from: LedgerService, to: LedgerService, ids: ReadonlyArray<string>): Move<number> =>
  Effect.gen(function* () {
    const rowsIn = (ledger: LedgerService) => ledger.read(ledger.store.queryRuns({ ids, limit: ids.length }))
    const next = new Map((yield* rowsIn(to)).runs.map(({ id, lastSeq }) => [id, lastSeq + 1]))
    const rows = (yield* rowsIn(from)).runs.toReversed()
    let written = 0
    for (;;) {
      const unfinished = rows.filter(({ id, lastSeq }) => (next.get(id) ?? 0) <= lastSeq)
      if (unfinished.length === 0) break
      const pageOf = (row: RunRow) =>
        Effect.map(
          from.read(from.store.readStream({ runId: row.id, from: next.get(row.id), to: row.lastSeq + 1, limit: PAGE })),
          (events) => ({ row, events }),
        )
      const pages = yield* Effect.forEach(unfinished, pageOf, { concurrency: 4 })
      const broken = pages.find(({ row, events }) => events.at(-1)?.seq !== (next.get(row.id) ?? 0) + events.length - 1)
      if (broken)
        return yield* new InvalidInput({ message: `Run ${broken.row.id} lacks events. Run verify on the source.` })
      yield* write(to, { runs: pages.map(({ row, events }) => eventsWrite(row, events)) })
      for (const { row, events } of pages) {
        next.set(row.id, (next.get(row.id) ?? 0) + events.length)
        written += events.length
      }
    }
    for (const { id, logBytes } of rows) if (logBytes > 0) yield* copyLog(from, to, id)
    return written
  })

/** Gives `each` the records of a ledger that belong to its runs and not to its processes, a page at a time. */
const eachRecordPage = (
  ledger: LedgerService,
  each: (records: ReadonlyArray<StoredRecord>) => Move<unknown>,
  after?: StoredRecord,
): Move<void> =>
  Effect.flatMap(ledger.read(ledger.store.readRecords({ after, limit: PAGE })), (page) =>
    page.length === 0
      ? Effect.void
      : Effect.zipRight(
          each(page.filter(({ collection }) => collection !== WORKERS.name && collection !== ORIGIN.name)),
          eachRecordPage(ledger, each, page.at(-1)),
        ),
  )

const copyRecorded = (from: LedgerService, to: LedgerService, afterId?: string): Move<number> =>
  Effect.gen(function* () {
    const recorded = yield* from.read(from.store.queryEvents({ runId: null, afterId, limit: PAGE }))
    if (recorded.length === 0) return 0
    yield* write(to, { recorded })
    return recorded.length + (yield* copyRecorded(from, to, recorded.at(-1)?.id))
  })

const refuseWorkers = (ledger: LedgerService, end: string): Move<void> =>
  Effect.flatMap(ledger.read(liveWorkers(ledger)), ([worker]) =>
    worker
      ? new InvalidInput({
          message: `The ${end} has a live worker (pid ${worker.pid} on ${worker.host}). Stop all workers first.`,
        })
      : Effect.void,
  )

/**
 * Copies a whole ledger, unfinished runs included, into an empty one. No worker may be running on either. After a
 * crash, call it again. The source is not changed, so start no worker on it afterwards.
 */
export const migrateLedger = (
  from: LedgerService,
  to: LedgerService,
  onProgress?: (progress: MigrationProgress) => void,
): Move<MigrationProgress> =>
  Effect.gen(function* () {
    yield* Effect.zipRight(refuseWorkers(from, "source"), refuseWorkers(to, "target"))
    const ids = yield* allRunIds(from)
    const [oldest] = ids[0] === undefined ? [] : yield* from.read(from.store.readStream({ runId: ids[0], limit: 1 }))
    const origin = oldest?.id ?? "empty"
    const mark = (value: "moving" | "moved") => write(to, { records: [ORIGIN.put(origin, value)] })
    const marked = yield* to.read(ORIGIN.get(to.store, origin))
    if (marked?.value === "moved") return { runs: ids.length, totalRuns: ids.length, events: 0, records: 0 }
    if (!marked) {
      const records = yield* to.read(to.store.readRecords({ limit: PAGE }))
      const { runs } = yield* to.read(to.store.queryRuns({ limit: 1 }))
      if (runs.length > 0 || records.some(({ collection }) => collection !== WORKERS.name)) {
        return yield* new InvalidInput({
          message: "The target already holds another ledger. Give it an empty database.",
        })
      }
      yield* mark("moving")
    }

    const progress = { runs: 0, totalRuns: ids.length, events: 0, records: 0 }
    while (progress.runs < ids.length) {
      const some = ids.slice(progress.runs, progress.runs + RUNS_AT_ONCE)
      progress.events += yield* copyRuns(from, to, some)
      progress.runs += some.length
      onProgress?.({ ...progress })
    }
    // An interrupted move may have left records that the source has deleted since.
    yield* eachRecordPage(to, (stale) =>
      write(to, { records: stale.map(({ collection, key }) => ({ collection, key, delete: true })) }),
    )
    yield* eachRecordPage(from, (records) => {
      progress.records += records.length
      return write(to, { records: records.map(({ collection, key, ...put }) => ({ collection, key, put })) })
    })
    progress.events += yield* copyRecorded(from, to)
    yield* refuseWorkers(from, "source")
    yield* mark("moved")
    return progress
  })
