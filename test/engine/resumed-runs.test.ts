import { defineFlow, defineSignal } from "stillrun"
import { Schema } from "stillrun/effect"
import { expect, it } from "vitest"
import { onEachStore } from "../support/apps.js"
import { settled, virtualApp } from "../support/virtual-app.js"

onEachStore("a resumed run", (fresh) => {
  async function failedFamily() {
    let broken = true
    const child = defineFlow({
      name: "child",
      async run(ctx) {
        await ctx.activity("try", () => broken && Promise.reject(new Error("down")))
        await ctx.sleep("wait", "1 day")
      },
    })
    const parent = defineFlow({ name: "parent", run: (ctx) => ctx.child("c", child) })
    const store = await fresh()
    const app = await virtualApp({ store, flows: [parent, child] })
    await app.launch(parent, undefined, { id: "p" })
    await app.idle()
    broken = false
    const [{ id } = { id: "" }] = (await app.list({ parent: "p" })).runs
    return { app, id, parent, child }
  }

  it("waits for the child that was resumed before it, and cancels it", async () => {
    const { app, id } = await failedFamily()
    await app.resume(id)
    await app.resume("p")
    await app.idle()
    expect((await app.explain("p")).waitingOn).toMatchObject([{ type: "child", child: id }])
    await app.cancel("p")
    expect((await settled(app, id)).status).toBe("cancelled")
  })

  it("cancels that child also when the cancel comes before any worker has taken it up", async () => {
    const { app, id, parent, child } = await failedFamily()
    await app.resume(id)
    await app.restart({ flows: [child] })
    await app.resume("p", { force: true })
    await app.cancel("p")
    await app.restart({ flows: [parent, child] })
    expect((await settled(app, id)).status).toBe("cancelled")
  })

  it("resumes a child that is still on its way to the end that it had asked for", async () => {
    const { app, id, parent, child } = await failedFamily()
    await app.resume("p")
    await app.idle()
    await app.restart({ flows: [parent] })
    await app.cancel("p")
    await app.idle()
    await app.resume("p")
    await app.idle()
    expect((await app.explain("p")).waitingOn).toMatchObject([{ type: "child", child: id }])
    await app.restart({ flows: [parent, child] })
    await app.advance("2 days")
    expect((await settled(app, "p")).status).toBe("finished")
  })

  it("waits for a new signal after one whose payload did not fit", async () => {
    const amount = defineSignal("amount", Schema.Number)
    const flow = defineFlow({ name: "f", run: async (ctx) => (await ctx.receive(amount)).payload })
    const app = await virtualApp({ store: await fresh(), flows: [flow] })
    const run = await app.launch(flow, undefined, { signal: { name: "amount", payload: "many" } })
    await app.idle()
    await app.resume(run.id)
    await app.idle()
    expect((await app.snapshot(run.id)).signals).toEqual([])
    expect((await app.explain(run.id)).waitingOn).toMatchObject([{ type: "signal" }])
    await app.signal(run.id, amount, 7)
    expect(await run.result()).toBe(7)
  })
})
