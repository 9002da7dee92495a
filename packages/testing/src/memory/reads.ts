import type { RunEvent } from "@stillrun/core"
import {
  type EventQuery,
  type FoundEvent,
  type LogChunk,
  type LogQuery,
  type RecordQuery,
  type RunPage,
  type RunQuery,
  recordId,
  type StoredRecord,
  type StreamQuery,
} from "@stillrun/ledger"
import { copy, type StoredRun, type Tables } from "./tables.js"

const NO_PLACE = { machine: "", project: "", projectLocal: false, checkout: "", branch: "", session: "", task: "" }

const byBytes = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b))

/** Whether `value` passes a filter that may not have been given. */
const is = <A>(filter: A | undefined, value: A): boolean => filter === undefined || filter === value

export function readStream(tables: Tables, { runId, from = 0, to = Infinity, limit }: StreamQuery): Array<RunEvent> {
  const start = Math.max(from, 0)
  const events = tables.runs.get(runId)?.events.slice(start, Math.max(start, Math.min(to, start + limit))) ?? []
  return events.map((event) => ({ ...event, runId, payload: JSON.parse(event.payload) }) as RunEvent)
}

export function queryEvents(tables: Tables, query: EventQuery): Array<FoundEvent> {
  const { runId, afterId, since = -Infinity } = query
  const ids = runId === undefined ? [...tables.runs.keys()] : runId === null ? [] : [runId]
  const ofRuns = ids.flatMap(
    (id) => tables.runs.get(id)?.events.map((event) => ({ ...event, ...NO_PLACE, runId: id })) ?? [],
  )
  return [...ofRuns, ...(typeof runId === "string" ? [] : tables.recorded.values())]
    .filter((event) =>
      (["id", "kind", "source", "project", "task", "session"] as const).every((key) => is(query[key], event[key])),
    )
    .filter((event) => event.at >= since && (afterId === undefined || byBytes(event.id, afterId) > 0))
    .sort((a, b) => byBytes(a.id, b.id))
    .slice(0, query.limit)
    .map((event) => ({ ...event, payload: JSON.parse(event.payload) }) as FoundEvent)
}

function matches({ row, labels }: StoredRun, query: RunQuery): boolean {
  const { prefix = "", since = -Infinity, finishedBefore } = query
  return (
    (["flow", "owner", "parent", "worker"] as const).every((key) => is(query[key], row[key])) &&
    (row.id.startsWith(prefix) || row.name.startsWith(prefix)) &&
    (query.status?.includes(row.status) ?? true) &&
    (query.labels?.every((label) => labels.has(label)) ?? true) &&
    row.updatedAt >= since &&
    (finishedBefore === undefined || (row.finishedAt !== null && row.finishedAt < finishedBefore)) &&
    (!query.due || query.worker === undefined || row.dueAt !== null)
  )
}

export function queryRuns(tables: Tables, query: RunQuery): RunPage {
  const end = query.cursor === undefined ? Infinity : Number(/^m(\d+)$/.exec(query.cursor)?.[1])
  const named = query.ids && [...new Set(query.ids)].flatMap((id) => tables.runs.get(id) ?? [])
  const found = (named ?? [...tables.runs.values()])
    .filter((run) => run.num < end && matches(run, query))
    .sort((a, b) => b.num - a.num)
  const page = found.slice(0, query.limit)
  const runs = page.map((run) => copy(run.row))
  const last = page.at(-1)
  return last && found.length > page.length ? { runs, cursor: `m${last.num}` } : { runs }
}

export function readRecords(tables: Tables, query: RecordQuery): Array<StoredRecord> {
  const { collection, keys, prefix = "", dueBy } = query
  type Place = Pick<StoredRecord, "collection" | "key"> & { readonly dueAt?: number | null }
  const order = (a: Place, b: Place): number =>
    (query.reverse ? -1 : 1) *
    ((dueBy === undefined ? 0 : Number(a.dueAt) - Number(b.dueAt)) || byBytes(recordId(a), recordId(b)))
  const after = query.after && (tables.records.get(recordId(query.after)) ?? query.after)
  const named = keys && collection !== undefined ? [...new Set(keys)] : undefined
  const candidates = named?.flatMap((key) => tables.records.get(recordId({ collection: collection ?? "", key })) ?? [])
  return (candidates ?? [...tables.records.values()])
    .filter((record) => is(collection, record.collection) && record.key.startsWith(prefix))
    .filter((record) => named || (keys?.includes(record.key) ?? true))
    .filter((record) => dueBy === undefined || (record.dueAt !== null && record.dueAt <= dueBy))
    .filter((record) => !after || order(record, after) > 0)
    .sort(order)
    .slice(0, query.limit)
    .map((record) => ({ ...record, value: JSON.parse(record.value) }))
}

export function readLogs(tables: Tables, { runId, from = 0, tag, reverse, limit }: LogQuery): Array<LogChunk> {
  const all = [...(tables.runs.get(runId)?.logs.values() ?? [])].sort((a, b) => a.offset - b.offset)
  const first = all.findLastIndex((chunk) => chunk.offset <= from)
  const chunks = all.slice(Math.max(first, 0)).filter((chunk) => is(tag, chunk.tag))
  return copy((reverse ? chunks.reverse() : chunks).slice(0, limit))
}
