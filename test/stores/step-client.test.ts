// What the body of a `transaction` step may do with its connection.
import { SqlClient } from "@effect/sql/SqlClient"
import { eq } from "drizzle-orm"
import { drizzle as drizzleOnSqlite } from "drizzle-orm/better-sqlite3"
import { drizzle } from "drizzle-orm/node-postgres"
import { integer, pgTable } from "drizzle-orm/pg-core"
import * as sqliteCore from "drizzle-orm/sqlite-core"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import knex from "knex"
import { Kysely, PostgresDialect } from "kysely"
import type pg from "pg"
import { defineFlow, type FlowContext, type OpenOptions, Runs, transaction } from "stillrun"
import { PostgresStore } from "stillrun/postgres"
import { SqliteStore } from "stillrun/sqlite"
import { beforeAll, describe, expect, test } from "vitest"
import { freshFile, openApp } from "../support/apps.js"
import { freshDatabase, hasPostgres, query } from "../support/postgres.js"
import { tempPath } from "./support.js"

type Body = Parameters<FlowContext["transaction"]>[1]

async function resultOf(store: OpenOptions["store"], body: Body): Promise<unknown> {
  const flow = defineFlow({ name: "flow", run: (ctx) => ctx.transaction("save", body) })
  const app = await openApp({ store, flows: [flow] })
  return (await app.launch(flow)).result({ timeout: "30 seconds" }).finally(app.close)
}

describe.skipIf(!hasPostgres)("on PostgreSQL", () => {
  let url: string
  let role: string
  const users = pgTable("users", { id: integer() })
  const posts = pgTable("posts", { id: integer(), author: integer() })
  const notes = async (n: number) => (await query(url, "SELECT FROM tenant.notes WHERE n = $1", [n])).length
  beforeAll(async () => {
    url = await freshDatabase()
    role = `${new URL(url).pathname.slice(1)}_tenant`
    await query(
      url,
      `CREATE TABLE users AS SELECT 1 AS id; CREATE TABLE posts AS SELECT generate_series(7, 8) AS id, 1 AS author;
      CREATE ROLE ${role}; CREATE SCHEMA tenant AUTHORIZATION ${role};
      CREATE TABLE tenant.notes (n int); ALTER TABLE tenant.notes OWNER TO ${role}`,
    )
  })

  test("a join and a row count through sql.client are right", async () => {
    const found = await resultOf(url, async (sql) => {
      const pool = { connect: async () => sql.client, end: async () => {} }
      const kysely = new Kysely<{ posts: { author: number } }>({ dialect: new PostgresDialect({ pool }) })
      return {
        join: await drizzle(sql.client)
          .select()
          .from(users)
          .innerJoin(posts, eq(posts.author, users.id))
          .orderBy(posts.id),
        kysely: (await kysely.updateTable("posts").set({ author: 1 }).executeTakeFirst()).numUpdatedRows,
        knex: await knex({ client: "pg" })("posts").connection(sql.client).update({ author: 1 }),
      }
    })
    const join = [7, 8].map((id) => ({ users: { id: 1 }, posts: { id, author: 1 } }))
    expect(found).toEqual({ join, kysely: 2n, knex: 2 })
  })

  test("sql.client rolls back with the step, and stops working after it", async () => {
    let client: pg.ClientBase | undefined
    const failing = resultOf(url, async (sql) => {
      client = sql.client as pg.ClientBase
      await client.query("INSERT INTO tenant.notes VALUES (1)")
      throw new Error("declined")
    })
    await expect(failing).rejects.toThrow("declined")
    expect(await notes(1)).toBe(0)
    expect(() => client?.query("SELECT 1")).toThrow("had ended")
  })

  test("a connection that is lost under sql.client reruns the step", async () => {
    let bodies = 0
    await resultOf(url, async (sql) => {
      const db = drizzle(sql.client)
      await db.execute("INSERT INTO tenant.notes VALUES (2)")
      if (++bodies === 1) await db.execute("SELECT pg_terminate_backend(pg_backend_pid())")
    })
    expect([bodies, await notes(2)]).toEqual([2, 1])
  })

  test("an Effect flow has sql.client too", async () => {
    const count = (client: pg.ClientBase) =>
      client.query("UPDATE posts SET author = 1").then(({ rowCount }) => rowCount)
    const flow = defineFlow({
      name: "flow",
      workflow: () => transaction("save", (sql) => Effect.promise(() => count(sql.client))),
    })
    expect(await (await (await openApp({ store: url, flows: [flow] })).launch(flow)).result()).toBe(2)
  })

  test.each([undefined, "own"])("a body may set its role and search_path, with the schema %s", async (schema) => {
    const n = schema ? 3 : 4
    await resultOf(PostgresStore.layer({ url, schema }), async (sql) => {
      await sql`SELECT set_config('role', ${role}, true), set_config('search_path', 'tenant', true)`
      await sql`INSERT INTO notes VALUES (${n})`
    })
    expect(await notes(n)).toBe(1)
  })

  test.each([
    ["SET TRANSACTION READ ONLY", "read-only"],
    ["SET TRANSACTION READ ONLY; DELETE FROM users", "read-only"],
    ["COMMIT", "ended its own transaction"],
    ["ROLLBACK; BEGIN", "ended its own transaction"],
    ["ALTER TABLE stillrun_labels RENAME TO gone; ALTER TABLE stillrun_events RENAME TO lost", "does not exist"],
  ])("%s fails the step, once and with the reason", async (statement, reason) => {
    let bodies = 0
    const failing = resultOf(url, async (sql) => {
      bodies++
      await (sql.client as pg.ClientBase).query(statement)
    })
    await expect(failing).rejects.toThrow(reason)
    expect(bodies).toBe(1)
  })
})

describe("on SQLite", () => {
  test("sql.client is the driver's database", async () => {
    const users = sqliteCore.sqliteTable("users", { id: sqliteCore.integer() })
    const changes = await resultOf(await freshFile(), async (sql) => {
      await sql`CREATE TABLE users (id INTEGER)`
      return drizzleOnSqlite(sql.client)
        .insert(users)
        .values([{ id: 1 }, { id: 2 }])
        .run().changes
    })
    expect(changes).toBe(2)
  })

  test("withClient gives the host a client whose transactions a launch joins", async () => {
    const flow = defineFlow({
      name: "flow",
      run: (ctx) => ctx.transaction("read", (sql) => sql`SELECT id FROM orders`),
    })
    const app = await openApp({ store: SqliteStore.withClient({ filename: tempPath("new/app.db") }), flows: [flow] })
    const orders = Effect.gen(function* () {
      const [sql, runs] = [yield* SqlClient, yield* Runs]
      const order = (id: string) =>
        Effect.all([sql`INSERT INTO orders VALUES (${id})`, runs.launch(flow, undefined, { id })])
      yield* sql`CREATE TABLE orders (id TEXT)`
      yield* Effect.flip(sql.withTransaction(Effect.zipRight(order("lost"), Effect.fail("no"))))
      yield* sql.withTransaction(order("kept"))
    })
    await Runtime.runPromise(app.runtime as Runtime.Runtime<Runs | SqlClient>, orders)
    expect(await app.result("kept")).toEqual([{ id: "kept" }])
    expect((await app.list()).runs).toHaveLength(1)
    const hidden = resultOf(SqliteStore.withClient({ filename: tempPath() }), (sql) => sql.client)
    await expect(hidden).rejects.toThrow("cannot give sql.client")
    await expect(openApp({ store: SqliteStore.withClient({ filename: tempPath("") }) })).rejects.toThrow("Cannot open")
  })
})
