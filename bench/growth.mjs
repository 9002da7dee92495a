// node bench/growth.mjs [case ...]
// Time and memory at one size and at ten times that, each in a new process on a new SQLite file.
import assert from "node:assert/strict"
import { execFileSync } from "node:child_process"
import { mkdtempSync, rmSync, statSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as delay } from "node:timers/promises"
import { defineFlow, open } from "stillrun"
import { inLanes, median, timed } from "./measure.mjs"
import { sizeCases } from "./size.mjs"

const heapMB = () => {
  globalThis.gc()
  return process.memoryUsage().heapUsed / 1e6
}

/** Runs `body` over `size` steps, and restarts the app when half of them have been called. */
async function withRestart(store, size, body) {
  let calls = 0
  let reachHalf
  const half = new Promise((resolve) => (reachHalf = resolve))
  const before = heapMB()
  let heap
  const work = () => {
    if (++calls === size / 2) reachHalf()
    return 1
  }
  const measure = (sum) => {
    heap = heapMB() - before
    return sum
  }
  const flows = [
    defineFlow({
      name: "f",
      run: (ctx) => body(ctx, work).then((sum) => ctx.activity("measure", () => measure(sum))),
    }),
  ]
  const millis = await timed(async () => {
    const first = await open({ store, flows })
    await first.launch("f", undefined, { id: "x" })
    await half
    await first.close()
    const second = await open({ store, flows })
    assert.equal(await second.result("x"), size)
    await second.close()
  })
  return { millis, heapMB: heap, calledAgain: calls - size }
}

const keyed = defineFlow({
  name: "keyed",
  concurrency: { limit: 1, key: (key) => key, holdWhileWaiting: true },
  run: async (ctx, key) => key === "full" && ctx.awaitSignal(["go"]),
})
const waiter = defineFlow({ name: "waiter", run: (ctx) => ctx.awaitSignal(["go"], { timeout: "1 week" }) })
const chain = defineFlow({
  name: "chain",
  async run(ctx, steps) {
    await ctx.awaitSignal(["go"])
    for (let id = 0; id < steps; id++) await ctx.activity("step", () => id, { id })
  },
})
const launchChain = (app, steps) => app.launch(chain, steps, { signal: { name: "go" } }).then((run) => run.result())

const cases = {
  steps: [
    [10_000, 100_000],
    (store, size) =>
      withRestart(store, size, async (ctx, work) => {
        let sum = 0
        for (let id = 0; id < size; id++) sum += await ctx.activity("step", work, { id })
        return sum
      }),
  ],
  forEach: [
    [5000, 50_000],
    (store, size) =>
      withRestart(store, size, async (ctx, work) => {
        const results = await ctx.forEach("items", new Array(size), (ctx) => ctx.activity("item", work), {
          concurrency: 50,
        })
        return results.reduce((sum, one) => sum + one, 0)
      }),
  ],
  backlog: [
    [0, 10_000, 100_000],
    async (store, size) => {
      await using(await open({ store, flows: [keyed], worker: false }), (client) =>
        inLanes(size, 250, () => client.launch(keyed, "full")),
      )
      return using(await open({ store, flows: [keyed] }), async (app) => ({
        otherKeyMillis: median(
          await inLanes(300, 1, () => timed(async () => (await app.launch(keyed, "free")).result())),
        ),
      }))
    },
  ],
  parked: [
    [0, 100_000, 1_000_000],
    async (store, size) => {
      await using(await open({ store, flows: [waiter] }), async (app) => {
        await inLanes(size, 250, () => app.launch(waiter).then(() => {}))
        while (
          (await app.health()).worker.parked > 0 ||
          (await app.list({ status: ["queued", "running"], limit: 1 })).runs.length > 0
        )
          await delay(200)
      })
      const before = heapMB()
      const opened = performance.now()
      return using(await open({ store, flows: [waiter, chain] }), async (app) => {
        await launchChain(app, 1)
        const firstResultMillis = performance.now() - opened
        await delay(5000)
        const cpu = process.cpuUsage()
        await delay(10_000)
        const { user, system } = process.cpuUsage(cpu)
        return { firstResultMillis, idlePercent: (user + system) / 100_000, heapMB: heapMB() - before }
      })
    },
  ],
  subscribers: [
    [100, 1000],
    async (store, size) =>
      using(await open({ store, flows: [chain] }), async (app) => {
        const { id } = await app.launch(chain, 500)
        const follow = async () => {
          let seq = 0
          for await (const event of app.subscribe(id)) assert.equal(event.seq, seq++)
        }
        return {
          millis: await timed(() => Promise.all([inLanes(size, size, follow), app.signal(id, "go")])),
          rssMB: process.memoryUsage.rss() / 1e6,
        }
      }),
  ],
  ...sizeCases,
  // The size is minutes of steady load, pruned as it goes. It runs only when it is named.
  soak: [
    [Number(process.env.MINUTES ?? 30)],
    async (store, minutes) =>
      using(await open({ store, flows: [chain], retention: "30 seconds" }), async (app) => {
        const heaps = []
        let [runs, walMB] = [0, 0]
        for (let tenth = 0; tenth < 10; tenth++) {
          for (const end = performance.now() + minutes * 6000; performance.now() < end; runs += 20) {
            await Promise.all([inLanes(20, 20, () => launchChain(app, 10)), delay(200)])
            walMB = Math.max(walMB, statSync(`${store}-wal`).size / 1e6)
          }
          heaps.push(heapMB().toFixed(1))
        }
        return { runs, largestWalMB: walMB, heapMB: heaps.join(" ") }
      }),
  ],
}

const using = (app, use) => use(app).finally(() => app.close())

const [, script, ...names] = process.argv
if (names[0] === "--one") {
  const dir = mkdtempSync(join(tmpdir(), "stillrun-bench-"))
  const figures = await cases[names[1]][1](join(dir, "ledger.db"), Number(names[2]))
  console.log(JSON.stringify(figures, (_, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value)))
  rmSync(dir, { recursive: true })
} else {
  for (const name of names.length > 0 ? names : Object.keys(cases).filter((name) => name !== "soak")) {
    for (const size of cases[name][0]) {
      console.log(
        name,
        size,
        JSON.parse(execFileSync(process.execPath, ["--expose-gc", script, "--one", name, String(size)])),
      )
    }
  }
}
