import * as Effect from "effect/Effect"
import { activity, defineFlow } from "stillrun"
import { expect, test } from "vitest"
import { eventOf, scratchApp, scratchStore } from "../../../test/support/scratch-app.js"

const report = defineFlow({
  name: "report",
  async run(ctx) {
    ctx.log("begin é")
    await ctx.forEach(
      "parts",
      ["a", "b"],
      (part, name) =>
        part.activity("write", async ({ log, artifact }) => {
          log(`${name} one`)
          await new Promise(setImmediate)
          log(`${name} two\n${name} three`)
          artifact({ name, at: new Date(0) })
        }),
      { concurrency: 2 },
    )
    await ctx.awaitSignal("go")
    await ctx.activity("send", ({ log }) => log("sent"))
  },
})

async function followed(chunks: AsyncIterable<{ offset: number; text: string }>, from = 0): Promise<string> {
  let text = ""
  for await (const chunk of chunks) {
    expect(chunk.offset).toBe(from + Buffer.byteLength(text))
    text += chunk.text
  }
  return text
}

test("logs go on across a restart, repeat nothing, and come back by execution, offset and tail", async () => {
  const store = scratchStore()
  const [first, client] = [await scratchApp({ store, flows: [report] }), await scratchApp({ store, worker: false })]
  await first.launch(report, undefined, { id: "r" })
  const remote = followed(client.followLogs("r"))
  await eventOf(first, "r", "run_waiting")
  await first.drain()
  const app = await scratchApp({ store, flows: [report] })
  const local = followed(app.followLogs("r"))
  await app.signal("r", "go")
  await app.result("r")

  const { data, total, truncated } = await app.logs("r")
  expect(data.split("\n").sort()).toEqual([
    "",
    "a one",
    "a three",
    "a two",
    "b one",
    "b three",
    "b two",
    "begin é",
    "sent",
  ])
  expect([await local, await remote, total, truncated]).toEqual([data, data, Buffer.byteLength(data), false])
  expect((await app.logs("r", { execution: "exec:parts/1:write:0" })).data).toBe("b one\nb two\nb three\n")
  expect(await app.logs("r", { execution: "exec:parts/0:write:0", tail: 1 })).toMatchObject({
    data: "a three\n",
    truncated: true,
  })
  expect(await app.logs("r", { tail: 1 })).toEqual({ offset: total - 5, data: "sent\n", total, truncated: true })
  expect(await app.logs("r", { tail: 8 })).toMatchObject({ data, truncated: false })
  expect(await app.logs("r", { from: 7 })).toMatchObject({ offset: 8, data: data.slice(7) })
  expect(await app.logs("r", { from: total + 9 })).toMatchObject({ offset: total, data: "" })
  expect(await followed(app.followLogs("r", { from: total - 3 }), total - 3)).toBe("nt\n")
  await expect(app.logs("r", { execution: "sned" })).rejects.toThrow('Did you mean "send"?')
})

test("Effect.log goes to its step's log, and a log past its limit says that its middle is gone", async () => {
  const lines = Effect.forEach(Array(3000).keys(), (line) => Effect.log(`line ${line}`))
  const flow = defineFlow({ name: "loud", workflow: () => activity("shout", Effect.asVoid(lines)) })
  const app = await scratchApp({ flows: [flow], limits: { logBytes: 20_000 } })
  const run = await app.launch(flow, undefined)
  await run.result()
  const { data, truncated } = await app.logs(run.id)
  expect([data, truncated]).toEqual([
    expect.stringMatching(/line 0\n.*bytes of this log were dropped.*line 2999\n$/s),
    true,
  ])
  let text = ""
  for await (const chunk of app.followLogs(run.id)) text += chunk.text
  expect(text).toBe(data)
  expect((await app.logs(run.id, { execution: "shout", tail: 1 })).data).toContain("line 2999")
})

test("artifacts have versions, and the topology follows the run and its code", async () => {
  const app = await scratchApp({ flows: [report] })
  await (await app.launch(report, undefined, { id: "r", signal: { name: "go" } })).result()
  expect(await app.artifacts("r", "write")).toEqual(
    [1, 2].map((version) => ({ version, writtenAt: expect.any(Number) })),
  )
  expect((await app.artifact("r", "write")).value).toEqual({ name: "b", at: new Date(0) })
  expect((await app.artifact("r", "write", 1)).value).toMatchObject({ name: "a" })
  await expect(app.artifact("r", "write", 3)).rejects.toMatchObject({ _tag: "ArtifactNotFound" })
  await expect(app.artifacts("none", "write")).rejects.toMatchObject({ _tag: "RunNotFound" })
  const topology = await app.topology("r")
  expect(topology).toMatchObject({ name: "report", entry: "parts", staleHash: false })
  expect(topology.edges.slice(0, 2)).toEqual([
    { from: "parts", to: "write" },
    { from: "parts", to: topology.nodes[2]?.id },
  ])
  await app.register([defineFlow({ name: "report", run: async () => "rewritten" })])
  expect((await app.topology("r")).staleHash).toBe(true)
})

test("explain names the holder of a full key, and the worker that is missing", async () => {
  const store = scratchStore()
  const concurrency = { limit: 1, key: () => "acme" }
  const sync = defineFlow({ name: "sync", concurrency, run: (ctx) => ctx.sleep("nap", "3 days") })
  const newer = defineFlow({ name: "sync", version: 2, run: async () => 2 })
  const client = await scratchApp({ store, flows: [sync], worker: false })
  await client.launch(sync, undefined, { id: "first" })
  const other = await scratchApp({ store, flows: [newer] })
  const told = async () => Object.values(await client.explain("first")).join(" ")
  await expect.poll(told).toContain("only version 2")
  await other.register([sync])
  await eventOf(client, "first", "run_waiting")
  await client.launch(sync, undefined, { id: "second" })
  expect(await other.explain("first")).toMatchObject({
    summary: expect.stringContaining("(in 3 days)"),
    next: expect.stringContaining("Nothing to do"),
  })
  expect((await client.explain("second")).waitingOn).toMatchObject([{ type: "slot", limit: 1, holders: ["first"] }])
})

test("find takes an id, a name or a unique prefix of either", async () => {
  const app = await scratchApp({ flows: [report], worker: false })
  const [{ name }] = await Promise.all(["r-1", "r-10", "r-22"].map((id) => app.launch(report, undefined, { id })))
  const found = await Promise.all(
    ["r-1", "r-2", name, name.slice(0, -1)].map(async (text) => (await app.find(text)).id),
  )
  expect(found).toEqual(["r-1", "r-22", "r-1", "r-1"])
  await expect(app.find("r-")).rejects.toThrow("r-10")
  await expect(app.find("x")).rejects.toMatchObject({ _tag: "RunNotFound" })
})
