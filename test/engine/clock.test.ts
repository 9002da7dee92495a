import { randomBytes } from "node:crypto"
import * as Layer from "effect/Layer"
import { type AnyFlow, type App, defineFlow, type OpenOptions, open } from "stillrun"
import { UseEffectClock } from "stillrun/ledger"
import { PostgresStore } from "stillrun/postgres"
import { describe, expect, it, vi } from "vitest"
import {
  eventually,
  evictAtOnce,
  freshFile,
  gate,
  onReleasedPort,
  openApp,
  reaches,
  untilAborted,
} from "../support/apps.js"
import { freshDatabase, hasPostgres } from "../support/postgres.js"

const HOUR = 3_600_000
const realNow = Date.now
const runFast = () => void vi.spyOn(Date, "now").mockImplementation(() => realNow() + HOUR)
const putRight = () => void vi.spyOn(Date, "now").mockRestore()

/** A server whose clock is this process's, so that the test can set it. */
const postgresOnOurClock = async () =>
  Layer.provide(PostgresStore.layer({ url: await freshDatabase() }), Layer.succeed(UseEffectClock, true))

const nap = defineFlow({
  name: "nap",
  async run(ctx) {
    const woke: Array<number> = []
    for (let id = 0; id < 3; id++) {
      await ctx.sleep("nap", id === 0 ? 1500 : 200, { id })
      woke.push(await ctx.activity("note", () => performance.now(), { id }))
    }
    return woke
  },
})
const flaky = defineFlow({
  name: "flaky",
  run: (ctx) =>
    ctx.activity("try", ({ attempt }) => (attempt < 3 ? Promise.reject(new Error("no")) : attempt), {
      retry: { attempts: 3, delay: 1000, factor: 1 },
    }),
})
const patient = defineFlow({
  name: "patient",
  run: (ctx, timeout: number) => ctx.awaitSignal(["go"], { timeout }),
})
const hanging = defineFlow({ name: "hanging", run: (ctx) => ctx.activity("hang", untilAborted, { timeout: 1500 }) })
const limited = defineFlow({
  name: "limited",
  run: (ctx) => ctx.activity("call", () => 1, { rateLimit: { key: "k", limit: 1, per: 100 } }),
})
const long = defineFlow({
  name: "long",
  async run(ctx) {
    await ctx.awaitSignal(["go"])
    await ctx.sleep("long", 2 * HOUR)
  },
})
const flows: Array<AnyFlow> = [nap, flaky, patient, hanging, limited, long]

const untilOf = async (app: App, id: string) => ((await app.explain(id)).waitingOn[0] as { until?: number })?.until

async function beginWhileFast(app: App) {
  runFast()
  await app.launch(nap, undefined, { id: "nap" })
  await app.launch(flaky, undefined, { id: "flaky" })
  await app.launch(patient, 1500, { id: "unanswered" })
  await app.launch(patient, 600_000, { id: "answered" })
  await app.launch(hanging, undefined, { id: "hanging" })
  await app.launch(long, undefined, { id: "long" })
  await app.launch(limited, undefined, { id: "delayed", delay: 1500 })
  await (await app.launch(limited)).result()
  for (const id of ["answered", "long"]) await reaches(app, id, "waiting")
}

async function expectAllToGoOn(app: App) {
  const result = (id: string) => app.result(id, { timeout: 30_000 })
  await app.signal("long", "go")
  expect(await result((await app.launch(limited)).id)).toBe(1)
  const [first, second, third] = (await result("nap")) as Array<number>
  // The run's timestamps are an hour past each deadline, which must not end a sleep.
  expect(Math.min(second - first, third - second)).toBeGreaterThanOrEqual(195)
  expect(await result("flaky")).toBe(3)
  expect(await result("unanswered")).toBe("timeout")
  expect(await result("delayed")).toBe(1)
  await expect(result("hanging")).rejects.toThrow(/timeout of 1500 ms/)

  await eventually(async () => Number(await untilOf(app, "answered")) <= Date.now() + 600_000)
  await app.signal("answered", "go")
  expect(await result("answered")).toBe("go")
  await eventually(() => untilOf(app, "long"))
  expect(Math.abs(Number(await untilOf(app, "long")) - Date.now() - 2 * HOUR)).toBeLessThan(HOUR / 4)
}

describe.each([
  ["SQLite", freshFile, true],
  ["PostgreSQL", postgresOnOurClock, hasPostgres && !onReleasedPort],
] as const)("after the clock of %s was an hour fast", (_, fresh, available) => {
  it.skipIf(!available).each([
    ["in memory", {}],
    ["evicted", evictAtOnce],
  ])("runs go on that are %s", async (_, parking: OpenOptions) => {
    const app = await openApp({ store: await fresh(), flows, lease: 2000, ...parking })
    await beginWhileFast(app)
    putRight()
    await expectAllToGoOn(app)
  })

  it.skipIf(!available)("runs go on in a worker that never saw it", async () => {
    const store = await fresh()
    const first = await openApp({ store, flows, ...evictAtOnce })
    await beginWhileFast(first)
    await first.close()
    putRight()
    await expectAllToGoOn(await openApp({ store, flows }))
  })

  it.skipIf(!available)("a run goes on that a worker without its key left meanwhile", async () => {
    const store = await fresh()
    const encryption = { current: "one", keys: { one: randomBytes(32) } }
    const client = await openApp({ store, flows, encryption, worker: false })
    const run = await client.launch(patient, 1)
    runFast()
    const keyless = await open({ store, flows })
    await eventually(async () => /this process lacks/.test((await client.explain(run.id)).summary))
    await keyless.close()
    putRight()
    await openApp({ store, flows, encryption })
    expect(await run.result({ timeout: 30_000 })).toBe("timeout")
  })
})

it.skipIf(!hasPostgres)("a worker whose own clock jumps ahead of the server's sets no late timer", async () => {
  const jump = gate()
  const flow = defineFlow({
    name: "jumpy",
    async run(ctx) {
      await ctx.activity("wait", () => jump.promise)
      runFast()
      await ctx.sleep("nap", 100)
    },
  })
  const app = await openApp({ store: await freshDatabase(), flows: [flow] })
  const run = await app.launch(flow)
  jump.open()
  await run.result({ timeout: 30_000 })
})
