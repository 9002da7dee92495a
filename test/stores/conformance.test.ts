import * as PgClient from "@effect/sql-pg/PgClient"
import * as SqliteClient from "@effect/sql-sqlite-node/SqliteClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { Transport, type TransportService } from "stillrun/broker"
import { Store } from "stillrun/ledger"
import { PostgresStore } from "stillrun/postgres"
import { makeSqlStore } from "stillrun/sql"
import { SqliteStore, sqliteDialect } from "stillrun/sqlite"
import { MemoryStore, storeConformance, transportConformance } from "stillrun/testing"
import { describe, test } from "vitest"
import { releasedStore } from "../fixtures/released-store.js"
import { freshDatabase, hasPostgres } from "../support/postgres.js"
import { tempPath } from "./support.js"

let database: Promise<string> | undefined
let prefixes = 0
const emptyTables = async () => {
  database ??= freshDatabase()
  return { url: await database, prefix: `t${prefixes++}_` }
}

const sqlite = () => SqliteStore.layer({ filename: tempPath() })
const postgres = async () => PostgresStore.layer(await emptyTables())
const hostsSqlite = () =>
  SqliteClient.layer({ filename: tempPath(), transformResultNames: (name) => name.toUpperCase() })

const stores = {
  memory: () => MemoryStore.layer,
  "a host's own, of the released port": releasedStore,
  sqlite,
  "sqlite, on the host's client": () => Layer.provide(SqliteStore.fromClient(), hostsSqlite()),
  "a dialect given to makeSqlStore": () => Layer.provide(makeSqlStore(sqliteDialect("own_")), hostsSqlite()),
  postgres,
  "postgres, on the host's client": async () => {
    const { url, prefix } = await emptyTables()
    return Layer.provide(PostgresStore.fromClient({ prefix }), PgClient.layer({ url: Redacted.make(url) }))
  },
}

for (const [title, store] of Object.entries(stores)) {
  describe.skipIf(title.startsWith("postgres") && !hasPostgres)(`store: ${title}`, () => {
    for (const { name, run } of storeConformance(store)) test(name, run)
  })
}

/** A store's own transport, used as the ledger uses it: after a commit. */
const afterCommit = Layer.effect(
  Transport,
  Effect.map(Store, (store): TransportService => {
    const transport = store.transport as TransportService
    const commit = () =>
      store.commit([{ records: [{ collection: "c", key: "k", put: { version: crypto.randomUUID(), value: 1 } }] }])
    return {
      subscribe: transport.subscribe,
      publish: (hints) => Effect.zipRight(Effect.orDie(commit()), transport.publish(hints)),
    }
  }),
)

for (const [title, store] of Object.entries({ memory: MemoryStore.shared, sqlite, postgres })) {
  describe.skipIf(title === "postgres" && !hasPostgres)(`transport: ${title}`, () => {
    for (const { name, run } of transportConformance(async () => Layer.provide(afterCommit, await store())))
      test(name, run)
  })
}
