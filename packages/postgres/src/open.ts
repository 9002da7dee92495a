import { describeError, StoreUnavailable } from "@stillrun/core"
import { type Store, type StoreError, type StoreService, type Transactor, UseEffectClock } from "@stillrun/ledger"
import { checkPrefix, DEFAULT_PREFIX, type Fault, FORMAT, openSqlStore, type Program, readFormat } from "@stillrun/sql"
import type * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type pg from "pg"
import { explain } from "./address.js"
import { makeCommits } from "./commit.js"
import { postgresDialect, tablesIn } from "./dialect.js"
import { notifyTransport } from "./notify-transport.js"
import type { PostgresOptions } from "./options.js"
import { canCommit, checkSchema, schemaSql, survey } from "./schema.js"
import { type Connections, postgresSession } from "./session.js"
import { stepSetup } from "./step.js"

/** A database that has been connected to. */
export interface Connected extends Connections {
  readonly where: string
  readonly listen: pg.ClientConfig | undefined
  /** The `?schema=` of its URL. */
  readonly urlSchema: string | undefined
}

const failed = (message: string): Effect.Effect<never, Fault> =>
  Effect.fail({ kind: "failed", message, cause: undefined })

const CURE =
  "and migrate is false. Run `stillrun schema`, or give what `stillrun schema --sql` prints to your migration tool"

/** One query for the time answers all who asked before it was sent, so a flood of launches does not fill the pool. */
function sharedNow(now: StoreService["now"], joined: Effect.Effect<boolean>): StoreService["now"] {
  const turn = Effect.unsafeMakeSemaphore(1)
  let next: Deferred.Deferred<number, StoreError> | undefined
  const shared = Effect.fiberIdWith((id): StoreService["now"] => {
    if (next) return Deferred.await(next)
    const answer = Deferred.unsafeMake<number, StoreError>(id)
    next = answer
    const ask = Effect.suspend(() => {
      next = undefined
      return Effect.intoDeferred(now, answer)
    })
    return Effect.zipRight(Effect.forkDaemon(turn.withPermits(1)(ask)), Deferred.await(answer))
  })
  return Effect.flatMap(joined, (inHost) => (inHost ? now : shared))
}

/** Decides on the schema. Only the option moves away from a ledger that is in use. */
const locate = (connected: Connected, options: PostgresOptions, prefix: string) =>
  Effect.gen(function* () {
    const named = options.schema ?? connected.urlSchema
    const found = yield* postgresSession(postgresDialect(), connected).read(() => survey(prefix, named))
    const wanted = named ?? found.first
    const schema = options.schema ?? (found.isInNamed ? wanted : (found.onPath ?? wanted))
    if (schema === null) return yield* failed("no schema of its search_path exists. Give the option schema")
    if (schema !== wanted) {
      yield* Effect.logWarning(
        `The ledger is in schema "${schema}", and not in "${wanted}", which ${named ? "the URL names" : "comes first in the search_path"}. Set the option schema to "${schema}" to go on sharing it, or to "${wanted}" for a ledger of its own.`,
      )
    }
    return { ...found, tables: tablesIn(schema, prefix) }
  })

export function open(
  connected: Connected,
  options: PostgresOptions,
): Effect.Effect<Context.Context<Store | Transactor>, StoreUnavailable> {
  const { where, listen, watchdog } = connected
  const { prefix = DEFAULT_PREFIX, migrate = true } = options
  const unavailable = (reason: string) => new StoreUnavailable({ message: `Cannot open ${where}: ${reason}` })
  return Effect.gen(function* () {
    yield* Effect.try({
      try: () => {
        checkPrefix(prefix)
        checkSchema(options.schema ?? connected.urlSchema)
        if (typeof migrate !== "boolean") throw new Error(`migrate must be true or false, not a ${typeof migrate}.`)
      },
      catch: (error) => unavailable(describeError(error)),
    })
    const { tables, encoding, readCommitted } = yield* Effect.mapError(locate(connected, options, prefix), (fault) =>
      unavailable(explain(fault)),
    )
    const effectClock = yield* UseEffectClock
    const dialect = postgresDialect(tables.qualified, effectClock)
    const session = postgresSession(dialect, connected)
    function* upgrade(): Program<number> {
      yield [schemaSql(tables), []]
      return yield* readFormat(dialect)
    }
    const bringUpToDate = (format: number) =>
      Effect.gen(function* () {
        if (encoding !== "UTF8" && encoding !== "SQL_ASCII")
          return yield* failed(`its encoding is ${encoding}, and stillrun needs UTF8`)
        if (format === FORMAT && (yield* session.read(() => canCommit(tables)))) return format
        if (migrate) return yield* session.write(upgrade)
        const problem = format === 0 ? "has no ledger" : "has the ledger of another version of stillrun"
        return yield* failed(`schema "${tables.schema}" ${problem}, ${CURE}`)
      })
    const services = yield* openSqlStore(dialect, session, {
      ...options,
      where,
      explain,
      bringUpToDate,
      step: stepSetup(tables, watchdog),
      commits: (usable) => makeCommits(tables, usable, { effectClock, readCommitted }),
      extend: (store) => ({
        remote: true,
        now: sharedNow(store.now, session.inHostTransaction ?? Effect.succeed(false)),
        transport: listen && notifyTransport(tables, session, listen, watchdog),
      }),
    })
    watchdog.opening = false
    return services
  })
}
