import { inspect } from "node:util"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import { type App, defineFlow, open, Runs } from "stillrun"
import { testApp } from "stillrun/testing"
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest"
import { freshFile, openApp, reaches } from "../support/apps.js"
import { pgbouncer, startPgBouncer } from "../support/pgbouncer.mjs"
import { available, freshDatabase, hasPostgres, query } from "../support/postgres.js"
import { hostClient } from "./linked.js"
import { LIBRARIES, type Library, PRISMA, type Transaction } from "./orms.js"

const ship = defineFlow({ name: "ship", run: (ctx, order: unknown) => ctx.activity("pack", () => order) })
const wait = defineFlow({ name: "wait", run: async (ctx) => (await ctx.receive("go")).payload })
const single = defineFlow({ name: "single", concurrency: 1, run: async (_ctx, n: number) => n })
const flows = [ship, wait, single]
const AWKWARD = { text: `'"\\ ? $1 :name \0 😀`, json: '{"a_b":1}', snake_case: new Date(0) }

describe.skipIf(!hasPostgres)("within", () => {
  let url: string
  let app: App
  let count = 0
  const newId = () => `order-${++count}`
  const stored = async (id: string) => ({
    orders: (await query(url, "SELECT FROM orders WHERE id = $1", [id])).length,
    launches: (await query(url, "SELECT FROM stillrun_history WHERE run_id = $1 AND kind = 'run_launched'", [id]))
      .length,
  })
  const [ONCE, NOTHING] = [
    { orders: 1, launches: 1 },
    { orders: 0, launches: 0 },
  ]
  const order = async ({ handle, run }: Transaction, id: string, through = app) => {
    await run(`INSERT INTO orders VALUES ('${id}')`)
    return through.within(handle).launch(ship, AWKWARD, { id })
  }
  beforeAll(async () => {
    url = await freshDatabase()
    await query(url, "CREATE TABLE orders (id text PRIMARY KEY)")
    app = await open({ store: url, flows })
  })
  afterAll(async () => {
    expect((await app.verify().finally(app.close)).problems).toEqual([])
  })

  describe.each(Object.keys(LIBRARIES).filter((name) => name !== "Prisma" || PRISMA))("%s", (name) => {
    const connect = async (to = url): Promise<Library> => {
      const library = (await LIBRARIES[name]?.(to)) as Library
      onTestFinished(async () => void (await library.close()))
      return library
    }

    test("a commit launches once, and a rollback, a savepoint's too, leaves nothing", async () => {
      const { transaction } = await connect()
      const [kept, undone, lost] = [newId(), newId(), newId()]
      await transaction(async (tx) => {
        expect(await order(tx, kept)).toMatchObject({ id: kept, created: true })
        expect(await stored(kept)).toEqual(NOTHING)
        await tx.run("SAVEPOINT mine")
        await order(tx, undone)
        await tx.run("ROLLBACK TO mine")
      })
      const failing = transaction((tx) => order(tx, lost).then(() => Promise.reject(new Error("declined"))))
      await expect(failing).rejects.toThrow("declined")
      expect(await app.result(kept)).toEqual(AWKWARD)
      expect([await stored(kept), await stored(undone), await stored(lost)]).toEqual([ONCE, NOTHING, NOTHING])
    })

    test("a refusal leaves the transaction usable, and signal and cancel wait for the commit", async () => {
      const { transaction } = await connect()
      const [id, waiting, doomed, queued] = [newId(), await app.launch(wait), await app.launch(wait), newId()]
      const calls = (payload: string) => async (tx: Transaction) => {
        const joined = app.within(tx.handle)
        await order(tx, id)
        expect(await joined.launch(ship, AWKWARD, { id })).toMatchObject({ created: false })
        await expect(joined.launch(ship, 2, { id })).rejects.toMatchObject({ _tag: "RunConflict" })
        await expect(joined.signal("nobody", "go")).rejects.toMatchObject({ _tag: "RunNotFound" })
        await joined.signal(waiting.id, "go", payload, { dedupe: "once" })
        await joined.launch(wait, undefined, { id: queued, delay: "1 hour" })
        await joined.cancel(queued)
        await joined.cancel(doomed.id, { reason: payload })
        if (payload === "lost") throw new Error("declined")
      }
      await expect(transaction(calls("lost"))).rejects.toThrow("declined")
      await transaction(calls("kept"))
      expect(await waiting.result()).toBe("kept")
      await expect(doomed.result()).rejects.toMatchObject({ reason: "kept" })
      await reaches(app, queued, "cancelled")
      expect(await stored(id)).toEqual(ONCE)
    })

    test("it works under SERIALIZABLE, whose failure reaches the host as its library throws it", async () => {
      const { transaction } = await connect()
      const [id, raced] = [newId(), newId()]
      const serializable = (body: (tx: Transaction) => Promise<unknown>) =>
        transaction(async (tx) => {
          await tx.run("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE")
          await tx.run("DELETE FROM orders WHERE false")
          await body(tx)
        })
      await serializable((tx) => order(tx, id))
      const error = await serializable((tx) =>
        app.launch(ship, AWKWARD, { id: raced }).then(() => order(tx, raced)),
      ).then(
        () => ({}),
        (error) => error,
      )
      expect(error._tag).toBeUndefined()
      expect(inspect(error, { depth: 9 })).toContain("40001")
      await app.result(raced)
      await serializable((tx) => order(tx, raced))
      expect([await stored(id), await stored(raced)]).toEqual([ONCE, ONCE])
    })

    test("what is no transaction is refused", async () => {
      const id = newId()
      await expect(app.within((await connect()).outside).launch(ship, 1, { id })).rejects.toThrow("an open transaction")
      expect(await stored(id)).toEqual(NOTHING)
    })

    test.skipIf(!available("PgBouncer", Boolean(pgbouncer)))("it works behind PgBouncer", async () => {
      const pooler = await startPgBouncer(url)
      onTestFinished(pooler.stop)
      const client = await open({ store: pooler.url, worker: false })
      onTestFinished(client.close)
      const [id, { transaction }] = [newId(), await connect(pooler.url)]
      await transaction((tx) => order(tx, id, client))
      expect([await app.result(id), await stored(id)]).toEqual([AWKWARD, ONCE])
    })
  })

  test("another's launch of the same id waits for the host's commit", async () => {
    const [id, host] = [newId(), await hostClient(url)]
    await host.query("BEGIN")
    await app.within(host).launch(ship, 1, { id })
    let isDone = false
    const other = app.launch(ship, 1, { id }).finally(() => (isDone = true))
    expect(await (await app.launch(ship, 2)).result()).toBe(2)
    expect(isDone).toBe(false)
    await host.query("COMMIT")
    expect(await other).toMatchObject({ created: false })
  })

  test("a deadlock reaches one of the hosts unchanged", async () => {
    const runs = [await app.launch(wait), await app.launch(wait)]
    const hosts = [await hostClient(url), await hostClient(url)]
    const signalEach = (shift: number) =>
      Promise.allSettled(hosts.map((host, at) => app.within(host).signal(runs[(at + shift) % 2]?.id ?? "", "other")))
    for (const host of hosts) await host.query("BEGIN")
    await signalEach(0)
    const failures = (await signalEach(1)).flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : []))
    expect(failures).toMatchObject([{ code: "40P01", name: "error" }])
  })

  test("another database is refused, with or without a ledger, and its transaction goes on", async () => {
    const other = await freshDatabase()
    const host = await hostClient(other)
    for (const hasLedger of [false, true]) {
      if (hasLedger) await openApp({ store: other })
      await host.query("BEGIN")
      await expect(app.within(host).launch(ship, 1)).rejects.toThrow("another database")
      expect((await host.query("COMMIT")).command).toBe("COMMIT")
    }
    expect(await query(other, "SELECT id FROM stillrun_runs")).toEqual([])
  })

  test("it refuses a SQLite store, and what is no client", async () => {
    const local = await openApp({ store: await freshFile(), flows })
    await expect(local.within(await hostClient(url)).launch(ship, 1)).rejects.toThrow("needs a PostgreSQL store")
    expect((await local.list()).runs).toEqual([])
    await expect(app.within({} as never).launch(ship, 1)).rejects.toThrow("fromDrizzle")
  })

  test("it works from Effect, with a flow's limit, under another search_path, and in testApp", async () => {
    const host = await hostClient(url)
    await host.query("BEGIN; SET LOCAL search_path = pg_catalog")
    const launch = Effect.flatMap(Runs, (runs) => runs.within(host).launch(single, 7))
    const { id } = await Runtime.runPromise(app.runtime, launch)
    await host.query("COMMIT")
    expect(await app.result(id)).toBe(7)

    const store = await freshDatabase()
    const [tested, inTest] = [await testApp({ store, flows }), await hostClient(store)]
    onTestFinished(tested.close)
    await inTest.query("BEGIN")
    const run = await tested.within(inTest).launch(ship, 8)
    await inTest.query("COMMIT")
    expect(await run.result()).toBe(8)
  })
})
