// node --expose-gc bench/launches.mjs [--postgres] [many|fair|schedules|paused|processes]... [--sizes 10000,100000]
// What launching in bulk, fairness, schedules and a pause cost, each at a size and at ten times that.
import assert from "node:assert/strict"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as delay } from "node:timers/promises"
import { parseArgs } from "node:util"
import { defineFlow, open } from "stillrun"
import { pauseReach, policiesUnderKills, shortLived } from "../test/processes/launches.mjs"
import { startPostgres } from "../test/support/postgres-server.mjs"
import { inLanes, median, timed } from "./measure.mjs"

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { postgres: { type: "boolean", default: false }, sizes: { type: "string" } },
})
const rounded = (number) => Number(number.toPrecision(3))
const times = (count, launch) => Array.from({ length: count }, () => launch)
const job = defineFlow({ name: "job", run: (ctx) => ctx.activity("step", () => 1) })

async function withStore(use) {
  const dir = mkdtempSync(join(tmpdir(), "stillrun-bench-"))
  const server = flags.postgres ? await startPostgres({ fsync: true }) : undefined
  try {
    return await use(server?.url ?? join(dir, "ledger.db"))
  } finally {
    await server?.stop()
    rmSync(dir, { recursive: true })
  }
}

const withApp = async (options, use) => open(options).then((app) => use(app).finally(app.close))

/** Launches in commits of 10,000. */
async function fill(store, flow, count, launch, prepare = () => {}) {
  await withApp({ store, worker: false }, async (client) => {
    await prepare(client)
    for (let left = count; left > 0; left -= 10_000)
      await client.launchMany(flow, times(Math.min(left, 10_000), launch))
  })
}

/** The percentage of a core that an idle worker takes, and the milliseconds of a run of another flow beside it. */
const idleCost = (store) => {
  const other = defineFlow({ name: "other", run: (ctx) => ctx.activity("step", () => 1) })
  return withApp({ store, flows: [job, other] }, async (app) => {
    globalThis.gc?.()
    await delay(8000)
    const before = process.cpuUsage()
    await delay(6000)
    const { user, system } = process.cpuUsage(before)
    const runs = await inLanes(21, 1, () => timed(() => app.launch(other).then((run) => run.result())))
    return { "idle, % of a core": rounded((user + system) / 60_000), "another run, ms": rounded(median(runs)) }
  })
}

const CASES = {
  many: [
    [1000, 10_000],
    (store, count) =>
      withApp({ store, worker: false }, async (app) => {
        await app.launchMany(job, times(500, {}))
        await inLanes(200, 1, () => app.launch(job))
        const loop = await timed(() => inLanes(count, 1, () => app.launch(job)))
        const many = await timed(() => app.launchMany(job, times(count, {})))
        return { "loop, ms": rounded(loop), "launchMany, ms": rounded(many), ratio: rounded(loop / many) }
      }),
  ],
  fair: [
    [10_000, 100_000],
    async (store, count) => {
      const results = {}
      for (const [under, ofFlow, ofWorker] of [
        ["flow", 10, 1000],
        ["worker", undefined, 10],
        ["both", 200, 10],
      ]) {
        const seen = { starts: 0, executing: 0, most: 0 }
        const work = async () => {
          const place = ++seen.starts
          seen.most = Math.max(seen.most, ++seen.executing)
          await delay(200 + 200 * Math.random())
          seen.executing--
          return place
        }
        const flow = defineFlow({
          name: under,
          fair: "owner",
          concurrency: ofFlow,
          run: (ctx) => ctx.activity("work", work),
        })
        await fill(store, flow, count, { owner: "large" })
        await withApp({ store, flows: [flow], concurrency: ofWorker }, async (app) => {
          await delay(3000)
          assert.equal(seen.most, 10)
          const passed = await inLanes(7, 1, async () => {
            const run = await app.launch(flow, undefined, { owner: "small" })
            const { starts } = seen
            return (await run.result()) - starts - 1
          })
          results[`starts before it, under ${under}`] = `${median(passed)}, at most ${Math.max(...passed)}`
        })
      }
      return results
    },
  ],
  schedules: [
    [0, 10_000, 100_000],
    async (store, count) => {
      await withApp({ store, worker: false }, (client) =>
        inLanes(count, 200, (n) => client.schedule(`s${n}`, { flow: job, cron: `${n % 60} 0 1 7 *` })),
      )
      return idleCost(store)
    },
  ],
  paused: [
    [0, 10_000, 100_000],
    (store, count) =>
      fill(store, job, count, {}, (client) => client.pause({ flow: "job" })).then(() => idleCost(store)),
  ],
}

for (const name of positionals.length > 0 ? positionals : [...Object.keys(CASES), "processes"]) {
  if (name === "processes") {
    console.log("pause: last attempt after, ms", await withStore((store) => pauseReach({ store })))
    console.log("policies", await withStore((store) => policiesUnderKills({ store, kills: 30 })))
    console.log("short-lived", await withStore((store) => shortLived({ store, kills: 10 })))
    continue
  }
  const [sizes, measure] = CASES[name]
  for (const size of flags.sizes?.split(",").map(Number) ?? sizes)
    console.log(name, size, await withStore((store) => measure(store, size)))
}
