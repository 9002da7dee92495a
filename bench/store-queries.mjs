// How long each filter of the store, and a claim, takes among a million runs: the median of five, in milliseconds.
// Usage: node bench/store-queries.mjs [runs]
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import pg from "pg"
import { Store } from "stillrun/ledger"
import { PostgresStore } from "stillrun/postgres"
import { SqliteStore } from "stillrun/sqlite"
import { postgresBin, startPostgres } from "../test/support/postgres-server.mjs"
import Sqlite from "../test/support/sqlite-package.mjs"
import { fillRuns } from "./fill-runs.mjs"

const RUNS = Number(process.argv[2] ?? 1_000_000)
const filters = [
  {},
  { ids: ["run-5", "run-77"] },
  ...["run-1234", "run-", "run-1", "calm-otter-77"].map((prefix) => ({ prefix })),
  ...[["finished"], ["failed"], ["queued", "running", "waiting"]].map((status) => ({ status })),
  ...["common", "rare"].flatMap((name) => [{ flow: name }, { labels: [name] }]),
  { owner: "owner-7" },
  { parent: "run-10" },
  ...[0, RUNS * 1000 - 5000].map((since) => ({ since })),
  ...[5000, RUNS * 500].map((finishedBefore) => ({ finishedBefore })),
  { worker: "worker-0", due: true },
  { flow: "common", status: ["failed"] },
  { flow: "rare", status: ["finished"] },
]
const claim = { worker: "w", flows: [{ name: "common", version: 1 }], limit: 10 }
const operations = [
  ...filters.map((filter) => [JSON.stringify(filter), (store) => store.queryRuns({ ...filter, limit: 50 })]),
  ["claim 10", (store) => store.claim(claim)],
  ["holders", (store) => store.holders],
]

const table = Object.fromEntries(operations.map(([name]) => [name, {}]))
const measure = (layer, fill) =>
  Effect.gen(function* () {
    const store = yield* Store
    yield* Effect.promise(fill)
    for (const [name, operation] of operations) {
      const times = []
      while (times.length < 5) {
        const started = performance.now()
        yield* operation(store)
        times.push(performance.now() - started)
      }
      table[name][store.name] = Number(times.sort((a, b) => a - b)[2].toFixed(1))
    }
  }).pipe(Effect.provide(layer), Effect.runPromise)

const folder = mkdtempSync(join(tmpdir(), "stillrun-bench-"))
const filename = join(folder, "ledger.db")
const fillSqlite = async () => new Sqlite(filename).exec(`PRAGMA cache_size = -500000; ${fillRuns(RUNS)}`).close()
await measure(SqliteStore.layer({ filename }), fillSqlite).finally(() => rmSync(folder, { recursive: true }))

if (postgresBin) {
  const { url, stop } = await startPostgres()
  const fill = async () => {
    const client = new pg.Client(url)
    await client.connect()
    await client.query(`${fillRuns(RUNS)}; ANALYZE`).finally(() => client.end())
  }
  await measure(PostgresStore.layer({ url }), fill).finally(stop)
}
console.table(table)
