import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type App, defineFlow, open } from "stillrun"
import { Store, StoreError } from "stillrun/ledger"
import { SqliteStore } from "stillrun/sqlite"
import { expect, it } from "vitest"
import { eventually, freshFile, gate, openApp, started } from "../support/apps.js"

const other = defineFlow({ name: "other", run: async () => "done" })

const failures = async (app: App, id: string) =>
  (await app.events(id)).filter(({ kind }) => kind === "step_failed" || kind === "step_retrying")

const CALLS: Record<string, (app: App) => Promise<unknown>> = {
  "as it is": (app) => app.launch(other),
  "as a cause": (app) => app.launch(other).catch((cause) => Promise.reject(new Error("no launch", { cause }))),
  "through Effect.runPromise": (app) => Effect.runPromise(Effect.tryPromise(() => app.launch(other))),
}

it.each(Object.entries(CALLS))(
  "a step that lets Draining through %s is stopped, and has not failed",
  async (_, call) => {
    const store = await freshFile()
    const draining = gate()
    const attempts: Array<number> = []
    const flow = defineFlow({
      name: "launcher",
      run: (ctx) =>
        ctx.activity("launch", async ({ attempt }) => {
          attempts.push(attempt)
          await draining.promise
          await call(app)
        }),
    })
    let app = await open({ store, flows: [flow, other] })
    await app.launch(flow, undefined, { id: "r" })
    await started(app, "r", "launch")
    const drained = app.drain()
    await eventually(() =>
      app
        .launch(other)
        .then(undefined, () => "refused")
        .then((result) => result === "refused"),
    )
    draining.open()
    await drained
    app = await openApp({ store, flows: [flow, other] })
    await app.result("r")
    expect(attempts).toEqual([1, 1])
    expect(await failures(app, "r")).toEqual([])
  },
)

it("a step whose call meets an outage of the app's own store starts again, and has not failed", async () => {
  let down = false
  const outage = new StoreError({ reason: "unreachable", message: "down" })
  const failing = Layer.effect(
    Store,
    Effect.map(Store, (store) => ({
      ...store,
      commit: (units: Parameters<typeof store.commit>[0]) =>
        Effect.suspend(() => (down ? Effect.fail(outage) : store.commit(units))),
    })),
  )
  const seen: Array<string> = []
  const flow = defineFlow({
    name: "launcher",
    run: (ctx) =>
      ctx.activity("launch", async ({ attempt }) => {
        down = seen.push(`attempt ${attempt}`) === 1
        await app.launch(other).catch((error) => {
          seen.push(error._tag)
          down = false
          throw error
        })
      }),
  })
  const store = Layer.provide(failing, SqliteStore.layer({ filename: await freshFile() }))
  const app = await openApp({ store, flows: [flow, other], storeTimeout: 200 })
  const run = await app.launch(flow)
  await run.result()
  expect(seen).toEqual(["attempt 1", "StoreUnavailable", "attempt 1"])
  expect(await failures(app, run.id)).toEqual([])
})

it.each([
  ["Draining", (closed: App) => closed.launch(other)],
  ["StoreUnavailable", (closed: App) => closed.list()],
])("%s from another app that stays closed is a failure", async (name, call) => {
  const closed = await open({ store: ":memory:", flows: [other] })
  await closed.close()
  const flow = defineFlow({ name: "caller", run: (ctx) => ctx.activity("call", () => call(closed).then(() => 1)) })
  const app = await openApp({ store: ":memory:", flows: [flow] })
  await expect((await app.launch(flow)).result()).rejects.toMatchObject({ cause: { cause: { name } } })
})
