// Which connection an operation takes: the host's transaction, the heartbeats' own, or one of the pool.
import type { SqlClient } from "@effect/sql/SqlClient"
import type { Connection } from "@effect/sql/SqlConnection"
import type { SqlError } from "@effect/sql/SqlError"
import { HostTransaction, Lane } from "@stillrun/ledger"
import { clientSession, type Fault, type Session, type SqlDialect, type Work } from "@stillrun/sql"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type pg from "pg"
import { hostRunner } from "./host-transaction.js"
import { runOnPool } from "./pools.js"
import type { Watchdog } from "./watchdog.js"

/** How a store reaches its database. */
export interface Connections {
  readonly client: SqlClient
  /** Whether operations join the transactions of `client`. */
  readonly join: boolean
  /** The pool behind `client`, if it is known. */
  readonly pool: pg.Pool | undefined
  /** One connection that no other work can be using. */
  readonly spare: pg.Pool | undefined
  readonly watchdog: Watchdog
}

/** The `pg` client of a reserved connection of `@effect/sql-pg`. */
export const driverOf = (connection: Connection): pg.PoolClient | undefined => (connection as { pg?: pg.PoolClient }).pg

/** The same connection, as its prototype, with the two methods that stillrun's own statements use watched. */
function watched(connection: Connection, watchdog: Watchdog): Connection {
  const client = driverOf(connection)
  const watch = (method: "executeValues" | "executeRaw") => (sql: string, params: ReadonlyArray<unknown>) =>
    Effect.suspend(() => {
      const answered = client && watchdog.watch(client, sql, params)
      return Effect.onExit(connection[method](sql, params), (exit) =>
        Effect.sync(() => answered?.(exit._tag === "Failure" && (Cause.squash(exit.cause) as SqlError).cause)),
      )
    })
  return Object.assign(Object.create(connection), {
    executeValues: watch("executeValues"),
    executeRaw: watch("executeRaw"),
  })
}

type Run = <A>(work: Work<A>) => Effect.Effect<A, Fault>

export function postgresSession(dialect: SqlDialect, { client, join, pool, spare, watchdog }: Connections): Session {
  const reserve = Effect.map(client.reserve, (connection) => watched(connection, watchdog))
  const base = clientSession(dialect, client, { join, reserve })
  const pooled = (writes: boolean): Run =>
    pool ? (work) => runOnPool(dialect, watchdog, pool, work, writes) : writes ? base.autocommit : base.read
  /** The spare connection may be one too many for the server, or lack a password or a role that only the host has. */
  const spared =
    (writes: boolean, otherwise: Run): Run =>
    (work) =>
      spare
        ? Effect.catchIf(
            runOnPool(dialect, watchdog, spare, work, writes),
            (fault) => fault.unsent === true || fault.kind === "failed",
            () => otherwise(work),
          )
        : otherwise(work)
  const inHost = hostRunner(spared(false, pooled(false)))

  const routed =
    (usual: Run, heartbeat: Run): Run =>
    (work) =>
      Effect.flatMap(HostTransaction, (host) =>
        host
          ? inHost(host.transaction, work)
          : Effect.flatMap(Lane, (lane) => {
              if (lane?.lease === undefined) return usual(work)
              watchdog.lease = Math.max(watchdog.lease ?? 0, lane.lease)
              return heartbeat(work)
            }),
      )
  return {
    ...base,
    read: routed(pooled(false), spared(false, pooled(false))),
    autocommit: routed(pooled(true), spared(true, pooled(true))),
    write: routed(base.write, base.write),
    inHostTransaction: Effect.flatMap(HostTransaction, (host) =>
      host ? Effect.succeed(true) : (base.inHostTransaction ?? Effect.succeed(false)),
    ),
  }
}
