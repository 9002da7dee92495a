// node relay.mjs <ledger> <0, 1 or 2>
// Three processes share a ledger. Each launches runs that only the next can execute, and each run adds 1 to a counter.
import assert from "node:assert/strict"
import { defineFlow, open } from "stillrun"

const [store, place] = [process.argv[2], Number(process.argv[3])]
const RUNS = 30
const flows = [0, 1, 2].map((index) =>
  defineFlow({
    name: `leg-${index}`,
    run: (ctx) =>
      ctx.transaction("count", async (sql) => {
        await sql`CREATE TABLE IF NOT EXISTS counter (n)`
        const [{ n }] = await sql`INSERT INTO counter SELECT count(*) + 1 FROM counter RETURNING n`
        return n
      }),
  }),
)

const app = await open({ store, flows, worker: { flows: [`leg-${place}`] } })
for (let n = 0; n < RUNS; n++) await app.launch(flows[(place + 1) % 3], undefined, { id: `${place}-${n}` })
const finished = async () => (await app.list({ status: "finished", limit: 3 * RUNS })).runs
while ((await finished()).length < 3 * RUNS) await new Promise((resolve) => setTimeout(resolve, 50))
const counts = await Promise.all((await finished()).map(({ id }) => app.result(id)))
assert.deepEqual(
  counts.sort((a, b) => a - b),
  Array.from(counts, (_, index) => index + 1),
)
assert.deepEqual((await app.verify()).problems, [])
await app.close()
console.log(`${RUNS} runs`)
