import "@stillrun/core/prelude"

export { fromDrizzle, fromKnex, fromKysely, fromPostgresJs, fromPrisma, type PostgresTransaction } from "./adapters.js"
export { type PostgresOptions, PostgresStore, type PostgresStoreOptions } from "./postgres-store.js"
