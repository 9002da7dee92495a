import * as stillrun from "stillrun"
import { openReader, openRecorder } from "stillrun/recorder"
import { replayCheck } from "stillrun/testing"
import { describe, expect, it } from "vitest"
import { eventually, freshFile, onEachStore, openApp } from "../../support/apps.js"
import { hasRelease, type ReleasedProcess, startRelease } from "../../support/released.js"
import { program } from "./rolling.mjs"
import { sql } from "./sql.js"

const lease = 3000

async function startOld(store: string, options?: stillrun.OpenOptions) {
  const old = await startRelease(new URL("rolling.mjs", import.meta.url), { store, lease, ...options })
  const launch = (middle: string, id = middle) => old.call("app.launch", "order", middle, { id })
  const did = (what: string) => eventually(async () => (await old.call<Array<string>>("done")).includes(what))
  return { ...old, launch, did }
}

const rests = (old: ReleasedProcess, id: string) =>
  eventually(async () => /waiting/.test((await old.call<stillrun.Snapshot>("app.snapshot", id)).run.status))

const formatOf = async (store: string) =>
  Number((await sql(store, "SELECT max(version) AS format FROM stillrun_migrations"))[0].format)

describe.skipIf(!hasRelease)("beside a process of format 1", () => {
  onEachStore("an upgrade", (fresh, kind) => {
    it("takes its runs and gives it no others, while its calls go on working", async () => {
      const store = await fresh()
      const old = await startOld(store, { park: { for: 3_600_000 } })
      for (const middle of ["signal", "approval", "work"]) await old.launch(middle)
      await Promise.all([rests(old, "signal"), rests(old, "approval"), old.did("work work")])
      const before = await old.call<Array<string>>("done")

      const { flows, done } = program(stillrun)
      const client = await openApp({ store, flows, worker: false })
      expect(await formatOf(store)).toBe(2)
      await client.launch("order", "none", { id: "new" })
      await old.call("app.signal", "signal", "go")
      const [decision] = await client.decisions.list({ status: "pending" })
      await old.call("app.decisions.answer", decision.id, { approved: true })
      await old.call("app.launch", "order", "none", { id: "delayed", delay: 1 })
      // It has let go of every run, and has had many polls in which to claim them again.
      await eventually(
        async () => (await sql(store, "SELECT 1 FROM stillrun_runs WHERE worker IS NOT NULL")).length === 0,
      )
      await eventually(async () => /No live worker has the flow/.test((await client.explain("new")).summary))
      expect(await old.call("app.health")).toMatchObject({ store: { ok: true } })

      await openApp({ store, flows, lease })
      const ids = ["signal", "approval", "work", "new", "delayed"]
      expect(await Promise.all(ids.map((id) => old.call("app.result", id)))).toEqual([
        ...ids.slice(0, 3),
        "none",
        "none",
      ])
      expect(await old.call("done")).toEqual([...before, "work aborted"])
      expect(done.toSorted()).toEqual(
        [...ids.map((id) => `${id} last`), "work work", "new first", "delayed first"].sort(),
      )
    })

    it("lets it keep a run that it launches and starts at once, until that waits or has news", async () => {
      const store = await fresh()
      const old = await startOld(store)
      await old.launch("none", "warm")
      await old.call("app.result", "warm")
      const { flows, done } = program(stillrun)
      const client = await openApp({ store, flows, worker: false })
      for (const middle of ["none", "sleep", "signal", "work"]) await old.launch(middle)
      await Promise.all([
        old.call("app.result", "none"),
        rests(old, "sleep"),
        rests(old, "signal"),
        old.did("work work"),
      ])
      await openApp({ store, flows, lease })
      for (const id of ["signal", "work"]) await client.signal(id, "go")
      for (const id of ["sleep", "signal", "work"]) expect(await client.result(id)).toBe(id)
      expect((await old.call<Array<string>>("done")).slice(2).sort()).toEqual(
        ["none first", "none last", "sleep first", "signal first", "work first", "work work", "work aborted"].sort(),
      )
      expect(done.toSorted()).toEqual(["signal last", "sleep last", "work last", "work work"])
    })

    it("is not made by a check of new code", async () => {
      const store = await fresh()
      const old = await startOld(store)
      await old.launch("signal")
      await rests(old, "signal")
      expect(await replayCheck({ store, flows: program(stillrun).flows })).toEqual({ checked: 1, problems: [] })
      expect(await formatOf(store)).toBe(1)
      await old.call("app.signal", "signal", "go")
      expect(await old.call("app.result", "signal")).toBe("signal")
    })

    it("leaves format 1 whole if it fails at its last statement, and is made once by several at a time", async () => {
      const store = await fresh()
      const old = await startOld(store)
      await old.launch("signal")
      await rests(old, "signal")
      const refusal =
        kind === "sqlite"
          ? "CREATE TRIGGER refuse BEFORE INSERT ON stillrun_migrations BEGIN SELECT RAISE(ABORT, 'refused'); END"
          : "ALTER TABLE stillrun_migrations ADD CONSTRAINT refuse CHECK (version < 2)"
      await sql(store, refusal)
      await expect(stillrun.open({ store, worker: false })).rejects.toThrow(/refuse/)
      await old.call("app.signal", "signal", "go")
      expect(await old.call("app.result", "signal")).toBe("signal")

      await sql(
        store,
        kind === "sqlite" ? "DROP TRIGGER refuse" : "ALTER TABLE stillrun_migrations DROP CONSTRAINT refuse",
      )
      await Promise.all([1, 2, 3].map(() => openApp({ store, worker: false })))
      expect(await sql(store, "SELECT version FROM stillrun_migrations ORDER BY 1")).toEqual([
        { version: 1 },
        { version: 2 },
      ])
      await expect(startOld(store)).rejects.toThrow(/newer stillrun/)
    })
  })

  it("the recorder and its reader use the ledger as it is", async () => {
    const path = await freshFile()
    await startOld(path)
    const recorder = await openRecorder({ path })
    await recorder.record({ kind: "note", source: "observed", payload: {} })
    await recorder.close()
    const reader = await openReader({ path })
    expect(await reader.count({ kind: "note" })).toBe(1)
    await reader.close()
    expect(await formatOf(path)).toBe(1)
  })
})
