import { ulid } from "@stillrun/core"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { RecordQuery } from "./queries.js"
import type { StoredRecord } from "./rows.js"
import type { StoreError, StoreService } from "./store.js"
import type { RecordWrite } from "./units.js"

/** A record of a collection, with the type of its value. */
export type RecordOf<Value> = Omit<StoredRecord, "value"> & { readonly value: Value }

/** A record, by its place. */
export type RecordRef = Pick<RecordWrite, "collection" | "key">

/** A write's condition, and what is stored beside the value. `version` is a new one unless it is given. */
export type PutOptions = Pick<RecordWrite, "expect"> & Partial<Omit<NonNullable<RecordWrite["put"]>, "value">>

type Reader = Pick<StoreService, "readRecords">

/** Records of one kind. Its writes go into a `Unit`, and its reads into `ledger.read` or `ledger.persist`. */
export class Collection<Value> {
  constructor(
    readonly name: string,
    readonly schema: Schema.Schema<Value>,
  ) {}

  at(key: string): RecordRef {
    return { collection: this.name, key }
  }

  put(key: string, value: Value, { expect, version = ulid(), ...rest }: PutOptions = {}): RecordWrite {
    return { collection: this.name, key, expect, put: { version, value, ...rest } }
  }

  delete(key: string, expect?: string | null): RecordWrite {
    return { collection: this.name, key, expect, delete: true }
  }

  /** Changes nothing, but holds only if the record has this version, or for null does not exist. */
  check(key: string, expect: string | null): RecordWrite {
    return { collection: this.name, key, expect }
  }

  read(
    store: Reader,
    query: Omit<RecordQuery, "collection"> = {},
  ): Effect.Effect<ReadonlyArray<RecordOf<Value>>, StoreError> {
    return store.readRecords({ ...query, collection: this.name }) as Effect.Effect<never, StoreError>
  }

  get(store: Reader, key: string): Effect.Effect<RecordOf<Value> | undefined, StoreError> {
    return Effect.map(this.read(store, { keys: [key] }), ([record]) => record)
  }
}

/** The schema of every collection that has been defined, by its name. Reads trust it, and the tests check it. */
export const COLLECTIONS: Map<string, Schema.Schema.AnyNoContext> = new Map()

export function defineCollection<Value>(name: string, schema: Schema.Schema<Value>): Collection<Value> {
  COLLECTIONS.set(name, schema)
  return new Collection(name, schema)
}

/** The schema of an object whose type is declared elsewhere, and which has at least these keys. */
export const objectWith = <Value>(...keys: ReadonlyArray<keyof Value & string>): Schema.Schema<Value> =>
  Schema.declare(
    (value): value is Value => typeof value === "object" && value !== null && keys.every((key) => key in value),
  )
