import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import { defineFlow, Signals, Skip, type WorkItem } from "stillrun"
import { fakeRepo } from "stillrun/testing"
import { expect, test } from "vitest"
import { gate } from "../../../test/support/apps.js"
import { items, NEVER, tick, virtualApp } from "./support.js"

const base = { name: "work", schedule: NEVER }

test("a sleeping run keeps its slot, a waiting one frees it, and neither key starts twice", async () => {
  const flow = defineFlow({
    ...base,
    trigger: () => items("a", "b", "c"),
    async run(ctx) {
      await ctx.sleep("work", "1 minute")
      await ctx.awaitSignal("done", { id: 1 })
    },
  })
  const app = await virtualApp({ flows: [flow] })
  const [first] = (await app.tick()).started
  expect(await tick(app)).toEqual({ started: [], woken: [], skipped: "no free slot; waiting: b, c" })
  await app.advance("1 minute")
  expect((await tick(app)).started).toEqual(["b"])
  await app.signal(first ?? "", "done")
  await app.advance("1 minute")
  expect((await tick(app)).started).toEqual(["a"])
  expect((await app.schedules(flow))[0]?.skips).toMatchObject([
    { flow: "work", key: "b", reason: "no free slot; waiting: b, c" },
  ])
})

test("a trigger's signal goes to the open wait only, by the wait's order, and the woken run goes before a new one", async () => {
  let reported: Array<WorkItem> = [
    { key: "a", data: 1, signals: ["pushed"] },
    { key: "ghost", data: 1, wakeOnly: true },
  ]
  const flow = defineFlow({
    ...base,
    trigger: () => reported,
    async run(ctx) {
      const first = await ctx.awaitSignal(["closed", "pushed"], { id: 1, timeout: "1 hour" })
      return [first, await ctx.awaitSignal(["closed", "pushed"], { id: 2, timeout: "1 hour" })]
    },
  })
  const app = await virtualApp({ flows: [flow] })
  const { started } = await app.tick()
  await app.idle()
  expect(
    await Runtime.runPromise(
      app.runtime,
      Effect.flatMap(Signals, ({ list }) => list()),
    ),
  ).toMatchObject([{ key: "a", names: ["closed", "pushed"] }])
  reported = [
    { key: "b", data: 1 },
    { key: "a", data: 1, signals: ["pushed"] },
    { key: "a", data: 2, signals: ["closed"], wakeOnly: true },
  ]
  expect(await tick(app)).toEqual({ started: [], woken: ["a"], skipped: "no free slot; waiting: b" })
  await app.advance("1 hour")
  expect([started.length, await app.result(started[0] ?? "")]).toEqual([1, ["closed", "timeout"]])
})

test("an item that always skips starves no other, and cools down from a minute to an hour", async () => {
  const todo = new Set(["bad", "x", "y"])
  const tries: Array<number> = []
  const flow = defineFlow({
    ...base,
    schedule: "* * * * *",
    trigger: () => items(...todo),
    async run(ctx, { key }) {
      const at = await ctx.now("at")
      await ctx.activity("work", () => (key === "bad" ? tries.push(at.getTime() / 60_000) : todo.delete(key)))
      if (key === "bad") throw new Skip({ reason: "never" })
    },
  })
  const app = await virtualApp({ flows: [flow] })
  await app.advance("3 minutes")
  expect([...todo]).toEqual(["bad"])
  await app.advance("190 minutes")
  expect(tries.slice(1).map((at, index) => at - (tries[index] ?? 0))).toEqual([3, 2, 4, 8, 16, 32, 60, 60])
  expect((await app.explain("work")).summary).toMatch(/started nothing: .*cooling down: bad/)
})

test("a finished run resets the cooldown", async () => {
  const fails = [true, true, false, true, false]
  const flow = defineFlow({
    ...base,
    trigger: () => items("a"),
    run: (ctx) => ctx.activity("try", () => (fails.shift() ? Promise.reject(new Error("no")) : 1)),
  })
  const app = await virtualApp({ flows: [flow] })
  const starts: Array<number> = []
  for (let minute = 0; minute < 6; minute++, await app.advance("1 minute"))
    starts.push((await tick(app)).started.length)
  expect(starts).toEqual([1, 1, 0, 1, 1, 1])
})

test("the gate is asked before each start, and force ignores it and the slots but not dedupe", async () => {
  const answers: Array<unknown> = [undefined, new Skip({ reason: "no budget" }), new Error("boom")]
  const flow = defineFlow({
    ...base,
    concurrency: 2,
    trigger: Effect.succeed(items("a", "b", "c", "d")),
    gate: Effect.suspend(() => ((answer) => (answer ? Effect.fail(answer) : Effect.void))(answers.shift())),
    run: (ctx) => ctx.sleep("work", "1 day"),
  })
  const app = await virtualApp({ flows: [flow] })
  expect(await tick(app)).toMatchObject({ started: ["a"], skipped: "no budget" })
  expect(await tick(app)).toMatchObject({ started: [], skipped: "gate failed: boom" })
  expect((await tick(app, flow, { force: true, key: "c" })).started).toEqual(["c"])
  expect((await tick(app, flow, { force: true })).started).toEqual(["b", "d"])
  expect((await app.list({ status: "waiting" })).runs).toHaveLength(4)
})

test("a run that was launched by hand, or that ends while the trigger runs, is not started again", async () => {
  const [asked, answer] = [gate(), gate()]
  const trigger = async () => {
    asked.open()
    await answer.promise
    return items("a")
  }
  const flow = defineFlow({ ...base, trigger, run: (ctx) => ctx.awaitSignal("go", { id: 1 }) })
  const app = await virtualApp({ flows: [flow] })
  const run = await app.launch(flow, { key: "a", data: "a" })
  const ticking = app.tick()
  await asked.promise
  await app.signal(run.id, "go")
  await run.result()
  answer.open()
  expect((await ticking).started).toEqual([])
  expect((await app.tick()).started).toHaveLength(1)
})

test("a slow or failing trigger delays no other flow, and one bad item holds up no other", async () => {
  let ticks = 0
  const flowWith = (name: string, trigger: () => never) =>
    defineFlow({ name, schedule: "* * * * *", trigger, run: async () => 1 })
  const flows = [
    flowWith("slow", () => new Promise(() => {}) as never),
    flowWith("failing", () => Promise.reject(new Error("offline")) as never),
    flowWith("good", () => [{ key: "" }, { key: "fn", data: () => 1 }, ...items(`n${++ticks}`)] as never),
  ]
  const app = await virtualApp({ flows, patience: 100 })
  await app.advance("11 minutes")
  expect((await app.list({ flow: "good", status: "finished" })).runs).toHaveLength(11)
  expect((await app.schedules()).map(({ flow, skips }) => [flow, skips.length, skips[0]?.reason])).toEqual([
    ["failing", 11, "trigger failed: offline"],
    ["good", 11, expect.stringMatching(/^trigger failed: .*is a function/)],
    ["slow", 1, "trigger failed: it did not finish in 10 minutes"],
  ])
})

test("the host's limit holds over all triggered flows, and a keyed limit holds up no other key", async () => {
  const run = (ctx: { sleep: (name: string, duration: "1 day") => Promise<void> }) => ctx.sleep("work", "1 day")
  const flows = ["one", "two"].map((name) =>
    defineFlow({
      ...base,
      name,
      concurrency: { limit: 1, key: ({ key }) => key.slice(0, 1) },
      trigger: () => items("a1", "a2", "b1"),
      run,
    }),
  )
  const app = await virtualApp({ flows, triggers: { concurrency: 3 }, layer: fakeRepo() })
  const { started } = await tick(app)
  expect([started.length, started.includes("b1"), started.includes("a2")]).toEqual([3, true, false])
  await app.tick()
  expect((await app.schedules("one"))[0]?.skips[0]).toMatchObject({
    repo: "acme/widgets",
    reason: expect.stringContaining("no free slot"),
  })
})

test("tick refuses an unknown flow or option, and a flow that does not start itself", async () => {
  const app = await virtualApp({ flows: [defineFlow({ name: "plain", run: async () => 1 })] })
  await expect(app.tick("plane")).rejects.toMatchObject({ _tag: "FlowNotFound" })
  await expect(app.tick("plain")).rejects.toThrow("has no trigger and no schedule")
  await expect(app.tick(undefined, { forse: true } as never)).rejects.toThrow('Did you mean "force"')
})
