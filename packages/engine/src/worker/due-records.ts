import type { Collection, LedgerService, RecordOf, StoreError } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { DueAt } from "./job.js"

/** What to do with the records of a collection when their `dueAt` has come. */
export interface DueRecords<Value, E, ReadError> {
  readonly collection: Collection<Value>
  /** How many are dealt with at once. */
  readonly limit: number
  /** `ledger.read` or `ledger.persist`. */
  readonly read: <A>(read: Effect.Effect<A, StoreError>) => Effect.Effect<A, ReadError>
  /** It must delete the record or move its `dueAt` on, expecting its version: any worker may get the same one. */
  readonly handle: (record: RecordOf<Value>) => Effect.Effect<unknown, E>
  /** Whether a record is due before its time. */
  readonly isEarly?: (record: RecordOf<Value>, now: number) => boolean
}

/** Deals with one page of what is due, and says when to look again. As a `Job`, it keeps a collection dealt with. */
export const handleDue = <Value, E, ReadError>(
  ledger: LedgerService,
  { collection, limit, read, handle, isEarly }: DueRecords<Value, E, ReadError>,
): Effect.Effect<DueAt, E | ReadError> =>
  Effect.gen(function* () {
    const records = yield* read(collection.read(ledger.store, { dueBy: Number.MAX_SAFE_INTEGER, limit }))
    const now = ledger.now()
    const due = records.filter((record) => (record.dueAt ?? 0) <= now || isEarly?.(record, now))
    yield* Effect.forEach(due, handle, { concurrency: "unbounded", discard: true })
    return new DueAt(due.length > 0 ? 0 : (records[0]?.dueAt ?? Number.POSITIVE_INFINITY))
  })
