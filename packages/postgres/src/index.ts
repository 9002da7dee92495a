import "@stillrun/core/prelude"

export { fromDrizzle, fromKnex, fromKysely, fromPostgresJs, fromPrisma, type PostgresTransaction } from "./adapters.js"
export type { PostgresOptions, PostgresStoreOptions } from "./options.js"
export { PostgresStore } from "./postgres-store.js"
