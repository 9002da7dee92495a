import { defineFlow, open } from "@stillrun/lite"

const refund = defineFlow({
  name: "refund",
  async run(ctx) {
    await ctx.approve("pay", { title: "Pay it back?" })
    return ctx.transaction("save", (sql) => sql<{ word: string }>`SELECT 'saved' AS word`)
  },
})

const app = await open({ store: ":memory:", flows: [refund] })
const run = await app.launch(refund)
while ((await app.decisions.list()).length === 0) await new Promise((resolve) => setTimeout(resolve, 10))
for (const { id } of await app.decisions.list()) await app.decisions.answer(id, { approved: true })
console.log(`approved, ${(await run.result())[0]?.word}`)
await app.close()
