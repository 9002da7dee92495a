// How long each filter of `list`, and `explain`, takes among a million runs on SQLite: the median of five.
// Usage: node bench/run-view.mjs [runs]
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { defineFlow, open } from "stillrun"
import Sqlite from "../test/support/sqlite-package.mjs"
import { fillRuns } from "./fill-runs.mjs"

const runs = Number(process.argv[2] ?? 1_000_000)
const folder = mkdtempSync(join(tmpdir(), "stillrun-bench-"))
const store = join(folder, "ledger.db")
await (await open({ store, worker: false })).close()
// The filled runs get a step and a tag each, and belong to no worker, so that none is taken over.
new Sqlite(store)
  .exec(`PRAGMA cache_size = -500000; ${fillRuns(runs)};
    INSERT INTO stillrun_labels SELECT 'n:' || label, run FROM stillrun_labels;
    UPDATE stillrun_labels SET label = 't:' || label WHERE label IN ('common', 'rare');
    UPDATE stillrun_runs SET worker = NULL WHERE worker IS NOT NULL`)
  .close()

const flow = defineFlow({
  name: "order",
  concurrency: 1,
  async run(ctx) {
    for (let id = 0; id < 50; id++) await ctx.activity("work", () => id, { id })
    await ctx.sleep("settle", "3 days")
  },
})
const app = await open({ store, flows: [flow] })
for (const id of ["holder", "queued"]) await app.launch(flow, undefined, { id })
for await (const _ of app.subscribe("holder", { kinds: ["run_waiting"] })) break

const filters = [
  {},
  { cursor: (await app.list({ limit: 1000 })).cursor },
  ...["finished", "failed"].map((status) => ({ status })),
  ...[true, false].map((active) => ({ active })),
  ...["common", "rare"].flatMap((name) => [{ flow: name }, { node: name }, { tags: [name] }]),
  { owner: "owner-7" },
  ...[0, runs * 1000 - 5000].map((since) => ({ since })),
  { flow: "common", status: "failed" },
]
const operations = [
  ...filters.map((filter) => [`list ${JSON.stringify(filter)}`, async () => (await app.list(filter)).runs.length]),
  ...["holder", "queued"].map((id) => [`explain ${id}`, async () => (await app.explain(id)).waitingOn[0].type]),
]
const table = {}
for (const [name, operation] of operations) {
  const times = []
  let found
  while (times.length < 5) {
    const started = performance.now()
    found = await operation()
    times.push(performance.now() - started)
  }
  table[name] = { found, ms: Number(times.sort((a, b) => a - b)[2].toFixed(1)) }
}
await app.close()
rmSync(folder, { recursive: true })
console.table(table)
