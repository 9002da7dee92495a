// Flows of either form run in an app of the other.
import assert from "node:assert/strict"
import { createRequire } from "node:module"
import * as imported from "stillrun"

const required = createRequire(import.meta.url)("stillrun")

for (const [ours, theirs] of [
  [imported, required],
  [required, imported],
]) {
  const flow = theirs.defineFlow({
    name: "mixed",
    async run(ctx) {
      const [{ n }] = await ctx.transaction("select", (sql) => sql`SELECT 21 AS n`)
      await assert.rejects(
        ctx.transaction("misuse", () => app.list()),
        /inside transaction/,
      )
      throw new theirs.Skip({ reason: await ctx.activity("double", () => String(n * 2)) })
    },
  })
  const app = await ours.open({ store: ":memory:", flows: [flow] })
  await assert.rejects(
    (await app.launch(flow)).result(),
    (error) => error instanceof ours.Skip && error.reason === "42",
  )
  await app.close()
}
console.log(imported.open === required.open ? "one copy" : "two copies")
