// What must hold on every SQLite driver: the store's conformance suite, and all else that uses the driver.
import assert from "node:assert/strict"
import { mkdtempSync, writeFileSync } from "node:fs"
import { defineFlow, open } from "stillrun"
import { openReader, openRecorder } from "stillrun/recorder"
import { backupSqlite, SqliteStore } from "stillrun/sqlite"
import { storeConformance } from "stillrun/testing"

const folder = mkdtempSync("driver-")
let files = 0
for (const { name, run } of storeConformance(() => SqliteStore.layer({ filename: `${folder}/${files++}.db` }))) {
  await run().catch((cause) => Promise.reject(new Error(name, { cause })))
}
assert.ok(files > 20)

const hostsSql = defineFlow({
  name: "sql",
  run: (ctx) =>
    ctx.transaction("all", async (sql) => {
      await sql`CREATE TABLE t (a UNIQUE, b, c); -- nothing follows`
      await sql`INSERT INTO t VALUES (${2n ** 60n}, ${Buffer.from("hi")}, ${undefined})`
      assert.deepEqual(await sql`SELECT * FROM t`, [{ a: 2 ** 60, b: Buffer.from("hi"), c: null }])
      assert.deepEqual(await sql`SELECT ${"é😀"} AS text, ${true} AS yes`, [{ text: "é😀", yes: 1 }])
      await assert.rejects(sql`INSERT INTO t (a) VALUES (${2n ** 60n})`, { code: "SQLITE_CONSTRAINT_UNIQUE" })
      await assert.rejects(sql`SELECT 1; DELETE FROM t`, /more than one statement/)
      return sql`PRAGMA fullfsync`
    }),
})
const store = `${folder}/ledger.db`
const app = await open({ store, flows: [hostsSql] })
assert.deepEqual(await (await app.launch(hostsSql)).result(), [{ fullfsync: 1 }])

const recorder = await openRecorder({ path: store })
await recorder.record({ kind: "noted", source: "observed" })
await recorder.close()
await backupSqlite(store, `${folder}/copy.db`)
await app.close()
const reader = await openReader({ path: `${folder}/copy.db` })
assert.equal(await reader.count({ kind: "noted" }), 1)
await reader.close()
await reader.close()

writeFileSync(`${folder}/notes.txt`, "These are my notes.\n".repeat(20))
await assert.rejects(open({ store: `${folder}/notes.txt` }), /not a SQLite database/)
