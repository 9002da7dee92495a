import { inspect } from "node:util"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import * as TestContext from "effect/TestContext"
import pg from "pg"
import { Store, UseEffectClock } from "stillrun/ledger"
import { PostgresStore } from "stillrun/postgres"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { freshDatabase, hasPostgres, query } from "../support/postgres.js"
import { freePort } from "../support/postgres-server.mjs"
import { create, event, range, refusal, using } from "./support.js"

const launchAndAppend = Effect.flatMap(Store, (store) =>
  Effect.all([store.commit([{ runs: [create("a")] }]), store.commit([{ runs: [{ id: "a", events: [event()] }] }])]),
)

describe.skipIf(!hasPostgres)("PostgresStore", () => {
  test("a wrong URL or password gives the cause and never the password", async () => {
    const good = new URL(await freshDatabase())
    const wrong = (parts: Partial<URL>) => Object.assign(new URL(good), parts).href
    const cases = [
      [wrong({ password: "s3cret" }), "password authentication failed"],
      [wrong({ password: "s3cret", port: String(await freePort()) }), "the server is running"],
      [wrong({ pathname: "/nowhere" }), "Create the database"],
      [wrong({ search: "?sslrootcert=missing.pem" }), "missing.pem"],
      [`postgres://user:a/s3cret@${good.host}/db`, "malformed"],
      [`postgres://127.0.0.1:${good.port}/s3cret@${good.host}/db`, "malformed"],
      ["user:s3cret@127.0.0.1/db", "malformed"],
    ] as const
    for (const [url, cause] of cases) {
      const error = await refusal(PostgresStore.layer({ url }))
      expect(error).toMatchObject({ _tag: "StoreUnavailable", message: expect.stringContaining(cause) })
      expect(inspect(error, { depth: 9, showHidden: true })).not.toMatch(
        new RegExp(`s3cret|${good.password || "s3cret"}`),
      )
    }
  })

  test("several stores create the tables at once, and a newer format is refused", async () => {
    const url = await freshDatabase()
    await Promise.all(range(5).map(() => using(PostgresStore.layer({ url }), Effect.void)))
    expect(await query(url, "SELECT version FROM stillrun_migrations ORDER BY 1")).toEqual([
      { version: 1 },
      { version: 2 },
    ])
    await query(url, "INSERT INTO stillrun_migrations VALUES (99, 0)")
    expect((await refusal(PostgresStore.layer({ url }))).message).toContain("newer stillrun")
  })

  test("commits wait for the disk even where the database is set not to", async () => {
    const url = await freshDatabase()
    await using(PostgresStore.layer({ url }), Effect.void)
    await query(
      url,
      `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET synchronous_commit = off;
      CREATE TABLE seen (setting text);
      CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN INSERT INTO seen VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;
      CREATE CONSTRAINT TRIGGER note AFTER INSERT ON stillrun_events INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()`,
    )
    await using(PostgresStore.layer({ url }), launchAndAppend)
    expect(await query(url, "SELECT * FROM seen")).toEqual([{ setting: "on" }, { setting: "on" }])
  })

  test("it tells the time by the server's clock, unless asked to use Effect's", async () => {
    const times = async (effectClock: boolean) => {
      const url = await freshDatabase()
      const layer = Layer.provide(PostgresStore.layer({ url }), Layer.succeed(UseEffectClock, effectClock))
      await using(
        Layer.merge(layer, TestContext.TestContext),
        Effect.zipRight(TestClock.setTime(5000), launchAndAppend),
      )
      return (await query(url, "SELECT at FROM stillrun_history")).map(({ at }) => Number(at))
    }
    expect(await times(true)).toEqual([5000, 5000])
    expect(Math.min(...(await times(false)))).toBeGreaterThan(Date.now() - 3_600_000)
  })

  test("the listener comes back after its connection is killed, and says that it missed news", async () => {
    const url = await freshDatabase()
    const listener = vi.fn()
    const heard = (hints: unknown) =>
      Effect.promise(() => vi.waitFor(() => expect(listener).toHaveBeenCalledWith(hints), 10_000))
    const hints = [{ runId: "a", wake: true }]
    const kill =
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'"
    const publish = Effect.flatMap(Store, (other) => other.transport?.publish(hints) ?? Effect.void)
    await using(
      PostgresStore.layer({ url }),
      Effect.gen(function* () {
        yield* (yield* Store).transport?.subscribe(listener) ?? Effect.void
        yield* heard(undefined)
        listener.mockClear()
        expect(yield* Effect.promise(() => query(url, kill))).toHaveLength(1)
        yield* heard(undefined)
        yield* Effect.provide(publish, PostgresStore.layer({ url }))
        yield* heard(hints)
      }),
    )
  })

  test("on the host's pool, a claim skips a locked run and a write to it is busy", async () => {
    const pool = new pg.Pool({ connectionString: await freshDatabase() })
    const host = await pool.connect()
    onTestFinished(() => {
      host.release()
      return pool.end()
    })
    await using(
      PostgresStore.fromPool(pool),
      Effect.gen(function* () {
        const store = yield* Store
        yield* store.commit([{ runs: [create("locked", { dueAt: 1 }), create("free", { dueAt: 2 })] }])
        yield* Effect.promise(() => host.query("BEGIN; SELECT FROM stillrun_runs WHERE id = 'locked' FOR UPDATE"))
        const { runs } = yield* store.claim({ worker: "w", flows: [{ name: "flow", version: 1 }], limit: 9 })
        expect(runs.map(({ id }) => id)).toEqual(["free"])
        const writes = [false, true].map((wake) =>
          Effect.flip(store.commit([{ runs: [{ id: "locked", wake, events: [event()] }] }])),
        )
        expect(yield* Effect.all(writes, { concurrency: 2 })).toMatchObject([{ reason: "busy" }, { reason: "busy" }])
      }),
    )
    expect((await pool.query("SELECT id FROM stillrun_runs")).rowCount).toBe(2)
  })
})
