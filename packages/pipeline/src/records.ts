// What pipelines keep in the store, besides their runs, and how they read and write it.

import { type CommitUnknown, canonicalJson, type StoreUnavailable } from "@stillrun/core"
import { hashOf } from "@stillrun/flow"
import {
  type Collection,
  defineCollection,
  type LedgerService,
  objectWith,
  type RecordOf,
  type RecordQuery,
  type RecordWrite,
  realSleep,
  type Unit,
  type UnitResult,
} from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Pipeline } from "./definition.js"

export const INSTANCES: Collection<{ readonly owner?: string | undefined }> = defineCollection(
  "pipeline_instances",
  Schema.Struct({ owner: Schema.optional(Schema.String) }),
)
export const DEFINITIONS: Collection<Pipeline> = defineCollection("pipelines", objectWith<Pipeline>("name", "steps"))

/** The longest name of an instance, pipeline, tool or collection, so that two of them fit into a record's key. */
export const MAX_NAME = 200

/** A record's key. Names hold no control characters. With an empty last part, it is a prefix. */
export const keyOf = (...parts: ReadonlyArray<string>): string => parts.join("\x1f")

/** Stands for values of any length and content in a key. */
export const digestOf = (...values: ReadonlyArray<unknown>): string => hashOf(canonicalJson(values)).slice(0, 32)

export type StoreFault = StoreUnavailable | CommitUnknown

/** The ledger's records. */
export interface Records {
  read<Value>(
    collection: Collection<Value>,
    query?: RecordQuery,
  ): Effect.Effect<ReadonlyArray<RecordOf<Value>>, StoreUnavailable>
  commit(records: ReadonlyArray<RecordWrite>, recorded?: Unit["recorded"]): Effect.Effect<UnitResult, StoreFault>
}

/** For calls from outside, which give up after `storeTimeout`. */
export const recordsOf = (ledger: LedgerService): Records => ({
  read: (collection, query) => ledger.read(collection.read(ledger.store, query)),
  commit: (records, recorded) => ledger.commit({ records, ...(recorded && { recorded }) }),
})

/** For steps, which wait out a store fault, because it is no failure of theirs. Their writes are safe to repeat. */
export function patientRecordsOf(ledger: LedgerService): Records {
  const commit: Records["commit"] = (...writes) =>
    Effect.catchAll(recordsOf(ledger).commit(...writes), () => Effect.flatMap(realSleep(500), () => commit(...writes)))
  return { read: (collection, query) => ledger.persist(collection.read(ledger.store, query)), commit }
}
