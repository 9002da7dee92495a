import type { SqlStoreOptions } from "@stillrun/sql"
import type * as Redacted from "effect/Redacted"
import type pg from "pg"

export type Secret = string | Redacted.Redacted

/** What every PostgreSQL store takes. */
export interface PostgresOptions extends SqlStoreOptions {
  /** Where to `LISTEN` for hints, if the store's own connections go through a pooler in transaction mode. */
  readonly listenUrl?: Secret | undefined
  /** The schema of the tables, created if it is missing. Default: the URL's `schema`, else by the `search_path`. */
  readonly schema?: string | undefined
  /** With `false`, opening runs no DDL, and refuses a ledger that is missing or outdated. Default: true. */
  readonly migrate?: boolean | undefined
}

/** Where and how a PostgreSQL store connects. */
export interface PostgresStoreOptions extends PostgresOptions {
  /** A `postgres://` URL. The database must exist. */
  readonly url: Secret
  /** The size of the pool. Hints and a worker's heartbeats each take one more connection. Default: 10. */
  readonly maxConnections?: number | undefined
  /** TLS settings, as `pg` takes them. They add to what the URL says. */
  readonly ssl?: pg.ClientConfig["ssl"]
}
