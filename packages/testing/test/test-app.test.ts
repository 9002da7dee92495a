import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import * as TestContext from "effect/TestContext"
import { defineFlow } from "stillrun"
import { MemoryStore, type TestAppOptions, testApp } from "stillrun/testing"
import { expect, onTestFinished, test, vi } from "vitest"
import { freshDatabase, hasPostgres } from "../../../test/support/postgres.js"

const DAY = 86_400_000

async function start(options: TestAppOptions) {
  const app = await testApp(options)
  onTestFinished(() => app.close())
  return app
}

const daily = defineFlow({
  name: "daily",
  async run(ctx, days: number) {
    const first = await ctx.now("first")
    for (let id = 0; id < days; id++) await ctx.sleep("day", "1 day", { id })
    return (Number(await ctx.now("last")) - Number(first)) / DAY
  },
})

const stores = {
  "the default store": async () => undefined,
  memory: async () => MemoryStore.layer,
  postgres: freshDatabase,
}
for (const [name, store] of Object.entries(stores)) {
  test.skipIf(name === "postgres" && !hasPostgres)(
    `sleeps fire on their day and no sooner, across restarts, on ${name}`,
    async () => {
      const app = await start({ flows: [daily], store: await store() })
      const run = await app.launch(daily, 30)
      const result = run.result()
      for (const crash of [false, true]) {
        await app.advance("10 days")
        await app.restart({ crash })
      }
      await app.advance(10 * DAY - 1)
      expect((await app.snapshot(run.id)).run?.status).toBe("waiting")
      expect((await app.health()).workers).toHaveLength(1)
      await app.advance(1)
      expect((await app.snapshot(run.id)).run?.status).toBe("finished")
      expect(await result).toBe(30)
    },
  )
}

test("advance waits for real work, and fires the timeout of a step that hangs, and its retry", async () => {
  const flow = defineFlow({
    name: "call",
    run: (ctx) => ctx.activity("call", () => "real", { timeout: "1 hour", retry: { attempts: 3, delay: "1 day" } }),
  })
  const app = await start({ flows: [flow], patience: 300 })
  app.stub(
    "call",
    ({ attempt }) => new Promise((resolve) => attempt > 1 && setTimeout(resolve, 5, `attempt ${attempt}`)),
  )
  await app.restart()
  const run = await app.launch(flow)
  await app.advance("1 week")
  expect(await run.result()).toBe("attempt 2")
})

test("restart puts waiting runs on new code", async () => {
  const version = (text: string) =>
    defineFlow({ name: "say", run: (ctx) => ctx.awaitSignal(["go"], { id: "go" }).then(() => text) })
  const app = await start({ flows: [version("old")] })
  const run = await app.launch("say")
  await app.idle()
  await app.restart({ flows: [version("new")] })
  await app.signal(run.id, "go")
  expect(await run.result()).toBe("new")
})

test("a schedule ticks in virtual time", async () => {
  const nightly = defineFlow({ name: "nightly", schedule: "0 3 * * *", run: async () => "done" })
  const app = await start({ flows: [nightly], now: "2030-01-01T00:00:00Z" })
  await app.advance("5 days")
  expect((await app.list({ status: "finished" })).runs).toHaveLength(5)
})

test("it shares Effect's TestClock", () =>
  Effect.gen(function* () {
    const clock = yield* TestClock.testClock()
    const app = yield* Effect.promise(() => start({ flows: [daily], clock }))
    const run = yield* Effect.promise(() => app.launch(daily, 3))
    yield* Effect.promise(() => app.advance("2 days"))
    expect(yield* TestClock.currentTimeMillis).toBe(2 * DAY)
    yield* TestClock.adjust("1 day")
    expect(yield* Effect.promise(() => run.result())).toBe(3)
  }).pipe(Effect.provide(TestContext.TestContext), Effect.runPromise))

test("says why a result does not come: time was not advanced, or a child's flow is missing", async () => {
  const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {})
  onTestFinished(() => warned.mockRestore())
  const receipt = defineFlow({ name: "receipt", run: async () => "sent" })
  const parent = defineFlow({ name: "parent", run: (ctx) => ctx.child("mail", receipt, undefined) })
  const app = await start({ flows: [daily, parent] })
  const results = Promise.all([(await app.launch(daily, 1)).result(), app.result((await app.launch(parent)).id)])
  await expect
    .poll(() => warned.mock.calls.map(([message]) => message), { timeout: 30_000 })
    .toEqual(
      expect.arrayContaining([
        expect.stringMatching(/"day#0" is sleeping .* app\.advance/),
        expect.stringMatching(/flow "receipt".* among the flows/),
      ]),
    )
  await app.register([receipt])
  await app.advance("1 day")
  expect(await results).toEqual([1, "sent"])
})
