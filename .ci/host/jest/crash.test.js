const { appendFileSync } = require("node:fs")
const { defineFlow, open } = require("stillrun")

const order = defineFlow({
  name: "order",
  async run(ctx, id) {
    await ctx.activity("charge", () => appendFileSync("charges.txt", `charged ${id}\n`))
    if (process.env.CRASH) process.kill(process.pid, "SIGKILL")
    await ctx.sleep("cool-off", 50)
    return ctx.activity("ship", () => `shipped ${id}`)
  },
})

test("finishes the order", async () => {
  const app = await open({ flows: [order] })
  expect(await (await app.launch(order, "42", { id: "order-42" })).result()).toBe("shipped 42")
  await app.close()
}, 120_000)
