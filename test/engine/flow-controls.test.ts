// What a flow can do besides asking for steps.
import { getEventListeners } from "node:events"
import { setTimeout as wait } from "node:timers/promises"
import { defineFlow, emit, type FlowContext, forEach, sleep } from "stillrun"
import { Effect } from "stillrun/effect"
import { crashEverywhere, type TestApp, type TestAppOptions } from "stillrun/testing"
import { describe, expect, it } from "vitest"
import { gate } from "../support/apps.js"
import { settled, virtualApp } from "../support/virtual-app.js"

async function launched(run: (ctx: FlowContext) => unknown, options?: TestAppOptions) {
  const app = await virtualApp({ flows: [defineFlow({ name: "f", run })], patience: 100, ...options })
  await app.launch("f", undefined, { id: "r" })
  await app.idle()
  return app
}

const statuses = async (app: TestApp) =>
  (await app.snapshot("r")).executions.map(({ name, status }) => `${name} ${status}`)

describe("foreign awaits", () => {
  it("names the step before one, and the cure", async () => {
    const app = await launched(async (ctx) => {
      await ctx.now("first")
      await wait(1)
      await ctx.now("second")
    })
    await expect(app.result("r")).rejects.toThrow(/after "first", the flow awaited .*ctx\.unsaved/)
  })

  it("gives unsaved work in the order asked, before any outcome, and again at each replay", async () => {
    const order: Array<string> = []
    const app = await launched(
      async (ctx) => {
        const note = (name: string) => () => order.push(name)
        const [slow, quick] = [ctx.unsaved(() => wait(20)), ctx.unsaved(() => wait(1))]
        await Promise.all([ctx.now("saved").then(note("saved")), slow.then(note("slow")), quick.then(note("quick"))])
        await ctx.awaitSignal(["go"])
      },
      { patience: 5000 },
    )
    await app.signal("r", "go")
    await app.result("r")
    expect(order).toEqual(["slow", "quick", "saved", "slow", "quick", "saved"])
  })

  const hang = (ctx: FlowContext) => ctx.unsaved(() => new Promise(() => {}))

  it("fails unsaved work after a minute, and has it yield to a cancel and a drain", async () => {
    const [slow, cancelled, drained] = [await launched(hang), await launched(hang), await launched(hang)]
    await slow.advance("61 seconds")
    expect((await settled(slow, "r")).error?.name).toBe("TimeoutError")
    await cancelled.cancel("r")
    expect((await settled(cancelled, "r")).status).toBe("cancelled")
    await drained.restart({ flows: [defineFlow({ name: "f", run: () => "next" })] })
    expect(await drained.result("r")).toBe("next")
  })

  it("lets a cancel wait for unsaved work that stands before a compensation", async () => {
    let undone = false
    const app = await launched(
      async (ctx) => {
        await ctx.unsaved(() => wait(5))
        await ctx.activity("charge", () => 1, { compensate: () => (undone = true) })
        await ctx.awaitSignal(["never"])
      },
      { patience: 5000 },
    )
    await app.cancel("r")
    expect([(await settled(app, "r")).status, undone]).toEqual(["cancelled", true])
  })

  it("refuses a primitive inside unsaved work", async () => {
    const app = await launched((ctx) => ctx.unsaved(() => ctx.now("inside")))
    await expect(app.result("r")).rejects.toThrow(/"inside" was called inside ctx.unsaved/)
  })

  it("allows any after allowAwaits", async () => {
    const app = await launched(async (ctx) => {
      ctx.allowAwaits()
      await wait(1)
      return ctx.activity("a", () => "done")
    })
    expect(await app.result("r")).toBe("done")
  })
})

it("says why each pass has stopped, and saves nothing after that", async () => {
  const reasons: Array<unknown> = []
  const run = async (ctx: FlowContext) => {
    ctx.stopped.addEventListener("abort", () => {
      reasons.push(ctx.stopped.reason)
      void ctx.now("too late")
    })
    await ctx.awaitSignal(["go"])
  }
  const evicting = await launched(run)
  await evicting.signal("r", "go")
  await evicting.idle()
  const holding = await launched(run, { park: { for: "1 hour" } })
  await holding.restart()
  await holding.cancel("r")
  await holding.idle()
  expect([...new Set(reasons)]).toEqual(["evicted", "ended", "shutdown", "cancelled"])
  expect(await statuses(evicting)).toEqual(["signal#go finished"])
})

describe("withdraw", () => {
  it("withdraws every kind of step, none of which settles or takes a signal", async () => {
    const aborted = gate()
    const { signal: unused } = new AbortController()
    const waiting = defineFlow({ name: "waiting", run: (ctx) => ctx.awaitSignal(["never"]) })
    const flow = defineFlow({
      name: "f",
      async run(ctx) {
        const controller = new AbortController()
        const withdraw = controller.signal
        const work = ({ signal }: { signal: AbortSignal }) =>
          new Promise((_, reject) => signal.addEventListener("abort", () => reject(aborted.open())))
        const withdrawn = [
          ctx.activity("work", work, { withdraw }),
          ctx.activity("guarded", work, { withdraw, approval: { title: "Go?" } }),
          ctx.receive("late", { withdraw }),
          ctx.approve("ok", { title: "OK?", withdraw }),
          ctx.child("child", waiting, undefined, { withdraw }),
          ctx.forEach("items", [0, 1], (ctx) => ctx.sleep("item", "1 day"), { withdraw }),
          ctx.race("race", { arm: (ctx) => ctx.sleep("arm", "1 day") }, { withdraw }),
          ctx.now("never", { withdraw: AbortSignal.abort() }),
        ]
        await ctx.awaitSignal(["stop"], { withdraw: unused })
        controller.abort()
        return Promise.race([...withdrawn, ctx.receive("late", { id: "again" })])
      },
    })
    const app = await virtualApp({ flows: [flow, waiting], patience: 100 })
    const run = await app.launch(flow, undefined, { id: "r" })
    await app.idle()
    await app.signal("r", "stop")
    await aborted.promise
    await app.advance("2 days")
    await app.signal("r", "late", 1)
    expect(await run.result()).toEqual({ signal: "late", payload: 1 })
    const names = ["items", "race", "item", "arm", "signal#late", "work", "approval:guarded", "approval:ok", "child"]
    const expected = [
      ...names.map((name) => `${name.replace("approval:ok", "ok")} cancelled`),
      "signal#stop finished",
      "signal#again finished",
    ]
    expect((await statuses(app)).sort()).toEqual(expected.sort())
    expect((await app.list({ parent: "r" })).runs).toMatchObject([{ status: "cancelled" }])
    expect(getEventListeners(unused, "abort")).toEqual([])
  })

  it("fails a run whose step is withdrawn by anything but the flow", async () => {
    const app = await launched((ctx) => ctx.sleep("s", "1 day", { withdraw: AbortSignal.timeout(20) }), {
      park: { for: "1 hour" },
    })
    await expect(app.result("r")).rejects.toThrow(/"s" was withdrawn by a timer or other code outside the flow/)
  })

  it("works in an Effect flow", async () => {
    const workflow = () =>
      Effect.gen(function* () {
        const controller = new AbortController()
        const items = forEach("items", [0], () => sleep("item", "1 hour"), { withdraw: controller.signal })
        const later = sleep("soon", 1).pipe(
          Effect.tap(() => controller.abort()),
          Effect.andThen(sleep("later", "1 day")),
          Effect.as("later"),
        )
        return yield* Effect.raceFirst(items, later)
      })
    const app = await virtualApp({ flows: [defineFlow({ name: "f", workflow })] })
    const run = await app.launch("f")
    await app.advance("2 days")
    expect(await run.result()).toBe("later")
  })
})

it("emits from between steps once, at every crash point and in both forms", async () => {
  const run = async (ctx: FlowContext) => {
    ctx.emit("progress", 0)
    await ctx.sleep("wait", 1000)
    ctx.emit("progress", 1)
    await ctx.perform(emit("progress", 2))
  }
  const { failures } = await crashEverywhere({
    flows: [defineFlow({ name: "f", run })],
    park: { for: 0 },
    async scenario(app) {
      await app.launch("f", undefined, { id: "r" })
      await app.advance("1 minute")
      const events = (await app.events("r")).filter(({ kind }) => kind === "step_emitted")
      expect(events.map(({ payload }) => payload.data)).toEqual([0, 1, 2])
    },
  })
  expect(failures).toEqual([])
})

it("stores a flood of output in bounded commits, and has drained wait for it", async () => {
  let [stored, storedAtDrained] = [0, 0]
  const steps: Array<number> = []
  const count = ({ kind }: { kind: string }) => {
    if (kind === "step_emitted" && stored++ === (steps.at(-1) ?? 0)) queueMicrotask(() => steps.push(stored))
  }
  const app = await launched(
    (ctx) =>
      ctx.activity("stream", async (step) => {
        for (let index = 0; index < 2500; index++) step.emit("chunk", index)
        await step.drained()
        storedAtDrained = stored
      }),
    { observers: [count] },
  )
  await app.result("r")
  expect([storedAtDrained, steps]).toEqual([2500, [1000, 2000, 2500]])
})

describe("resume with retry", () => {
  it("gives fresh attempts to a step whose failure the flow had replaced", async () => {
    let broken = true
    const app = await launched((ctx) =>
      ctx
        .race("first", { only: (ctx) => ctx.activity("ask", () => (broken ? Promise.reject(new Error("down")) : 1)) })
        .catch(() => Promise.reject(new Error("Something else."))),
    )
    broken = false
    await app.resume("r")
    expect((await settled(app, "r")).status).toBe("failed")
    await expect(app.resume("r", { retry: ["aks"] })).rejects.toThrow(/no failed step "aks".*"ask"/)
    expect(await (await app.resume("r", { retry: ["ask"] })).result()).toEqual({ key: "only", value: 1 })
  })

  class Money {}

  it("is the only way to repeat work whose result could not be stored", async () => {
    let charges = 0
    const app = await launched((ctx) => ctx.activity("charge", () => (++charges === 1 ? new Money() : "paid")))
    expect((await app.explain("r")).next).toContain("stillrun resume r --retry charge")
    await app.resume("r")
    expect([(await settled(app, "r")).status, charges]).toEqual(["failed", 1])
    expect(await (await app.resume("r", { retry: ["charge"] })).result()).toBe("paid")
  })

  it("compensates such work with the value in hand, or names it once that is gone", async () => {
    const refunded: Array<unknown> = []
    const charge = (ctx: FlowContext) =>
      ctx.activity("charge", () => new Money(), { compensate: (money) => void refunded.push(money) })
    expect((await settled(await launched(charge), "r")).status).toBe("failed")
    const evicted = await launched((ctx) => charge(ctx).catch(() => ctx.awaitSignal(["never"])))
    await evicted.cancel("r")
    expect(await settled(evicted, "r")).toMatchObject({
      status: "needs_human",
      reason: expect.stringContaining('"charge"'),
    })
    expect(refunded).toEqual([expect.any(Money)])
  })

  it("tells changed code by the flow's own hash, where a helper wraps every body", async () => {
    const wrapped = (hash: string) => defineFlow({ name: "f", hash, run: () => Promise.reject(new Error("down")) })
    const app = await launched(() => {}, { flows: [wrapped("one")] })
    await app.restart({ flows: [wrapped("two")] })
    await expect(app.resume("r")).rejects.toMatchObject({ _tag: "FlowChanged" })
  })
})
