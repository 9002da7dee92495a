// How long `record` takes when the database cannot be written, against its busy timeout: the worst of five.
// Usage: node bench/recorder-faults.mjs
import assert from "node:assert/strict"
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { busyAsync, busySync, openRecorder } from "stillrun/recorder"
import Sqlite from "../test/support/sqlite-package.mjs"

/** Each breaks the ledger, and may give a function that mends what would outlast the case. */
const faults = {
  locked(path) {
    const holder = new Sqlite(path).exec("BEGIN IMMEDIATE")
    return () => holder.close()
  },
  ruined: (path) => writeFileSync(path, "not a database ".repeat(500)),
  "read-only"(path) {
    chmodSync(path, 0o444)
    if (process.geteuid() !== 0) return undefined
    // Permissions do not bind root.
    process.seteuid(65534)
    return () => process.seteuid(0)
  },
}

const table = {}
for (const [name, fault] of Object.entries(faults)) {
  table[name] = {}
  for (const busy of [busySync, busyAsync]) {
    const folder = mkdtempSync(join(tmpdir(), "stillrun-bench-"))
    const path = join(folder, "ledger.db")
    chmodSync(folder, 0o777)
    await (await openRecorder({ path })).close()
    const mend = fault(path)
    const recorder = await openRecorder({ path, busy })
    let worst = 0
    for (let round = 0; round < 5; round++) {
      const started = performance.now()
      await recorder.record({ kind: "state_note", source: "claimed" })
      worst = Math.max(worst, performance.now() - started)
    }
    await recorder.close()
    mend?.()
    assert.equal(readFileSync(`${path}.spool.jsonl`, "utf8").match(/state_note/g).length, 5)
    rmSync(folder, { recursive: true })
    table[name][`ms, busy ${busy}`] = Math.round(worst)
  }
}
console.table(table)
