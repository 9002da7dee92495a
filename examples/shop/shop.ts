// A small shop. An order and the run that ships it commit together, so neither can exist without the other.
import { and, eq, gte, sql } from "drizzle-orm"
import { drizzle, type NodePgDatabase } from "drizzle-orm/node-postgres"
import { integer, pgTable, text } from "drizzle-orm/pg-core"
import { type App, defineFlow } from "stillrun"
import { fromDrizzle } from "stillrun/postgres"

export const products = pgTable("products", { name: text().primaryKey(), stock: integer().notNull() })
export const orders = pgTable("orders", {
  id: text().primaryKey(),
  product: text().notNull(),
  status: text({ enum: ["placed", "paid", "shipped", "expired"] }).notNull(),
})

export const fulfil = defineFlow({
  name: "fulfil",
  async run(ctx, order: { id: string; product: string }) {
    const thisOrder = eq(orders.id, order.id)
    const news = await ctx.awaitSignal(["paid"], { id: "payment", timeout: "1 day" })
    if (news === "timeout") {
      await ctx.transaction("expire", async ({ client }) => {
        const db = drizzle(client)
        await db.update(orders).set({ status: "expired" }).where(thisOrder)
        await db
          .update(products)
          .set({ stock: sql`${products.stock} + 1` })
          .where(eq(products.name, order.product))
      })
      return "expired"
    }
    const parcel = await ctx.activity("book the courier", () => `parcel for ${order.id}`)
    await ctx.transaction("mark as shipped", async ({ client }) => {
      await drizzle(client).update(orders).set({ status: "shipped" }).where(thisOrder)
    })
    return parcel
  },
})

export const shop = (db: NodePgDatabase, app: App) => ({
  place: (id: string, product: string) =>
    db.transaction(async (tx) => {
      await tx.insert(orders).values({ id, product, status: "placed" })
      const run = await app.within(fromDrizzle(tx)).launch(fulfil, { id, product }, { id })
      const { rowCount } = await tx
        .update(products)
        .set({ stock: sql`${products.stock} - 1` })
        .where(and(eq(products.name, product), gte(products.stock, 1)))
      if (rowCount === 0) throw new Error(`The ${product} is sold out.`)
      return run
    }),
  pay: (id: string) =>
    db.transaction(async (tx) => {
      await tx.update(orders).set({ status: "paid" }).where(eq(orders.id, id))
      await app.within(fromDrizzle(tx)).signal(id, "paid", undefined, { dedupe: "payment" })
    }),
})
