// Messages and requests on four workers under `kill -9`. The test runs it small, and bench/messages.mjs at size.
import assert from "node:assert/strict"
import { setTimeout as delay } from "node:timers/promises"
import { defineFlow, defineTopic, open } from "stillrun"
import { seeded, workerFarm } from "../support/workers.mjs"

export const news = defineTopic("news", undefined, { key: () => "all" })

export const flows = [
  ...["first", "second"].map((name) => defineFlow({ name, on: news, run: (_, message) => message })),
  defineFlow({
    name: "reader",
    async run(ctx, seen) {
      for (let id = 0; id < 10; id++) {
        const { payload } = await ctx.receive(news.for("all"), { id })
        if (payload === "end") return seen
        seen.push(payload)
      }
      return ctx.continueAsNew(seen)
    },
  }),
  defineFlow({
    name: "counter",
    async run(ctx, count) {
      for (let id = 0; id < 10; id++) {
        const got = await ctx.receive("count", { id })
        ctx.setState(++count)
        ctx.reply(got, { asked: got.payload, count })
      }
      return ctx.continueAsNew(count)
    },
  }),
]

async function outputsOf(app, flow) {
  const outputs = []
  for (let page = {}; page; page = page.cursor && page) {
    page = await app.list({ flow, limit: 1000, cursor: page.cursor })
    for (const { id } of page.runs) outputs.push(await app.result(id))
  }
  return outputs
}

export async function messagesUnderKills({ store, kills }) {
  const random = seeded(1)
  // On a slow machine every worker dies young, and a run would rightly be set aside for that.
  const farm = workerFarm(
    { store, lease: 2000, limits: { crashes: 1000 } },
    new URL("messages-worker.mjs", import.meta.url),
  )
  const client = await open({ store, flows, worker: false })
  try {
    const readers = await Promise.all([0, 1, 2].map(() => client.launch("reader", [])))
    const counter = await client.launch("counter", 0)
    const workers = Array.from({ length: 4 }, () => farm.start())
    const [sent, counts] = [[], []]
    let killing = true
    const kill = async () => {
      for (let done = 0; done < kills; done++) {
        const worker = workers[done % 4]
        await worker.ready
        await delay(300 + random() * 700)
        await worker.kill()
        assert.equal(worker.output, "")
        workers[done % 4] = farm.start()
      }
      killing = false
    }
    const publish = async () => {
      for (let n = 0; killing; n++, await delay(100))
        await client.publish(news, `client-${n}`).then(() => sent.push(`client-${n}`))
    }
    const ask = async (lane) => {
      for (let n = 0; killing; n++, await delay(100)) {
        const { asked, count } = await client.request(counter.id, "count", `${lane}-${n}`)
        assert.equal(asked, `${lane}-${n}`)
        assert.ok((await client.state(counter.id)) >= count)
        counts.push(count)
      }
    }
    await Promise.all([kill(), publish(), ...Array.from({ length: 8 }, (_, lane) => ask(lane))])
    const hasPublished = ({ pid }) => farm.effects().some(({ published }) => published === `${pid}-19`)
    while (!workers.every(hasPublished)) await delay(50)
    await client.publish(news, "end")
    while ((await client.health()).subscriptions?.every(({ waiting }) => waiting === 0) !== true) await delay(50)

    // A message whose publisher died may or may not be stored, but is so for all or for none.
    const [seen, ...others] = await Promise.all(readers.map((reader) => reader.result()))
    for (const other of others) assert.deepEqual(other, seen)
    assert.equal(new Set(seen).size, seen.length)
    assert.deepEqual(
      seen.filter((message) => message.startsWith("client")),
      sent,
    )
    for (const { published } of farm.effects()) assert.ok(seen.includes(published), `${published} is lost`)
    for (const flow of ["first", "second"])
      assert.deepEqual((await outputsOf(client, flow)).sort(), [...seen, "end"].sort())
    assert.deepEqual(
      counts.sort((a, b) => a - b),
      counts.map((_, n) => n + 1),
    )
    assert.deepEqual((await client.verify()).problems, [])
    return { kills, messages: seen.length, requests: counts.length }
  } finally {
    await client.close()
    await farm.close()
  }
}
