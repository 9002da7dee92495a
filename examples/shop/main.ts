// Sells the last lamp twice, on a PostgreSQL of its own.
import assert from "node:assert/strict"
import { drizzle } from "drizzle-orm/node-postgres"
import pg from "pg"
import { open } from "stillrun"
import { PostgresStore } from "stillrun/postgres"
import { fulfil, orders, products, shop } from "./shop.js"

const { postgresBin, startPostgres } = await import(
  new URL("../../test/support/postgres-server.mjs", import.meta.url).href
)
if (!postgresBin) {
  console.log("Skipped: this example needs PostgreSQL's server programs.")
  process.exit(process.env.CI === "true" ? 1 : 0)
}

const server = await startPostgres()
const pool = new pg.Pool({ connectionString: server.url }).on("error", () => {})
try {
  const db = drizzle(pool)
  await db.execute(`CREATE TABLE products (name text PRIMARY KEY, stock int NOT NULL);
    CREATE TABLE orders (id text PRIMARY KEY, product text NOT NULL REFERENCES products, status text NOT NULL)`)
  await db.insert(products).values({ name: "lamp", stock: 1 })

  await using app = await open({ store: PostgresStore.fromPool(pool, { schema: "stillrun" }), flows: [fulfil] })
  const { place, pay } = shop(db, app)
  const run = await place("order-1", "lamp")
  await assert.rejects(place("order-2", "lamp"), /sold out/)
  await pay("order-1")
  console.log(`The first order got its ${await run.result()}.`)

  assert.deepEqual(await db.select().from(orders), [{ id: "order-1", product: "lamp", status: "shipped" }])
  assert.equal((await app.list()).runs.length, 1)
  console.log("The second was rolled back after its launch, and left neither an order nor a run.")
} finally {
  await pool.end()
  await server.stop()
}
