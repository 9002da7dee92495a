import assert from "node:assert/strict"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { open } from "stillrun"
import Sqlite from "../../support/sqlite-package.mjs"
import { order } from "./flow.mjs"
import { checkOrders, placeOrder, range, startWorker, until } from "./orders.mjs"

/**
 * Four worker processes and a client write to one file, while another connection holds the write lock for
 * `lockMillis`. It throws unless `health()` says so, every run finishes once, and the file is sound.
 */
export async function sqliteLockChaos({ runs, lockMillis }) {
  const folder = mkdtempSync(join(tmpdir(), "stillrun-lock-"))
  const store = join(folder, "ledger.db")
  const workers = await Promise.all(range(4).map(() => startWorker({ STORE: store, LEASE: "15000" })))
  const app = await open({ flows: [order], store, worker: false, logger: () => {} })
  const db = new Sqlite(store, { timeout: 30_000 })
  try {
    db.exec("CREATE TABLE payments (n INTEGER)")
    const half = runs >> 1
    await Promise.all(range(half).map((n) => placeOrder(app, n)))
    db.exec("BEGIN IMMEDIATE")
    const placed = Promise.all(range(runs - half, half).map((n) => placeOrder(app, n)))
    await Promise.all([
      setTimeout(lockMillis),
      until("health() shows the lock", async () => (await app.health()).store.reason === "busy"),
    ])
    db.exec("COMMIT")
    await placed
    await checkOrders((sql) => db.prepare(sql).raw().all(), runs)
    assert.equal(db.pragma("integrity_check", { simple: true }), "ok")
    assert.ok(
      workers.every((worker) => worker.alive()),
      "A worker exited.",
    )
  } finally {
    db.close()
    await Promise.all([app.close(), ...workers.map((worker) => worker.stop())])
    rmSync(folder, { recursive: true })
  }
}
