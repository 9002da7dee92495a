import "@stillrun/core/prelude"

export { type PostgresOptions, PostgresStore, type PostgresStoreOptions } from "./postgres-store.js"
