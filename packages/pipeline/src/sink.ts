// The sink's rules, and the sink that keeps collections in the store.

import { canonicalJson, decodeValue, encodeValue, isPlainObject, type Json, ulid } from "@stillrun/core"
import type { RecordWrite } from "@stillrun/ledger"
import { defineCollection, objectWith } from "@stillrun/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { perform } from "./attempt.js"
import type { Counts, PipelineSink } from "./definition.js"
import type { Place } from "./instances.js"
import { getPath } from "./paths.js"
import { digestOf, keyOf, type Records, type StoreFault } from "./records.js"
import { NO_COUNTS } from "./reports.js"

type Row = Record<string, unknown>

/** Records for one collection. After a crash the same batch comes again, with the same ids. */
export interface SinkBatch {
  readonly instance: string
  readonly owner: string | undefined
  readonly collection: string
  readonly mode: "update" | "skip"
  /** The same for every batch and attempt of one step. */
  readonly idempotencyKey: string
  /** A record's `id` is a digest of its key's value or, without a key, of the step and the record's index. */
  readonly records: ReadonlyArray<{ readonly id: string; readonly data: Row }>
}

/** What became of one record. `unchanged` is an update that changed nothing, and counts as `updated`. */
export type SinkOutcome = "added" | "updated" | "unchanged" | "skipped"

/** Stores records. */
export interface SinkService {
  /** Gives an outcome for each record, in order: as an array, a promise or an Effect. If it fails, so does the run. */
  readonly write: (
    batch: SinkBatch,
  ) =>
    | ReadonlyArray<SinkOutcome>
    | PromiseLike<ReadonlyArray<SinkOutcome>>
    | Effect.Effect<ReadonlyArray<SinkOutcome>, unknown>
}

/** Where sinks and `dedupeUpsert` write. Default: collections in the store, which `pipelines.collection` reads. */
export class Sink extends Context.Tag("stillrun/Sink")<Sink, SinkService>() {}

/** A member of a collection. The steps that added and last changed it let a repeated write count as the first did. */
interface Member {
  readonly order: string
  readonly addedBy: string
  readonly changedBy: string
  readonly data: Json
}

const COLLECTIONS = defineCollection(
  "pipeline_collections",
  objectWith<Member>("order", "addedBy", "changedBy", "data"),
)

const BATCH = 500
const OUTCOMES: ReadonlyArray<unknown> = ["added", "updated", "unchanged", "skipped"]

const prefixOf = (instance: string, collection: string) => keyOf(instance, collection, "")
const contentOf = (data: unknown) => canonicalJson(encodeValue({ ...(data as Row), audit: null }))

/** The sink of the store, for one step. Two sweeps at once settle each record by compare-and-set. */
function storeSink(records: Records): SinkService {
  const earlier = new Set<string>()
  const write = ({ instance, collection, mode, idempotencyKey: step, records: batch }: SinkBatch) =>
    Effect.gen(function* () {
      const prefix = prefixOf(instance, collection)
      for (;;) {
        const keys = [...new Set(batch.map(({ id }) => prefix + id))]
        const found = yield* records.read(COLLECTIONS, { keys })
        const versions = new Map(found.map(({ key, version }) => [key, version]))
        const members = new Map(found.map(({ key, value }) => [key, value]))
        const writes = new Map<string, RecordWrite>()
        const met = new Set<string>()
        const outcomes = batch.map(({ id, data }): SinkOutcome => {
          const key = prefix + id
          const known = members.get(key)
          const isFirst = !earlier.has(key) && !met.has(key)
          met.add(key)
          if (known && isFirst && known.addedBy === step) return "added"
          if (known && mode === "skip") return "skipped"
          const before = known && (decodeValue(known.data) as Row)
          const after = { ...before, ...data }
          const changedBy = known && contentOf(before) === contentOf(after) ? known.changedBy : step
          const member = { order: ulid(), addedBy: step, ...known, changedBy, data: encodeValue(after) as Json }
          members.set(key, member)
          writes.set(key, COLLECTIONS.put(key, member, { expect: versions.get(key) ?? null }))
          return !known ? "added" : changedBy === step ? "updated" : "unchanged"
        })
        const result = yield* records.commit([...writes.values()])
        if (!result.ok && result.reason === "record") continue
        if (!result.ok) return yield* Effect.fail(new Error(`The store refused the records: ${result.message}`))
        for (const key of met) earlier.add(key)
        return outcomes
      }
    })
  return { write }
}

/** One step's write to a collection. */
export interface SinkRequest extends PipelineSink, Place {
  readonly output: unknown
  readonly idempotencyKey: string
  /** For the records that have none. */
  readonly audit: ReadonlyArray<{ readonly step: string; readonly detail: string; readonly at: string }>
  /** Hears of each batch's new and changed records. */
  readonly changed?: ((data: Row, outcome: "added" | "updated") => void) | undefined
}

/** An array is many records, `null` is none, and anything else is one. */
export const recordsIn = (output: unknown): ReadonlyArray<unknown> =>
  Array.isArray(output) ? output : output === null || output === undefined ? [] : [output]

/** What a write came to. With `failure`, `errors` counts the records that may not have been stored. */
export interface Sunk {
  readonly counts: Counts
  readonly detail: string | undefined
  readonly failure?: unknown
}

/** Writes an output to the host's sink, or else to the store, a batch at a time. */
export const sinkOutput = (
  records: Records,
  host: SinkService | undefined,
  request: SinkRequest,
): Effect.Effect<Sunk> =>
  Effect.gen(function* () {
    const { instance, owner, collection, key, mode = "update", idempotencyKey, audit } = request
    const all = recordsIn(request.output)
    const usable = all.flatMap((record, index) => {
      if (!isPlainObject(record)) return []
      const value = key === undefined ? index : getPath(record, key)
      if (value === undefined || value === null || value === "") return []
      const id = key === undefined ? digestOf(null, idempotencyKey, index) : digestOf(key, encodeValue(value))
      return [{ id, data: Object.hasOwn(record, "audit") ? record : { ...record, audit } }]
    })
    const counts = { ...NO_COUNTS, seen: all.length, skipped: all.length - usable.length }
    const why = key === undefined ? "are not objects" : `are not objects or have no "${key}"`
    const detail = counts.skipped > 0 ? `${counts.skipped} of ${all.length} records ${why}.` : undefined
    const sink = host ?? storeSink(records)
    for (let start = 0; start < usable.length; start += BATCH) {
      const batch = usable.slice(start, start + BATCH)
      const written = yield* perform(() =>
        sink.write({ instance, owner, collection, mode, idempotencyKey, records: batch }),
      ).pipe(
        Effect.catchAllDefect(Effect.fail),
        Effect.filterOrFail(
          (given): given is Array<SinkOutcome> =>
            Array.isArray(given) && given.length === batch.length && given.every((one) => OUTCOMES.includes(one)),
          () => new Error(`A sink must give one of ${OUTCOMES.join(", ")} for each record.`),
        ),
        Effect.either,
      )
      if (written._tag === "Left") {
        return { counts: { ...counts, errors: usable.length - start }, detail, failure: written.left ?? "no reason" }
      }
      written.right.forEach((outcome, index) => {
        counts[outcome === "unchanged" ? "updated" : outcome]++
        if (outcome === "added" || outcome === "updated") request.changed?.(batch[index]?.data as Row, outcome)
      })
    }
    return { counts, detail }
  })

/** A collection of the store, in the order in which its records were added. */
export const readCollection = (
  records: Records,
  instance: string,
  name: string,
): Effect.Effect<Array<Row>, StoreFault> =>
  Effect.map(records.read(COLLECTIONS, { prefix: prefixOf(instance, name) }), (found) =>
    found
      .map(({ value }) => value)
      .sort((a, b) => (a.order < b.order ? -1 : 1))
      .map(({ data }) => decodeValue(data) as Row),
  )
