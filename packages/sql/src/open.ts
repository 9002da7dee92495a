import type { SqlClient } from "@effect/sql/SqlClient"
import { type DurationInput, describeError, InvalidInput, StoreUnavailable, toMillis } from "@stillrun/core"
import { realSleep, Store, type StoreService, Transactor } from "@stillrun/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { ClientTag, clientSession } from "./client-session.js"
import { type Commit, makeCommit } from "./commit.js"
import type { SqlDialect } from "./dialect.js"
import { FORMAT, migrate, readFormat, wrongFormat } from "./schema.js"
import type { Fault, Session } from "./session.js"
import { storeOn } from "./store.js"
import { makeTransactor, type StepSetup } from "./transactor.js"

/** What every SQL store takes. */
export interface SqlStoreOptions {
  /** The start of every table's name: lower-case letters, digits and `_`, at most 32. Default: `stillrun_`. */
  readonly prefix?: string | undefined
  /** Creates and migrates nothing, and refuses every write. Default: false. */
  readonly readonly?: boolean | undefined
  /** How long opening waits for a database that another process has locked. Default: 30 seconds. */
  readonly openTimeout?: DurationInput | undefined
}

/** How a driver opens its database. */
export interface Opening extends Omit<SqlStoreOptions, "prefix"> {
  /** Names the database in errors. It holds no password. */
  readonly where: string
  /** Runs once the format is known not to be a newer one, before anything is migrated. */
  readonly prepare?: Effect.Effect<unknown, Fault> | undefined
  /** In place of the migrations. It is given the format that was found, and gives the one that there is afterwards. */
  readonly bringUpToDate?: ((format: number) => Effect.Effect<number, Fault>) | undefined
  /** In place of locking, planning and writing with statements. */
  readonly commits?:
    | ((session: Session) => { readonly commit: StoreService["commit"]; readonly inStep: Commit })
    | undefined
  readonly step?: StepSetup | undefined
  /** What to tell a person about a fault. Default: the driver's message. */
  readonly explain?: ((fault: Fault) => string) | undefined
  readonly extend?: ((store: StoreService) => Partial<StoreService>) | undefined
}

/** The prefix of a store's tables, unless its options give another. */
export const DEFAULT_PREFIX = "stillrun_"

const unavailable = (message: string): StoreUnavailable => new StoreUnavailable({ message })

/** Throws `InvalidInput` unless the prefix can start a name that needs no quotes. */
export function checkPrefix(prefix: string): void {
  if (/^[a-z_][a-z0-9_]{0,31}$/.test(prefix)) return
  const rule = "1 to 32 lower-case letters, digits or underscores, and not start with a digit"
  throw new InvalidInput({ message: `The table prefix ${JSON.stringify(prefix)} must be ${rule}.` })
}

/** Checks and migrates the tables behind a session, and gives the services. */
export function openSqlStore(
  dialect: SqlDialect,
  session: Session,
  opening: Opening,
): Effect.Effect<Context.Context<Store | Transactor>, StoreUnavailable> {
  const { where, readonly, openTimeout = "30 seconds" } = opening
  const upToDate = Effect.gen(function* () {
    const format = yield* session.read(() => readFormat(dialect))
    if (format > FORMAT || readonly) return format
    if (opening.prepare) yield* opening.prepare
    if (opening.bringUpToDate) return yield* opening.bringUpToDate(format)
    return format === FORMAT ? format : yield* session.write((clock) => migrate(dialect, clock))
  })
  const patiently = (deadline: number, pause: number): Effect.Effect<number, Fault> =>
    Effect.catchAll(upToDate, (fault) => {
      const left = deadline - performance.now()
      if ((fault.kind !== "busy" && fault.kind !== "conflict") || left <= 0) return Effect.fail(fault)
      // The lock is another process's, so this waits in real time even under a test clock.
      const wait = realSleep(Math.min(left, pause * (0.5 + Math.random())))
      return Effect.zipRight(wait, patiently(deadline, Math.min(pause * 2, 50)))
    })

  return Effect.gen(function* () {
    if (!opening.bringUpToDate)
      yield* Effect.try({ try: () => checkPrefix(dialect.prefix), catch: (error) => unavailable(describeError(error)) })
    const patience = yield* Effect.try({
      try: () => toMillis("openTimeout", openTimeout),
      catch: (error) => unavailable(describeError(error)),
    })
    const format = yield* Effect.mapError(patiently(performance.now() + patience, 2), (fault) =>
      unavailable(`Cannot open ${where}: ${opening.explain?.(fault) ?? fault.message}`),
    )
    if (format === 0 || format > FORMAT) return yield* wrongFormat(where, format)
    const refuse = Effect.fail<Fault>({ kind: "failed", message: `${where} was opened read-only.`, cause: undefined })
    const usable = readonly
      ? { ...session, write: () => refuse, writeNow: undefined, autocommit: () => refuse, reserve: refuse }
      : session
    const own = opening.commits?.(usable)
    const commit = own?.inStep ?? makeCommit(dialect)
    const store = { ...storeOn(dialect, usable, commit), ...(own && { commit: own.commit }) }
    return Context.make(Store, { ...store, ...opening.extend?.(store) }).pipe(
      Context.add(Transactor, makeTransactor(dialect, usable, commit, opening.step)),
    )
  })
}

/**
 * A store in the database of the `SqlClient` that the layer is given. It creates or migrates its tables, and its
 * operations join a transaction of that client. Check a new dialect with `storeConformance`.
 */
export function makeSqlStore(
  dialect: SqlDialect,
  options: Omit<SqlStoreOptions, "prefix"> = {},
): Layer.Layer<Store | Transactor, StoreUnavailable, SqlClient> {
  return Layer.effectContext(
    Effect.flatMap(ClientTag, (client) =>
      openSqlStore(dialect, clientSession(dialect, client, { join: true }), {
        ...options,
        where: `the ${dialect.name} database`,
      }),
    ),
  )
}
