// The same few things in each library that `within` takes.
import { sql as drizzleSql } from "drizzle-orm"
import { drizzle } from "drizzle-orm/node-postgres"
import { drizzle as drizzleOnPostgresJs } from "drizzle-orm/postgres-js"
import knex from "knex"
import { CamelCasePlugin, Kysely, sql as kyselySql, ParseJSONResultsPlugin, PostgresDialect } from "kysely"
import pg from "pg"
import postgres from "postgres"
import type { App } from "stillrun"
import { fromDrizzle, fromKnex, fromKysely, fromPostgresJs, fromPrisma } from "stillrun/postgres"

export interface Transaction {
  readonly handle: Parameters<App["within"]>[0]
  readonly run: (sql: string) => PromiseLike<unknown>
}

export interface Library {
  readonly transaction: (body: (transaction: Transaction) => Promise<unknown>) => PromiseLike<unknown>
  /** The library's handle on the whole database, which is no transaction. */
  readonly outside: Transaction["handle"]
  readonly close: () => PromiseLike<unknown>
}

const poolAt = (connectionString: string) => new pg.Pool({ connectionString })

/** A module whose `connect(url)` gives a Prisma client. `.ci/postgres` makes one, as Prisma is too large to depend on. */
export const PRISMA: string | undefined = process.env.STILLRUN_TEST_PRISMA

export const LIBRARIES: Record<string, (url: string) => Library | Promise<Library>> = {
  pg(url) {
    const pool = poolAt(url)
    async function transaction(body: (transaction: Transaction) => Promise<unknown>) {
      const client = await pool.connect()
      try {
        await client.query("BEGIN")
        await body({ handle: client, run: (sql) => client.query(sql) })
        await client.query("COMMIT")
      } catch (error) {
        await client.query("ROLLBACK")
        throw error
      } finally {
        client.release()
      }
    }
    return { transaction, outside: pool, close: () => pool.end() }
  },
  Drizzle(url) {
    const db = drizzle(poolAt(url))
    return {
      transaction: (body) =>
        db.transaction((tx) => body({ handle: fromDrizzle(tx), run: (sql) => tx.execute(drizzleSql.raw(sql)) })),
      outside: fromDrizzle(db),
      close: () => db.$client.end(),
    }
  },
  "Drizzle on postgres.js"(url) {
    const db = drizzleOnPostgresJs(postgres(url, { prepare: false }))
    return {
      transaction: (body) =>
        db.transaction((tx) => body({ handle: fromDrizzle(tx), run: (sql) => tx.execute(drizzleSql.raw(sql)) })),
      outside: fromDrizzle(db),
      close: () => db.$client.end(),
    }
  },
  Kysely(url) {
    const plugins = [new CamelCasePlugin(), new ParseJSONResultsPlugin()]
    const db = new Kysely({ dialect: new PostgresDialect({ pool: poolAt(url) }), plugins })
    return {
      transaction: (body) =>
        db
          .transaction()
          .execute((trx) => body({ handle: fromKysely(trx), run: (sql) => kyselySql.raw(sql).execute(trx) })),
      outside: fromKysely(db),
      close: () => db.destroy(),
    }
  },
  Knex(connection) {
    const db = knex({ client: "pg", connection })
    return {
      transaction: (body) => db.transaction((trx) => body({ handle: fromKnex(trx), run: (sql) => trx.raw(sql) })),
      outside: fromKnex(db),
      close: () => db.destroy(),
    }
  },
  "postgres.js"(url) {
    const db = postgres(url, { prepare: false, transform: postgres.camel })
    return {
      transaction: (body) => db.begin((tx) => body({ handle: fromPostgresJs(tx), run: (sql) => tx.unsafe(sql) })),
      outside: fromPostgresJs(db),
      close: () => db.end(),
    }
  },
  async Prisma(url) {
    type Tx = Parameters<typeof fromPrisma>[0] & { $executeRawUnsafe(sql: string): Promise<unknown> }
    const db = (await import(PRISMA as string)).connect(url)
    const patience = { timeout: 60_000, maxWait: 60_000 }
    return {
      transaction: (body) =>
        db.$transaction(
          (tx: Tx) => body({ handle: fromPrisma(tx), run: (sql) => tx.$executeRawUnsafe(sql) }),
          patience,
        ),
      outside: fromPrisma(db),
      close: () => db.$disconnect(),
    }
  },
}
