import { defineFlow } from "stillrun"
import type { RunEvent } from "stillrun/core"
import { expect, test } from "vitest"
import { runPastSubscriber } from "../../../test/run-view/stall.mjs"
import { eventOf, scratchApp, scratchStore } from "../../../test/support/scratch-app.js"

const chat = defineFlow({
  name: "chat",
  async run(ctx) {
    await ctx.awaitSignal("go")
    await ctx.activity(
      "model",
      ({ emit, attempt }) => {
        for (let token = 0; token < 600; token++) emit("token", token)
        if (attempt === 1) throw new Error("overloaded")
      },
      { retry: { attempts: 2, delay: 1 } },
    )
  },
})

async function all<A>(items: AsyncIterable<A>): Promise<Array<A>> {
  const seen: Array<A> = []
  for await (const item of items) seen.push(item)
  return seen
}

test("a subscriber that stalls in another process gets every event once and in order", async () => {
  const result = await runPastSubscriber({ store: scratchStore(), events: 3000, subscriber: true })
  expect([result.exact, result.count > 3000]).toEqual([true, true])
})

test("bursts past the broker's buffer are refilled, here and from another connection, as observers see them", async () => {
  const store = scratchStore()
  const observed: Array<RunEvent> = []
  const warnings: Array<unknown> = []
  const broken = () => Promise.reject(new Error("a bug in an observer"))
  const app = await scratchApp({
    store,
    flows: [chat],
    observers: [broken, (event) => observed.push(event)],
    logger: (line) => warnings.push(line),
  })
  const client = await scratchApp({ store, worker: false })
  await app.launch(chat, undefined, { id: "r" })
  const readers = [app, client].map((reader) => all(reader.subscribe("r")))
  await eventOf(client, "r", "run_waiting")
  await app.signal("r", "go")
  const [local, remote] = await Promise.all(readers)
  const stored = await app.events("r")
  expect(stored.at(-1)?.kind).toBe("run_finished")
  for (const seen of [local, remote, observed]) expect(seen).toEqual(stored)
  expect(String(warnings[0])).toContain("a bug in an observer")
  const attempts = (await all(app.subscribe("r", { kinds: ["step_emitted"] }))).map(({ payload }) => payload.attempt)
  expect(attempts).toEqual([...Array(600).fill(1), ...Array(600).fill(2)])
  expect(await all(app.subscribe("r", { from: stored.length }))).toEqual([])
})

test("a subscription ends quietly on abort, fails on close, and refuses bad input", async () => {
  const app = await scratchApp({ flows: [chat], worker: false })
  await app.launch(chat, undefined, { id: "r" })
  const abort = new AbortController()
  for await (const { seq } of app.subscribe("r", { signal: abort.signal })) {
    expect(seq).toBe(0)
    setImmediate(() => abort.abort())
  }
  await expect(all(app.subscribe("none"))).rejects.toMatchObject({ _tag: "RunNotFound" })
  await expect(all(app.subscribe("r", { from: Number.NaN }))).rejects.toMatchObject({ _tag: "InvalidInput" })
  const closing = async () => {
    for await (const _ of app.subscribe("r")) void app.close()
  }
  await expect(closing()).rejects.toMatchObject({ _tag: "StoreUnavailable" })
})

test("a subscription goes on past a failure that was resumed", async () => {
  let broken = true
  const flow = defineFlow({
    name: "flaky",
    run: (ctx) => ctx.activity("work", () => (broken ? Promise.reject(new Error("no")) : 1)),
  })
  const app = await scratchApp({ flows: [flow] })
  const { id } = await app.launch(flow, undefined)
  expect((await all(app.subscribe(id))).at(-1)?.kind).toBe("run_failed")
  broken = false
  await app.resume(id)
  expect((await all(app.subscribe(id))).at(-1)?.kind).toBe("run_finished")
})
