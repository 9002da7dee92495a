import { randomUUID } from "node:crypto"
import { defineFlow, type FlowContext, open } from "stillrun"
import { Schema } from "stillrun/effect"
import { expect, it } from "vitest"
import { eventually, evictAtOnce, onEachStore, openApp, reaches, started } from "../support/apps.js"

const version = (run: (ctx: FlowContext) => Promise<unknown>, number = 1) =>
  defineFlow({ name: "order", version: number, run })

onEachStore("changing code", (fresh) => {
  it("takes a waiting run through twenty deploys that add, remove and reorder steps", async () => {
    const calls: Array<string> = []
    const namesOf = (deploy: number) => {
      const names = [deploy, deploy + 1, deploy + 2, deploy - 5].map((n) => `step-${n}`)
      return deploy % 2 ? names.reverse() : names
    }
    const store = await fresh()
    for (let deploy = 0; deploy <= 20; deploy++) {
      const flow = version(async (ctx) => {
        const results = []
        for (const name of namesOf(deploy)) results.push(await ctx.activity(name, () => calls.push(name) && name))
        for (let id = 0; id <= 20; id++) await ctx.awaitSignal(["next"], { id })
        return results
      })
      const app = await openApp({ store, flows: [flow] })
      const run = await app.launch(flow, undefined, { id: "x", signal: { name: "next" } })
      if (deploy < 20) await started(app, "x", `signal#${deploy + 1}`)
      else expect(await run.result()).toEqual(namesOf(20))
      await app.close()
    }
    expect(calls).toEqual([...new Set(calls)])
  })

  it("answers patched with false only for a run that has passed that point", async () => {
    const before = version(async (ctx) => [await ctx.awaitSignal(["a"]), await ctx.awaitSignal(["b"])])
    const after = version(async (ctx) => [
      await ctx.awaitSignal(["a"]),
      await ctx.patched("check"),
      await ctx.awaitSignal(["b"]),
    ])
    const app = await openApp({ store: await fresh(), flows: [before], ...evictAtOnce })
    const [past, early] = [await app.launch(before, undefined, { signal: { name: "a" } }), await app.launch(before)]
    await Promise.all([started(app, past.id, "signal#b"), started(app, early.id, "signal#a")])
    await app.register([after])
    await app.signal(early.id, "a")
    await Promise.all(
      [past, early]
        .map(({ id }) => started(app, id, "check").then(() => app.signal(id, "b")))
        .concat(app.signal(past.id, "nudge")),
    )
    expect([await past.result(), await early.result()]).toEqual([
      ["a", false, "b"],
      ["a", true, "b"],
    ])
  })

  it("keeps a run on its version, which waits for a worker that has it", async () => {
    const [one, two] = [1, 2].map((number) => version((ctx) => ctx.awaitSignal(["go"]).then(() => number), number))
    const store = await fresh()
    const client = await openApp({ store, worker: false })
    const old = await client.launch(one, undefined, { signal: { name: "go" } })
    const app = await openApp({ store, flows: [two] })
    expect(await (await app.launch("order", undefined, { signal: { name: "go" } })).result()).toBe(2)
    expect((await app.snapshot(old.id)).run.status).toBe("queued")
    await app.register([one])
    expect(await old.result()).toBe(1)
    expect(await (await app.launch("order", undefined, { signal: { name: "go" } })).result()).toBe(2)
  })

  it.each([
    ["no longer decodes", (ctx: FlowContext) => ctx.activity("load", () => 1, { success: Schema.Number })],
    ["was saved as activity", (ctx: FlowContext) => ctx.sleep("load", 1)],
  ])("sets aside a run whose step %s, compensates nothing, and lets the others go on", async (reason, broken) => {
    let refunds = 0
    const withLoad = (load: (ctx: FlowContext) => Promise<unknown>) => async (ctx: FlowContext) => {
      await ctx.activity("charge", () => {}, { compensate: () => refunds++ })
      return [await load(ctx), await ctx.awaitSignal(["go"])]
    }
    const good = version(withLoad((ctx) => ctx.activity("load", () => "text")))
    const app = await openApp({ store: await fresh(), flows: [good] })
    const run = await app.launch(good)
    await reaches(app, run.id, "waiting")
    await app.register([version(withLoad(broken))])
    await expect(run.result()).rejects.toMatchObject({ _tag: "NeedsHuman", reason: expect.stringContaining(reason) })
    await (await app.launch("order", undefined, { signal: { name: "go" } })).result()
    await app.register([good])
    await app.resume(run.id)
    await app.signal(run.id, "go")
    expect([await run.result(), refunds]).toEqual([["text", "go"], 0])
  })

  it("keeps one worker through twenty hot reloads", async () => {
    const [store, key] = [await fresh(), randomUUID()]
    const load = (n: number) => ({
      store,
      key,
      flows: [version((ctx) => ctx.awaitSignal(["go"]).then(() => n))],
    })
    const app = await openApp(load(0))
    const run = await app.launch("order")
    await reaches(app, run.id, "waiting")
    for (let n = 1; n <= 20; n++) expect(await open(load(n))).toBe(app)
    await app.signal(run.id, "go")
    expect(await run.result()).toBe(20)
    await eventually(async () => (await app.health()).workers.length === 1)
    await app.close()
    expect(await openApp(load(21))).not.toBe(app)
  })
})
