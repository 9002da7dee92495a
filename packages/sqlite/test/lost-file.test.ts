import { copyFileSync, renameSync, rmSync } from "node:fs"
import { dirname } from "node:path"
import { setTimeout } from "node:timers/promises"
import { defineFlow, open } from "stillrun"
import { openReader, openRecorder } from "stillrun/recorder"
import { expect, it } from "vitest"
import { tempPath } from "../../../test/stores/support.js"

const waits = defineFlow({ name: "waits", run: (ctx) => ctx.awaitSignal(["go"]) })
const openAt = (store: string, worker = true) => open({ store, worker, flows: [waits], storeTimeout: 50 })

const LOSSES: Record<string, (store: string) => void> = {
  "its folder is deleted": (store) => rmSync(dirname(store), { recursive: true }),
  "its WAL is deleted": (store) => rmSync(`${store}-wal`),
  "its WAL is replaced"(store) {
    copyFileSync(`${store}-wal`, `${store}.copy`)
    renameSync(`${store}.copy`, `${store}-wal`)
  },
  "it is replaced"(store) {
    copyFileSync(store, `${store}.copy`)
    renameSync(`${store}.copy`, store)
  },
}

it.each(Object.keys(LOSSES).flatMap((loss) => [true, false].map((worker) => ({ loss, worker }))))(
  "acknowledges nothing once $loss (worker: $worker)",
  async ({ loss, worker }) => {
    const store = tempPath("data/ledger.db")
    await using app = await openAt(store, worker)
    LOSSES[loss](store)
    await expect(app.launch(waits)).rejects.toMatchObject({
      _tag: "StoreUnavailable",
      message: expect.stringContaining("deleted, moved or replaced"),
    })
    expect(await app.health()).toMatchObject({ ok: false, store: { reason: "unreachable" } })
  },
)

it.each(Object.keys(LOSSES))("acknowledges nothing once %s, in a folder that had long been as it was", async (loss) => {
  const store = tempPath("data/ledger.db")
  await using app = await openAt(store, false)
  await setTimeout(100)
  await app.launch(waits)
  LOSSES[loss](store)
  await expect(app.launch(waits)).rejects.toMatchObject({ _tag: "StoreUnavailable" })
})

it("goes on when the ledger is put back", async () => {
  const store = tempPath("data/ledger.db")
  await using app = await openAt(store)
  const run = await app.launch(waits)
  renameSync(dirname(store), `${dirname(store)}.away`)
  await expect(app.signal(run.id, "go")).rejects.toMatchObject({ _tag: "StoreUnavailable" })
  renameSync(`${dirname(store)}.away`, dirname(store))
  await expect.poll(async () => (await app.health()).ok, { timeout: 20_000 }).toBe(true)
  await app.signal(run.id, "go")
  expect(await run.result()).toBe("go")
})

it("has a recorder start a new ledger", async () => {
  const path = tempPath("data/ledger.db")
  await using recorder = await openRecorder({ path })
  await recorder.record({ kind: "before", source: "observed" })
  rmSync(dirname(path), { recursive: true })
  await recorder.record({ kind: "after", source: "observed" })
  await using reader = await openReader({ path })
  expect((await reader.query()).map(({ kind }) => kind)).toEqual(["after"])
})

it("asks macOS for a sync that reaches the disk", async () => {
  const ask = defineFlow({ name: "ask", run: (ctx) => ctx.transaction("ask", (sql) => sql`PRAGMA fullfsync`) })
  await using app = await open({ store: tempPath(), flows: [ask] })
  expect(await (await app.launch(ask)).result()).toEqual([{ fullfsync: 1 }])
})
