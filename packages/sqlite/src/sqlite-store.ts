import { mkdir } from "node:fs/promises"
import { dirname } from "node:path"
import type { SqlClient } from "@effect/sql/SqlClient"
import type * as SqliteClient from "@effect/sql-sqlite-node/SqliteClient"
import { describeError, StoreUnavailable } from "@stillrun/core"
import type { Store, Transactor } from "@stillrun/ledger"
import {
  ClientTag,
  clientSession,
  openSqlStore,
  type Program,
  type Session,
  type SqlDialect,
  type SqlStoreOptions,
} from "@stillrun/sql"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { sqliteDialect } from "./dialect.js"
import { directSession } from "./direct-session.js"
import { type Connection, firstValue, loadDriver, SYNC_EVERY_COMMIT } from "./driver.js"
import { checkVersion, explain, openFile } from "./file.js"
import { guardedSession } from "./guarded-session.js"
import { PollingTransport } from "./polling.js"
import { filePresence } from "./presence.js"
import { scrubSteps } from "./scrub.js"
import { Pace } from "./thread/pace.js"
import { WriterThread } from "./thread/writer-thread.js"

/** Where and how a SQLite store opens. */
export interface SqliteStoreOptions extends SqlStoreOptions {
  /** The database file. It and its folders are created if they are missing. `:memory:` keeps nothing. */
  readonly filename: string
}

function* makeDurable(): Program<void> {
  yield ["PRAGMA journal_mode = WAL", []]
  for (const pragma of SYNC_EVERY_COMMIT) yield [pragma, []]
}

const TUNING = [
  // A sync takes half as long in a WAL that is being reused (145 µs) as in one that grows (275 µs), and a shorter WAL
  // is reused sooner. Its checkpoints also hold the event loop for less long.
  "PRAGMA wal_autocheckpoint = 500",
  // Gives back the space after one huge commit.
  `PRAGMA journal_size_limit = ${64 * 1024 * 1024}`,
]

function* tune(): Program<void> {
  yield* makeDurable()
  for (const pragma of TUNING) yield [pragma, []]
}

function startThread(db: Connection): WriterThread | undefined {
  const { library } = db
  // Their threads and their SQLite differ from Node's.
  if (!library || process.versions.bun || process.versions.deno) return undefined
  try {
    const filename = firstValue(db, "SELECT file FROM pragma_database_list WHERE name = 'main'") as string
    return filename ? new WriterThread({ library, filename, pragmas: [...SYNC_EVERY_COMMIT, ...TUNING] }) : undefined
  } catch {
    // Node's permission model may forbid threads.
    return undefined
  }
}

function* firstRow(sql: string): Program<ReadonlyArray<unknown>> {
  return (yield [sql, []])[0] ?? []
}

interface Connected {
  readonly dialect: SqlDialect
  readonly session: Session
  readonly transport: PollingTransport
  readonly prepare: () => Program<void>
  readonly where: string
  /** The driver's own connection, unless it is hidden in the host's client. */
  readonly native?: unknown
}

const open = ({ dialect, session, transport, prepare, where, native }: Connected, options: SqlStoreOptions) =>
  Effect.gen(function* () {
    // SQLite's own idea of the path has symbolic links resolved, so all processes agree on it.
    const [, , path] = yield* session
      .read(() => firstRow("PRAGMA database_list"))
      .pipe(Effect.mapError((fault) => new StoreUnavailable({ message: `Cannot open ${where}: ${explain(fault)}` })))
    const file = String(path ?? "")
    // With the host's client, stillrun may have no driver of its own. A dead worker is then known by its lease.
    const driver = yield* Effect.option(Effect.tryPromise(loadDriver))
    const guarded = guardedSession(session, file ? [file, `${file}-wal`] : [])
    const services = yield* openSqlStore(dialect, guarded.session, {
      ...options,
      where,
      explain,
      prepare: session.read(prepare),
      step: { lend: (connection) => ({ connection, client: native }) },
      extend: (store) => ({
        transport,
        scrub: scrubSteps(guarded.session),
        presence: file && driver._tag === "Some" ? filePresence(driver.value, file, store.holders) : undefined,
      }),
    })
    // After a change to WAL, only the next read creates its file.
    yield* Effect.ignore(session.read(() => firstRow("PRAGMA schema_version")))
    guarded.arm()
    return services
  })

const checkFilename = (filename: unknown): Effect.Effect<void, StoreUnavailable> =>
  typeof filename === "string" && filename.trim() !== ""
    ? Effect.void
    : new StoreUnavailable({ message: "A SQLite store needs a filename, such as ledger.db." })

function layer(options: SqliteStoreOptions): Layer.Layer<Store | Transactor, StoreUnavailable> {
  return Layer.scopedContext(
    Effect.gen(function* () {
      const { filename } = options
      yield* checkFilename(filename)
      const dialect = sqliteDialect(options.prefix)
      const db = yield* openFile(filename, options.readonly ?? false)
      const pace = new Pace(() => startThread(db))
      yield* Effect.addFinalizer(() => Effect.promise(() => pace.close()))
      const session = directSession(dialect, db, pace)
      const transport = new PollingTransport(session)
      return yield* open({ dialect, session, transport, prepare: tune, where: filename, native: db.native }, options)
    }),
  )
}

/** The host's connection, with its busy timeout off for as long as stillrun has it. */
const withoutWaiting = (client: SqlClient): SqlClient["reserve"] =>
  Effect.tap(client.reserve, (connection) => {
    const pragma = (sql: string) => Effect.suspend(() => connection.executeUnprepared(`PRAGMA ${sql}`, [], undefined))
    return Effect.acquireRelease(Effect.zipLeft(pragma("busy_timeout"), pragma("busy_timeout = 0")), ([before]) =>
      Effect.ignore(pragma(`busy_timeout = ${Number(before.timeout)}`)),
    )
  })

function fromClient(options: SqlStoreOptions = {}): Layer.Layer<Store | Transactor, StoreUnavailable, SqlClient> {
  return Layer.scopedContext(
    Effect.gen(function* () {
      const client = yield* ClientTag
      const where = "the host's SQLite database"
      const dialect: SqlDialect = {
        ...sqliteDialect(options.prefix),
        *announce() {
          transport.expectChange()
          yield* []
        },
      }
      const session = clientSession(dialect, client, { join: true, reserve: withoutWaiting(client) })
      const transport = new PollingTransport(session)
      const [version] = yield* session
        .read(() => firstRow("SELECT sqlite_version()"))
        .pipe(Effect.mapError((fault) => new StoreUnavailable({ message: `Cannot open ${where}: ${explain(fault)}` })))
      yield* checkVersion(String(version))
      return yield* open({ dialect, session, transport, prepare: makeDurable, where }, options)
    }),
  )
}

/** Named by a variable, so that bundlers leave it alone: a bundled better-sqlite3 cannot find its binary. */
const CLIENT_MODULE: string = "@effect/sql-sqlite-node/SqliteClient"

function withClient(
  options: SqliteStoreOptions,
): Layer.Layer<Store | Transactor | SqliteClient.SqliteClient | SqlClient, StoreUnavailable> {
  const { filename, readonly = false } = options
  const load = async () => {
    const { layer }: typeof SqliteClient = await import(/* webpackIgnore: true */ /* @vite-ignore */ CLIENT_MODULE)
    if (!readonly) await mkdir(dirname(filename), { recursive: true })
    return layer({ filename, readonly, disableWAL: true })
  }
  const client = Layer.catchAllCause(Layer.unwrapEffect(Effect.promise(load)), (cause) => {
    const message = `Cannot open ${filename} with @effect/sql-sqlite-node: ${describeError(Cause.squash(cause))}`
    return Layer.fail(new StoreUnavailable({ message }))
  })
  return Layer.unwrapEffect(Effect.as(checkFilename(filename), Layer.provideMerge(fromClient(options), client)))
}

/** A store in one SQLite file, which the processes of one machine can share. Every commit is synced. */
export const SqliteStore: {
  /** Opens the file on a connection of its own, and creates or migrates the tables. */
  readonly layer: typeof layer
  /**
   * Keeps the tables in the database of the host's `SqlClient`, whose connection it sets to WAL and
   * `synchronous = FULL`. A launch or signal inside that client's `withTransaction` commits or rolls back with it.
   */
  readonly fromClient: typeof fromClient
  /** `fromClient`, and with it the `SqliteClient` of `@effect/sql-sqlite-node` on that file, for the host's own tables. */
  readonly withClient: typeof withClient
} = { layer, fromClient, withClient }
