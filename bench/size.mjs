// The cases of growth.mjs that are about large values, floods and crowded ledgers. They report CPU time and counts.
import assert from "node:assert/strict"
import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { defineFlow, open } from "stillrun"
import { fetchHandler } from "stillrun/http"
import { inLanes, median } from "./measure.mjs"

async function cpuMillis(task) {
  const before = process.cpuUsage()
  await task()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000
}

const typical = async (task) => median(await inLanes(51, 1, () => cpuMillis(task)))

const withApp = (flows, measure, options) => async (store, size) => {
  const app = await open({ store, flows, ...options })
  return measure(app, size).finally(() => app.close())
}

function inSmallHeap(file, ...args) {
  const program = fileURLToPath(new URL(`../test/processes/${file}`, import.meta.url))
  return String(execFileSync(process.execPath, ["--max-old-space-size=400", program, ...args.map(String)]))
}

const fan = defineFlow({
  name: "fan",
  run: (ctx, size) =>
    ctx.forEach("each", [...new Array(size).keys()], (ctx, n) => ctx.awaitSignal([`s${n}`]), {
      concurrency: "unbounded",
    }),
})
const loop = defineFlow({
  name: "loop",
  async run(ctx, left) {
    if (left === 0) return
    await ctx.receive(["m"])
    return ctx.continueAsNew(left - 1)
  },
})
const stream = defineFlow({
  name: "stream",
  run: (ctx, size) =>
    ctx.activity("talk", async (step) => {
      for (let n = 1; n <= size; n++) {
        step.emit("token", n)
        if (n % 1000 === 0) await step.drained()
      }
    }),
})
const idle = defineFlow({ name: "idle", run: async () => {} })

async function flood(app, flow, size, nameOf) {
  const run = await app.launch(flow, size, { id: "r" })
  await inLanes(size, size, (n) => app.signal("r", nameOf(n), "x".repeat(100)))
  await run.result()
}

export const sizeCases = {
  // The size is megabytes of results, in steps of 10. The readers expect a snapshot of over a quarter of their heap.
  results: [
    [200, 1000],
    async (store, size) => {
      const shape = [size / 10, 10_000_000]
      inSmallHeap("large-history.mjs", store, "launch", ...shape)
      await withApp([], (app) => app.signal("r", "go"), { worker: false })(store)
      assert.equal(Number(inSmallHeap("large-history.mjs", store, "wake", ...shape)), size * 1_000_000)
      const { results, cpuMillis } = JSON.parse(inSmallHeap("large-reads.mjs", store))
      assert(!Object.values(results).includes(false), JSON.stringify(results))
      return { ...results, cpuMillis }
    },
  ],
  digits: [
    [1_600_000, 16_000_000],
    withApp([idle], async (app, size) => {
      const handle = fetchHandler(app, { authorize: () => ({ id: "a", admin: true }) })
      const body = JSON.stringify({ flow: "idle", input: { $stillrun: "BigInt", value: "9".repeat(size) } })
      await handle(new Request("http://localhost/api/runs"))
      const post = () => handle(new Request("http://localhost/api/runs", { method: "POST", body }))
      return { cpuMillis: await cpuMillis(async () => assert.equal((await post()).status, 400)) }
    }),
  ],
  ownSignals: [
    [400, 4000],
    withApp([fan], async (app, size) => ({ cpuMillis: await cpuMillis(() => flood(app, fan, size, (n) => `s${n}`)) })),
  ],
  generations: [
    [150, 1500],
    withApp([loop], async (app, size) => {
      await flood(app, loop, size, () => "m")
      let ledgerKB = 0
      for await (const { payload } of app.subscribe("r")) ledgerKB += JSON.stringify(payload).length / 1000
      return { ledgerKB, explainCpuMillis: await typical(() => app.explain("r")) }
    }),
  ],
  emits: [
    [100_000, 1_000_000],
    withApp([stream], async (app, size) => ({
      cpuMillis: await cpuMillis(async () => (await app.launch(stream, size)).result()),
      peakMB: process.resourceUsage().maxRSS / 1000,
    })),
  ],
  owned: [
    [2000, 20_000],
    withApp(
      [idle],
      async (app, size) => {
        await app.cancel((await app.launch(idle, undefined, { owner: "o", tags: ["rare"] })).id)
        await inLanes(size, 250, () => app.launch(idle, undefined, { owner: "o" }))
        const find = (filter) => async () => assert.equal((await app.list({ owner: "o", ...filter })).runs.length, 1)
        return {
          statusCpuMillis: await typical(find({ status: "cancelled" })),
          tagCpuMillis: await typical(find({ tags: ["rare"] })),
        }
      },
      { worker: false },
    ),
  ],
  decisions: [
    [500, 5000],
    withApp([], async (app, size) => {
      await inLanes(size, 250, () => app.decisions.create({ title: "t", owner: "many" }))
      await app.decisions.create({ title: "t", owner: "one" })
      const find = (filter) => async () => assert.equal((await app.decisions.list(filter)).length, 1)
      return {
        firstPendingCpuMillis: await typical(find({ status: "pending", limit: 1 })),
        ownersFirstCpuMillis: await typical(find({ owner: "many", limit: 1 })),
        rareOwnerCpuMillis: await typical(find({ owner: "one" })),
      }
    }),
  ],
}
