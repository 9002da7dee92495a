import * as Reactivity from "@effect/experimental/Reactivity"
import type { SqlClient } from "@effect/sql/SqlClient"
import * as PgClient from "@effect/sql-pg/PgClient"
import { StoreUnavailable } from "@stillrun/core"
import type { Store, Transactor } from "@stillrun/ledger"
import { ClientTag } from "@stillrun/sql"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import pg from "pg"
import { describeUrl, schemaOfUrl, withTls } from "./address.js"
import { open } from "./open.js"
import type { PostgresOptions, PostgresStoreOptions, Secret } from "./options.js"
import { dropIdle, ownPool } from "./pools.js"
import { Watchdog } from "./watchdog.js"

type StoreLayer<R = never> = Layer.Layer<Store | Transactor, StoreUnavailable, R>

const reveal = (secret: Secret | undefined): string | undefined =>
  Redacted.isRedacted(secret) ? Redacted.value(secret) : secret

const CONNECTION: pg.ClientConfig = {
  fallback_application_name: "stillrun",
  connectionTimeoutMillis: 10_000,
  keepAlive: true,
  keepAliveInitialDelayMillis: 10_000,
}

/** A client reads the URL and its certificate files when it is made. A pool would throw later, uncaught. */
const checked = (where: string, config: () => pg.PoolConfig) =>
  Effect.try({
    try: () => {
      const made = config()
      new pg.Client(made)
      return made
    },
    catch: (error) => new StoreUnavailable({ message: `Cannot open ${where}: ${(error as Error).message}` }),
  })

/** A pool of one connection, made and set up as those of `pool` are. */
function spareOf(config: pg.PoolConfig, pool: pg.Pool | undefined): pg.Pool {
  const Pool = (pool?.constructor ?? pg.Pool) as typeof pg.Pool
  const spare = new Pool({ ...config, max: 1, min: 0, idleTimeoutMillis: 60_000, connectionTimeoutMillis: 5000 })
  for (const setUp of pool?.listeners("connect") ?? []) spare.on("connect", setUp as () => void)
  return spare
}

interface Source {
  readonly client: SqlClient
  readonly where: string
  /** How to make a further connection, if that is known. */
  readonly config: pg.PoolConfig | undefined
  readonly pool?: pg.Pool
}

const connect = ({ client, where, config, pool }: Source, options: PostgresOptions) =>
  Effect.gen(function* () {
    const listenUrl = reveal(options.listenUrl)?.trim()
    if (listenUrl !== undefined) yield* describeUrl(listenUrl)
    const listen = listenUrl
      ? yield* checked(where, () => ({ ...CONNECTION, ...withTls(listenUrl, config?.ssl) }))
      : config
    const spare = config && (yield* ownPool(spareOf(config, pool)))
    const watchdog = new Watchdog(config)
    for (const each of [pool, spare]) if (each) watchdog.onAlarm(() => dropIdle(each))
    const urlSchema = schemaOfUrl(config?.connectionString)
    return yield* open({ client, join: !pool, where, listen, pool, spare, watchdog, urlSchema }, options)
  })

const openPool = (pool: pg.Pool, where: string, options: PostgresOptions) =>
  PgClient.fromPool({ acquire: Effect.succeed(pool) }).pipe(
    Effect.orDie,
    Effect.provide(Reactivity.layer),
    // A pool hides its password from being copied.
    Effect.flatMap((client) =>
      connect({ client, where, pool, config: { ...pool.options, password: pool.options.password } }, options),
    ),
  )

function layer(options: PostgresStoreOptions): StoreLayer {
  return Layer.scopedContext(
    Effect.gen(function* () {
      const url = reveal(options.url)?.trim()
      const where = yield* describeUrl(url)
      const config = yield* checked(where, () => ({
        ...CONNECTION,
        ...withTls(url, options.ssl),
        max: options.maxConnections,
      }))
      return yield* openPool(yield* ownPool(new pg.Pool(config)), where, options)
    }),
  )
}

const HOSTS = "the host's PostgreSQL database"

function fromClient(options: PostgresOptions = {}): StoreLayer<SqlClient> {
  return Layer.scopedContext(
    Effect.flatMap(ClientTag, (client) => {
      const { config: given } = client as { readonly config?: PgClient.PgClientConfig }
      const config = given && {
        ...CONNECTION,
        connectionString: reveal(given.url),
        host: given.host,
        port: given.port,
        database: given.database,
        user: given.username,
        password: reveal(given.password),
        ssl: given.ssl,
        stream: given.stream,
      }
      return connect({ client, where: HOSTS, config }, options)
    }),
  )
}

function fromPool(pool: pg.Pool, options: PostgresOptions = {}): StoreLayer {
  return Layer.scopedContext(openPool(pool, HOSTS, options))
}

/** A store in PostgreSQL, which workers on many machines can share. It tells the time by the server's clock. */
export const PostgresStore: {
  /** Connects with a pool of its own, and creates or migrates the tables. */
  readonly layer: typeof layer
  /**
   * Keeps the tables in the database of the host's `SqlClient`. A launch or signal inside that client's
   * `withTransaction` commits or rolls back with it.
   */
  readonly fromClient: typeof fromClient
  /** Keeps the tables in the database of the host's `pg` pool, and borrows its connections. It never ends the pool. */
  readonly fromPool: typeof fromPool
} = { layer, fromClient, fromPool }
