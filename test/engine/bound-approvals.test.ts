import { defineFlow } from "stillrun"
import { replayCheck, type TestApp } from "stillrun/testing"
import { beforeEach, expect, it } from "vitest"
import { onEachStore } from "../support/apps.js"
import { settled, virtualApp } from "../support/virtual-app.js"

let paid: Array<number>
beforeEach(() => {
  paid = []
})

const rateLimit = { key: "bank", limit: 1, per: "1 hour" } as const

const pay = (amount: number, asks = true) =>
  defineFlow({
    name: "pay",
    async run(ctx) {
      const policy = () => (amount < 5 ? "bypass" : undefined)
      const approval = { title: "Pay?", toolInput: { amount }, expiresIn: "1 day", policy } as const
      await ctx.activity("pay", () => void paid.push(amount), { rateLimit, approval: asks ? approval : undefined })
      await ctx.awaitSignal(["done"])
    },
  })

async function pending(app: TestApp) {
  await app.idle()
  return (await app.decisions.list({ status: "pending" })).map(({ runId, toolInput }) => [runId, toolInput])
}

const answer = (app: TestApp, session: string, approved = true) => app.decisions.answer({ session }, { approved })

onEachStore("an approval", (fresh) => {
  async function launched(flow: ReturnType<typeof pay>, ...ids: ReadonlyArray<string>) {
    const store = await fresh()
    const app = await virtualApp({ store, flows: [flow] })
    for (const id of ids) await app.launch("pay", undefined, { id }).then(() => app.idle())
    return { app, store }
  }

  it("is asked again by a fork that would repeat its step", async () => {
    const { app } = await launched(pay(10), "r")
    await answer(app, "r")
    await app.advance("2 hours")
    await app.fork("r", { id: "again", from: "pay" })
    await app.fork("r", { id: "after", from: "done" })
    expect(await pending(app)).toEqual([["again", { amount: 10 }]])
    expect(paid).toEqual([10])
    await answer(app, "again")
    await app.idle()
    expect(paid).toEqual([10, 10])
  })

  it("is asked again when a deploy changes what was shown, and replayCheck says so", async () => {
    const { app, store } = await launched(pay(10), "answered", "woken")
    const { problems } = await replayCheck({ flows: [pay(1000)], store })
    expect(problems.map(({ step }) => step)).toEqual(["approval:pay", "approval:pay"])
    expect((await replayCheck({ flows: [pay(10)], store })).problems).toEqual([])
    await app.restart({ flows: [pay(1000)] })
    await answer(app, "answered")
    await app.signal("woken", "done")
    expect((await pending(app)).sort()).toEqual([
      ["answered", { amount: 1000 }],
      ["woken", { amount: 1000 }],
    ])
    expect(paid).toEqual([])
    await answer(app, "answered")
    await app.idle()
    expect(paid).toEqual([1000])
  })

  it.each([10, 1])(
    "does not cover another amount for a step that was allowed %d and has yet to run",
    async (amount) => {
      const { app } = await launched(pay(amount), "first", "queued")
      for (const id of amount < 5 ? [] : ["first", "queued"]) await answer(app, id).then(() => app.idle())
      await app.restart({ flows: [pay(1000)] })
      await app.signal("first", "done")
      await app.advance("2 hours")
      expect((await settled(app, "first")).status).toBe("finished")
      expect(await pending(app)).toEqual([["queued", { amount: 1000 }]])
      expect(paid).toEqual([amount])
    },
  )

  it("is not asked for a step that had run before it needed one", async () => {
    const { app } = await launched(pay(10, false), "r")
    await app.restart({ flows: [pay(10)] })
    await app.signal("r", "done")
    expect((await settled(app, "r")).status).toBe("finished")
  })

  it("is asked again by resume, after a no and after its expiry", async () => {
    const { app } = await launched(pay(10), "r")
    for (const refuse of [() => answer(app, "r", false), () => app.advance("2 days")]) {
      await refuse()
      expect((await settled(app, "r")).error?.name).toBe("NotApproved")
      await app.resume("r")
      expect(await pending(app)).toEqual([["r", { amount: 10 }]])
    }
    await answer(app, "r")
    await app.idle()
    expect(paid).toEqual([10])
  })
})
