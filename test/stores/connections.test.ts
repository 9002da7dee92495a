// What production does to connections.
import { execFileSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as delay } from "node:timers/promises"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import pg from "pg"
import { defineFlow, open } from "stillrun"
import { Ledger, Store } from "stillrun/ledger"
import { PostgresStore } from "stillrun/postgres"
import { describe, expect, onTestFinished, test } from "vitest"
import { eventually, gate, openApp, reaches } from "../support/apps.js"
import { available, canStartPostgres, freshDatabase, hasPostgres, query, startPostgres } from "../support/postgres.js"
import { hostClient, linkTo } from "./linked.js"
import { create, event, range, refusal, using } from "./support.js"

const quick = defineFlow({ name: "quick", run: (ctx) => ctx.activity("step", () => 1) })
const wait = defineFlow({ name: "wait", run: async (ctx) => (await ctx.receive("go")).payload })
const flows = [quick, wait]

const kindsOf = async (url: string, id: string) =>
  (await query(url, "SELECT kind FROM stillrun_history WHERE run_id = $1 ORDER BY seq", [id])).map(({ kind }) => kind)
const listeners = async (url: string) =>
  (await query(url, "SELECT FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'")).length

/** Resolves once the only worker has stored this many more heartbeats. */
async function heartbeats(url: string, count: number): Promise<void> {
  const seen = new Set<unknown>()
  await eventually(async () => {
    for (const { version } of await query(url, "SELECT version FROM stillrun_records WHERE collection = 'workers'"))
      seen.add(version)
    return delay(100, seen.size > count)
  })
}

describe.skipIf(!hasPostgres)("connections to PostgreSQL", () => {
  test("silent ones are replaced, the listener's too, and a commit that arrives late is not stored again", async () => {
    const direct = await freshDatabase()
    const { link, url } = await linkTo(direct)
    const app = await openApp({ store: url, flows, lease: "5 seconds" })
    const run = await app.launch(wait)
    await reaches(app, run.id, "waiting")
    link.silence()
    await app.signal(run.id, "other")
    await eventually(async () => (await listeners(direct)) === 2)
    link.deliverLate()
    await heartbeats(direct, 1)
    await app.signal(run.id, "go", 5)
    expect(await run.result()).toBe(5)
    expect((await kindsOf(direct, run.id)).filter((kind) => kind === "signal_received")).toHaveLength(2)
  })

  test("a silent one in a transaction step frees its locks, and the step commits once", async () => {
    const direct = await freshDatabase()
    await query(direct, "CREATE TABLE paid (id int PRIMARY KEY)")
    const { link, url } = await linkTo(direct)
    let bodies = 0
    const pay = defineFlow({
      name: "pay",
      run: (ctx) =>
        ctx.transaction("pay", async (sql) => {
          await sql`INSERT INTO paid VALUES (1)`
          if (++bodies === 1) link.silence()
        }),
    })
    await (await (await openApp({ store: url, flows: [pay], lease: "4 seconds" })).launch(pay)).result()
    expect(await query(direct, "SELECT id FROM paid")).toEqual([{ id: 1 }])
  })

  test("within works on the host's new connection while the store's own are silent", async () => {
    const direct = await freshDatabase()
    const { link, url } = await linkTo(direct)
    const [app, host] = [await openApp({ store: url, flows, lease: "60 seconds" }), await hostClient(direct)]
    await (await app.launch(quick)).result()
    link.silence()
    await host.query("BEGIN")
    const run = await app.within(host).launch(quick)
    await host.query("COMMIT")
    link.dropSilent()
    expect(await run.result()).toBe(1)
  })

  test("close does not wait for silent ones, and leaves none open", async () => {
    const { link, url } = await linkTo(await freshDatabase())
    const port = link.port
    const app = await open({ store: url, flows })
    await reaches(app, (await app.launch(wait)).id, "waiting")
    link.silence()
    await app.close()
    const handles = (process as unknown as { _getActiveHandles(): Array<{ remotePort?: number }> })._getActiveHandles
    await eventually(() => !handles.call(process).some(({ remotePort }) => remotePort === port), 5000)
  })

  test("a slow statement is not taken for silence", async () => {
    const url = await freshDatabase()
    const warnings: Array<string> = []
    const app = await openApp({ store: url, flows, lease: "2 seconds", logger: (text: string) => warnings.push(text) })
    await heartbeats(url, 1)
    const host = await hostClient(url)
    await host.query("BEGIN; LOCK TABLE stillrun_labels")
    const listed = app.list({ tags: { any: "one" } })
    await heartbeats(url, 4)
    await host.query("COMMIT")
    expect([(await listed).runs, warnings.filter((text) => text.includes("silent,"))]).toEqual([[], []])
  })

  test("while a host's transaction holds a run, only that run waits, and its signals keep their order", async () => {
    const url = await freshDatabase()
    const app = await openApp({ store: url, flows })
    const [held, host] = [await app.launch(wait), await hostClient(url)]
    await reaches(app, held.id, "waiting")
    await host.query("BEGIN")
    await app.within(host).signal(held.id, "other", 0)
    const behind: Array<Promise<void>> = []
    for (const n of [1, 2, 3]) {
      behind.push(app.signal(held.id, "other", n))
      expect(await (await app.launch(quick)).result()).toBe(1)
    }
    expect((await app.health()).ok).toBe(true)
    const impatient = await openApp({ store: url, worker: false, storeTimeout: 300 })
    await expect(impatient.signal(held.id, "other", 9)).rejects.toThrow(/still open|may or may not/)
    await impatient.close()
    await host.query("COMMIT")
    await Promise.all(behind)
    const signals = (await app.events(held.id)).filter(({ kind }) => kind === "signal_received")
    expect(signals.map(({ payload }) => payload.value).slice(0, 4)).toEqual([0, 1, 2, 3])
  })

  test("while a host's transaction holds a queued run, other limits go on admitting", async () => {
    const url = await freshDatabase()
    const limited = defineFlow({
      name: "limited",
      concurrency: { limit: 1, key: (key: string) => key, holdWhileWaiting: true },
      run: async (ctx, _key: string) => (await ctx.receive("go")).payload,
    })
    const [app, host] = [
      await openApp({ store: url, flows: [limited], storeTimeout: "5 minutes" }),
      await hostClient(url),
    ]
    const first = await app.launch(limited, "a")
    await reaches(app, first.id, "waiting")
    const queued = await app.launch(limited, "a")
    await host.query("BEGIN")
    await app.within(host).signal(queued.id, "go", 2)
    await app.signal(first.id, "go", 1)
    await first.result()
    for (const key of ["b", "c"]) await reaches(app, (await app.launch(limited, key)).id, "waiting")
    await host.query("COMMIT")
    expect(await queued.result()).toBe(2)
  })

  test("heartbeats go on while steps fill the host's pool", async () => {
    const url = await freshDatabase()
    const pool = new pg.Pool({ connectionString: url, max: 2 })
    onTestFinished(() => pool.end())
    const [release, clients] = [gate(), [] as Array<pg.PoolClient>]
    const hog = defineFlow({
      name: "hog",
      run: (ctx) =>
        ctx.activity("hold", async () => {
          const client = await pool.connect()
          clients.push(client)
          await release.promise.finally(() => client.release())
        }),
    })
    const app = await openApp({ store: PostgresStore.fromPool(pool), flows: [hog], lease: "2 seconds" })
    const runs = await Promise.all([app.launch(hog), app.launch(hog)])
    await eventually(() => clients.length === 2)
    await heartbeats(url, 5).finally(release.open)
    for (const run of runs) await run.result()
    expect(clients).toHaveLength(2)
  })

  test("launches with a delay share their queries for the time", async () => {
    const { link, url } = await linkTo(await freshDatabase())
    const app = await openApp({ store: url, worker: false })
    const before = link.roundTrips
    await Promise.all(range(500).map(() => app.launch(quick, undefined, { delay: "1 hour" })))
    expect(link.roundTrips - before).toBeLessThan(50)
  })

  test("large results go one after another, and a small write passes them", async () => {
    const url = await freshDatabase()
    const app = await openApp({ store: url, worker: false })
    const ledger = Context.get(app.runtime.context, Ledger)
    const order: Array<string> = []
    const commit = (id: string, text: string) =>
      Effect.runPromise(
        ledger.commit({ records: [{ collection: "c", key: id, put: { version: id, value: text } }] }),
      ).then(({ ok }) => ok && order.push(id))
    await Promise.all([...["a", "b", "c"].map((id) => commit(id, "x".repeat(9e6))), commit("small", "x")])
    expect(order).toEqual(["a", "small", "b", "c"])
  })

  test("a batch that is too large for one statement takes several, in one transaction", async () => {
    const direct = await freshDatabase()
    const { link, url } = await linkTo(direct)
    const text = "x".repeat(5e6)
    const units = range(3).map((n) => ({ runs: [{ ...create(`r${n}`), events: [{ ...event(), payload: { text } }] }] }))
    const commit = Effect.gen(function* () {
      const [store, before] = [yield* Store, link.roundTrips]
      expect(yield* store.commit(units)).toMatchObject(units.map(() => ({ ok: true })))
      expect(link.roundTrips - before).toBe(5)
    })
    await using(PostgresStore.layer({ url }), commit)
    expect(await query(direct, "SELECT FROM stillrun_events WHERE length(payload) > 5e6")).toHaveLength(3)
  })

  test("those to a server that has become read-only are replaced", async () => {
    const url = await freshDatabase()
    await query(url, "SELECT 1")
    const pool = new pg.Pool({ connectionString: url })
    onTestFinished(() => pool.end())
    const app = await openApp({ store: PostgresStore.fromPool(pool), worker: false, storeTimeout: "20 seconds" })
    const clients = await Promise.all(range(5).map(() => pool.connect()))
    for (const client of clients) await client.query("SET default_transaction_read_only = on")
    for (const client of clients) client.release()
    expect(await app.launch(quick)).toMatchObject({ created: true })
    expect((await pool.query("SHOW transaction_read_only")).rows).toEqual([{ transaction_read_only: "off" }])
  })

  test("a database that defaults to SERIALIZABLE runs flows at once", async () => {
    const url = await freshDatabase()
    await query(
      url,
      `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET default_transaction_isolation = serializable`,
    )
    const apps = [await openApp({ store: url, flows }), await openApp({ store: url, flows })]
    const runs = await Promise.all(range(20).map((n) => apps[n % 2]?.launch(quick, undefined, { id: `r${n >> 1}` })))
    expect(await Promise.all(runs.map((run) => run?.result()))).toEqual(range(20).map(() => 1))
  })
})

const hasGerman = canStartPostgres && available("locales", existsSync("/usr/share/i18n/locales/de_DE"))

describe.skipIf(!canStartPostgres)("a server of its own", () => {
  // Only Debian's build has translations.
  test.skipIf(!hasGerman || process.env.STILLRUN_TEST_POSTGRES_BIN)("in German, a mistake is no outage", async () => {
    const server = await startPostgres({
      prepare(home) {
        execFileSync("localedef", ["-i", "de_DE", "-f", "UTF-8", join(home.cwd, "de_DE.UTF-8")], home)
        return ["lc_messages=de_DE.UTF-8"]
      },
    })
    onTestFinished(server.stop)
    await expect(query(server.url, "SELECT 1 / 0")).rejects.toMatchObject({ severity: "FEHLER" })
    const mistaken = defineFlow({ name: "mistaken", run: (ctx) => ctx.transaction("t", (sql) => sql`SELECT 1 / 0`) })
    const app = await openApp({ store: server.url, flows: [mistaken, quick] })
    await expect((await app.launch(mistaken)).result()).rejects.toThrow("Division durch Null")
    expect(await (await app.launch(quick)).result()).toBe(1)
  })

  test("the CA of the option ssl counts although the URL has an sslmode", async () => {
    let ca = ""
    const server = await startPostgres({
      prepare(home) {
        const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"]
        const files = ["-keyout", "data/server.key", "-out", "data/server.crt"]
        const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"]
        execFileSync("openssl", ["req", "-x509", ...key, ...subject, ...files], { ...home, stdio: "ignore" })
        ca = readFileSync(join(home.cwd, "data/server.crt"), "utf8")
        return ["ssl=on"]
      },
    })
    onTestFinished(server.stop)
    const url = `${server.url}?sslmode=verify-full&application_name=tls`
    expect((await refusal(PostgresStore.layer({ url }))).message).toMatch(/self.signed/)
    const app = await openApp({ store: PostgresStore.layer({ url, listenUrl: url, ssl: { ca } }), flows })
    expect(await (await app.launch(quick)).result()).toBe(1)
    const own = "FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'tls'"
    expect(await query(server.url, `SELECT DISTINCT ssl ${own}`)).toEqual([{ ssl: true }])
    expect(await listeners(server.url)).toBe(1)
  })
})
