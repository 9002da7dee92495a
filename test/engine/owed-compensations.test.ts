import { defineFlow, type FlowContext, NeedsHuman } from "stillrun"
import { replayCheck } from "stillrun/testing"
import { beforeEach, expect, it } from "vitest"
import { onEachStore } from "../support/apps.js"
import { settled, virtualApp } from "../support/virtual-app.js"

let log: Array<string>
beforeEach(() => {
  log = []
})

const order = (run: (ctx: FlowContext) => Promise<unknown>) => defineFlow({ name: "order", run })
const plain = (ctx: FlowContext, name: string) => ctx.activity(name, () => void log.push(name))
const paid = (ctx: FlowContext, name: string) =>
  ctx.activity(name, () => log.push(name) && name, { compensate: (result) => void log.push(`undo ${result}`) })
const waiting = (...steps: ReadonlyArray<(ctx: FlowContext) => Promise<unknown>>) =>
  order(async (ctx) => {
    for (const step of steps) await step(ctx)
    await ctx.awaitSignal(["shipped"])
  })
const hold = (ctx: FlowContext) => paid(ctx, "hold")
const charge = (ctx: FlowContext) => paid(ctx, "charge")
const audit = (ctx: FlowContext) => plain(ctx, "audit")

onEachStore("compensations that a replay does not come to", (fresh) => {
  async function launched(flow: ReturnType<typeof order>, options?: { timeout: "1 hour" }) {
    const store = await fresh()
    const app = await virtualApp({ store, flows: [flow] })
    await app.launch("order", undefined, { id: "r", ...options })
    await app.idle()
    return { app, store }
  }

  it("undoes what it can, names the rest, and finishes the cancel when it is resumed with code that can", async () => {
    const { app } = await launched(waiting(hold, charge))
    await app.restart({ flows: [waiting(hold, audit, charge)] })
    await app.cancel("r")
    expect(await settled(app, "r")).toMatchObject({
      status: "needs_human",
      reason: expect.stringContaining('"charge"'),
    })
    expect(log).toEqual(["hold", "charge", "undo hold"])
    expect((await app.explain("r")).next).toContain("stillrun resume r")

    await app.restart({ flows: [waiting(hold, charge)] })
    await app.resume("r", { force: true })
    expect((await settled(app, "r")).status).toBe("cancelled")
    expect(log).toEqual(["hold", "charge", "undo hold", "undo charge"])
    await expect(app.resume("r")).rejects.toMatchObject({ _tag: "RunCompensated" })
  })

  it("names a step whose compensate was removed, before the deploy and at a timeout", async () => {
    const { app, store } = await launched(waiting(charge), { timeout: "1 hour" })
    const flows = [waiting((ctx) => plain(ctx, "charge"))]
    expect((await replayCheck({ flows, store })).problems).toMatchObject([{ runId: "r", step: "charge" }])
    await app.restart({ flows })
    await app.advance("2 hours")
    expect(await settled(app, "r")).toMatchObject({
      status: "needs_human",
      reason: expect.stringContaining('"charge"'),
    })
  })

  it("lets a run go on that a broken deploy failed before it came to its charge", async () => {
    const { app } = await launched(waiting(charge))
    await app.restart({ flows: [waiting(() => Promise.reject(new Error("typo")), charge)] })
    await app.signal("r", "shipped")
    expect((await settled(app, "r")).reason).toMatch(/typo.*"charge"/)
    await app.restart({ flows: [waiting(charge)] })
    await app.resume("r", { force: true })
    expect((await settled(app, "r")).status).toBe("finished")
    expect(log).toEqual(["charge"])
  })

  it("gets past patched in an item that had ended, also while the forEach is under way", async () => {
    const flow = (added: boolean) =>
      order((ctx) =>
        ctx.forEach("items", [0, 1], async (ctx, item) => {
          await paid(ctx, `charge${item}`)
          if (item === 1) await ctx.awaitSignal(["shipped"])
          if (added && (await ctx.patched("audit"))) await audit(ctx)
        }),
      )
    const { app } = await launched(flow(false))
    await app.restart({ flows: [flow(true)] })
    await app.cancel("r")
    expect((await settled(app, "r")).status).toBe("cancelled")
    expect(log).toEqual(["charge0", "charge1", "undo charge1", "undo charge0"])
  })

  it("undoes the items behind one that was resumed", async () => {
    let error: Error = new NeedsHuman({ reason: "look" })
    const flow = order((ctx) =>
      ctx.forEach(
        "items",
        [0, 1, 2],
        async (ctx, item) => {
          const retry = { attempts: 5, delay: "1 minute" } as const
          await ctx.activity("check", () => item === 0 && Promise.reject(error), { retry })
          await paid(ctx, `charge${item}`)
        },
        { onError: "continue" },
      ),
    )
    const { app, store } = await launched(flow)
    error = new Error("503")
    await app.resume("r")
    await app.idle()
    expect((await replayCheck({ flows: [flow], store })).problems).toEqual([])
    await app.cancel("r")
    expect((await settled(app, "r")).status).toBe("cancelled")
    expect(log).toEqual(["charge1", "charge2", "undo charge2", "undo charge1"])
  })

  it("undoes a step on a path that the flow left when it was resumed", async () => {
    let broken = true
    const check = (ctx: FlowContext) =>
      ctx.activity("check", () => broken && Promise.reject(new NeedsHuman({ reason: "look" })))
    const { app } = await launched(
      waiting((ctx) =>
        check(ctx).catch(async (error) => {
          await hold(ctx)
          throw error
        }),
      ),
    )
    broken = false
    await app.resume("r")
    await app.idle()
    await app.cancel("r")
    expect((await settled(app, "r")).status).toBe("cancelled")
    expect(log).toEqual(["hold", "undo hold"])
  })

  it("sets aside the forks, and their forks, that inherited a step when it is undone", async () => {
    const { app } = await launched(
      order(async (ctx) => {
        await audit(ctx)
        await charge(ctx)
        await ctx.awaitSignal(["go"])
        await plain(ctx, "ship")
      }),
    )
    await app.fork("r", { id: "early", from: "charge" })
    await app.fork("r", { id: "late", from: "go" })
    await app.fork("r", { id: "stopped", from: "go" })
    await app.idle()
    await app.fork("late", { id: "later", from: "go" })
    await app.cancel("stopped")
    await app.idle()
    await app.cancel("r")
    for (const id of ["late", "later"])
      expect(await settled(app, id)).toMatchObject({ setAside: true, reason: expect.stringContaining('"charge"') })
    await app.signal("early", "go")
    expect((await settled(app, "early")).status).toBe("finished")
    expect(log).toEqual(["audit", "charge", "charge", "undo charge", "ship"])
    expect((await app.explain("late")).next).toContain("cannot be resumed")
    for (const id of ["late", "stopped"]) {
      await expect(app.resume(id)).rejects.toMatchObject({ _tag: "RunCompensated" })
      await expect(app.fork(id, { from: "go" })).rejects.toMatchObject({ _tag: "RunCompensated" })
    }
    expect((await app.fork("late", { from: "charge" })).created).toBe(true)
  })
})
