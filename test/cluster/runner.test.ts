import { describe, expect, it, onTestFinished } from "vitest"
import { linkTo } from "../stores/linked.js"
import { eventually } from "../support/apps.js"
import { freshDatabase, hasPostgres, query } from "../support/postgres.js"
import { workerFarm } from "../support/workers.mjs"
import { WORKER } from "./chaos.mjs"

describe.skipIf(!hasPostgres)("a runner of stillrun's own cluster", () => {
  it("gives up the connection of its locks when that goes silent, and prints nothing", async () => {
    const store = await freshDatabase()
    const { link, url } = await linkTo(store)
    const farm = workerFarm({ store: url, cluster: { sharding: { shardLockRefreshInterval: 500 } } }, WORKER)
    onTestFinished(() => farm.close())
    const runner = farm.start()
    await runner.ready
    await eventually(async () => (await query(store, "SELECT FROM stillrun_cluster_locks")).length > 0)

    link.silence()
    const beats = new Set<unknown>()
    await eventually(async () => {
      const [row] = await query(store, "SELECT last_heartbeat::text AS beat FROM stillrun_cluster_runners")
      return beats.add(row?.beat).size > 3 || runner.output
    })
    expect(runner.output).toBe("")
  })
})
