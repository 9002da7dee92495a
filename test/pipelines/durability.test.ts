import { defineFlow, type Pipeline } from "stillrun"
import { crashEverywhere, fakeSink, fakeTool, testApp } from "stillrun/testing"
import { expect, it, onTestFinished } from "vitest"
import { echo, failureOf, inMemory, start, withoutAudit } from "../../packages/pipeline/test/support.js"
import { eventually, gate, onEachStore, openApp } from "../support/apps.js"
import { killedSweep } from "./kill.mjs"

const sinking = (value: unknown, sink: Pipeline["sink"]) => ({ steps: [{ tool: "echo", inputs: { value } }], sink })

onEachStore("pipelines", (fresh) => {
  it("repeat no saved item after kill -9, and a second sweep adds no duplicate", async () => {
    expect(await killedSweep({ store: await fresh(), count: 400 })).toMatchObject({ savedAndRepeated: 0, stored: 400 })
  })

  it("sink by the rules, and settle each record once when sweeps race", async () => {
    const app = await openApp({ store: await fresh(), tools: [echo] })
    const sunk = async (value: unknown, sink: Pipeline["sink"]) =>
      (await (await start(app, sinking(value, sink))).result()).sunk
    const keyed = { collection: "c", key: "sku.id" }
    const [a, b] = [{ sku: { id: 1 } }, { sku: { id: "1\u0000" } }]
    const first = [{ ...a, n: 1, old: true }, { ...b, audit: ["mine"] }, { n: 3 }, 7, null, { ...a, n: 2 }]
    expect(await sunk(first, keyed)).toMatchObject({ seen: 6, added: 2, updated: 1, skipped: 3, errors: 0 })
    expect(await sunk({ ...a, n: 5 }, keyed)).toMatchObject({ seen: 1, added: 0, updated: 1 })
    expect(await sunk([{ ...a, n: 9 }], { ...keyed, mode: "skip" })).toMatchObject({ updated: 0, skipped: 1 })
    expect(await sunk(null, keyed)).toMatchObject({ seen: 0 })
    expect(await app.pipelines.collection("c")).toEqual([
      {
        ...a,
        n: 5,
        old: true,
        audit: [{ step: "sink", detail: expect.stringContaining("echo"), at: expect.any(String) }],
      },
      { ...b, audit: ["mine"] },
    ])
    for (const _ of [1, 2]) await sunk([{ n: 1 }, { n: 1 }], { collection: "log" })
    expect(await app.pipelines.collection("log")).toHaveLength(4)

    const many = Array.from({ length: 600 }, (_, id) => ({ id }))
    await app.pipelines.save({ name: "race", ...sinking(many, { collection: "r", key: "id" }) })
    const all = await Promise.all([1, 2, 3].map(async () => (await (await app.pipelines.run("race")).result()).sunk))
    expect(all.reduce((sum, one) => sum + (one?.added ?? 0), 0)).toBe(600)
    expect(await app.pipelines.collection("r")).toHaveLength(600)
  })

  it("keep every one of many concurrent changes to an instance, and give a new one to one owner", async () => {
    const app = await openApp({ store: await fresh(), tools: [echo] })
    const scope = { instance: "a", owner: "ann" }
    const flatten = (name: string) => ({ name, steps: [{ tool: "flatten", inputs: { items: [] } }] })
    await Promise.all([
      ...["x", "y"].map((name) => app.pipelines.save(flatten(name), scope)),
      ...["k", "l"].map((key) => app.pipelines.configure({ [key]: 1 }, scope)),
      app.pipelines.allow("echo", scope),
      app.pipelines.consent("crm", scope),
      app.pipelines.grant("crm", "repo", scope),
    ])
    expect(await app.pipelines.instance(scope)).toEqual({
      ...{ ...scope, settings: { k: 1, l: 1 }, allowed: ["echo"], disallowed: [], consents: ["crm"] },
      grants: [{ connector: "crm", resource: "repo" }],
    })
    expect((await app.pipelines.list(scope)).map(({ name }) => name)).toEqual(["x", "y"])
    const claims = await Promise.allSettled(
      ["bo", "cy"].map((owner) => app.pipelines.allow("echo", { instance: "b", owner })),
    )
    expect(claims.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"])
  })

  it("wait for a worker that has the host's tools, while any worker runs the built-in ones", async () => {
    const store = await fresh()
    const other = await openApp({ store, flows: [defineFlow({ name: "other", run: () => 1 })] })
    const client = await openApp({ store, tools: [echo], worker: false })
    const needy = await start(client, { steps: [{ tool: "echo", inputs: { value: 1 } }] })
    const plain = await start(client, { steps: [{ tool: "flatten", inputs: { items: [[1]] } }] })
    expect((await plain.result()).output).toEqual([1])
    expect((await other.snapshot(needy.id)).run.status).toBe("queued")
    expect((await other.flows()).map(({ name }) => name)).toEqual(["other"])
    await openApp({ store, tools: [echo] })
    expect((await needy.result()).output).toBe(1)
  })

  it("fire a saved schedule once a tick on two workers, as its owner", async () => {
    const store = await fresh()
    const scope = { instance: "a", owner: "ann" }
    const one = await openApp({ store })
    const savedAt = Date.now()
    const schedule = { cron: "* * * * * *", overlap: "allow" }
    await one.pipelines.save({ name: "tick", schedule, steps: [{ tool: "flatten", inputs: { items: [] } }] }, scope)
    const two = await openApp({ store })
    await eventually(async () => (await two.pipelines.runs(scope)).length >= 4)
    await one.close()
    const [{ runId, startedAt: closedAt }] = await two.pipelines.runs(scope)
    await eventually(async () => (await two.pipelines.runs(scope))[0].startedAt > closedAt)
    const runs = await two.pipelines.runs(scope)
    expect(runs.length).toBeLessThanOrEqual(Math.floor(Date.now() / 1000) - Math.floor(savedAt / 1000))
    expect((await two.snapshot(runId)).run.owner).toBe("ann")
    expect((await two.events(runId))[1]).toMatchObject({ kind: "pipeline_requested", payload: { trigger: "cron" } })
  })
})

it("gives the same records and counts with a crash at every commit", async () => {
  const items = [{ id: 1 }, { id: 2 }, { id: 1, again: true }]
  const steps = [
    { tool: "echo", forEach: items, inputs: { value: { $param: "item" } }, bind: "all" },
    { tool: "dedupeUpsert", inputs: { items: { $ref: "all" }, collection: "keyed", key: "id" } },
    { tool: "echo", inputs: { value: { $ref: "all" } } },
  ]
  const report = await crashEverywhere({
    tools: [echo],
    pipelines: [{ name: "p", steps, sink: { collection: "log" } }],
    async scenario(app) {
      await (await app.pipelines.run("p", {}, { id: "one" })).result()
      const [{ status, added, updated }] = await app.pipelines.runs()
      return [
        status,
        added,
        updated,
        withoutAudit(await app.pipelines.collection("keyed")),
        (await app.pipelines.collection("log")).length,
      ]
    },
    check: (_, result) => void expect(result).toEqual(["finished", 5, 1, [{ id: 1, again: true }, { id: 2 }], 3]),
  })
  expect(report.failures).toEqual([])
  expect(report.crashes).toBeGreaterThan(15)
})

it("keeps a run on its definition, and resumes after an edit only with force", async () => {
  const held = gate()
  let isUp = false
  const first = fakeTool("first", () => held.promise)
  const flaky = fakeTool("flaky", ({ n }) => (isUp || n % 2 === 0 ? n : Promise.reject(new Error("down"))))
  const app = await inMemory({ tools: [first, flaky, echo] })
  const steps = [
    { tool: "first" },
    { tool: "flaky", bind: "each", forEach: [0, 1, 2, 3], inputs: { n: { $param: "item" } } },
  ]
  const run = await start(app, { steps, sink: { collection: "c" } })
  expect(await app.topology(run.id)).toMatchObject({
    ...{ name: "p", entry: "step0", staleHash: false },
    nodes: [{ id: "step0" }, { id: "each", kind: "for_each" }, { id: "sink" }],
  })
  await app.pipelines.save({ name: "p", steps: [{ tool: "echo" }] })
  held.open()
  expect(await failureOf(run)).toContain('each: Tool "flaky" failed for 2 of 4 items, first for item 1: down')
  expect(await app.pipelines.runs()).toMatchObject([
    { status: "failed", errors: 2, detail: expect.stringContaining("down") },
  ])
  expect((await app.topology(run.id)).staleHash).toBe(true)
  await expect(app.resume(run.id)).rejects.toMatchObject({ _tag: "FlowChanged" })
  expect(await failureOf(await app.resume(run.id, { force: true }))).toContain("2 of 4")

  // The same JSON in another order has the same hash.
  await app.pipelines.save({ sink: { collection: "c" }, steps, name: "p" })
  isUp = true
  expect(await (await app.resume(run.id)).result()).toMatchObject({ output: [0, 1, 2, 3] })
  expect([first.calls.length, flaky.calls.map(({ n }) => n)]).toEqual([1, [0, 1, 2, 3, 1, 3, 1, 3]])
  const fork = await app.fork(run.id, { from: "each" })
  await fork.result()
  const { runs } = await app.list()
  expect([runs.length, new Set(runs.map(({ flowHash }) => flowHash)).size, first.calls.length]).toEqual([2, 1, 1])
})

it("fails a run whose writes fail, counts them as errors, and writes them on resume", async () => {
  const sink = fakeSink()
  const app = await inMemory({ tools: [echo], layer: sink.layer })
  sink.failWith(new Error("disk on fire"))
  const run = await start(app, sinking([{ id: 1 }, { id: 2 }, {}], { collection: "c", key: "id" }))
  expect(await failureOf(run)).toContain('sink: The write to "c" failed: disk on fire')
  expect(await app.pipelines.runs()).toMatchObject([{ status: "failed", seen: 3, added: 0, skipped: 1, errors: 2 }])
  sink.failWith()
  await (await app.resume(run.id)).result()
  expect(await app.pipelines.runs()).toMatchObject([{ status: "finished", added: 2, errors: 0 }])
  expect([withoutAudit(sink.collection("c")), await app.pipelines.collection("c")]).toEqual([
    [{ id: 1 }, { id: 2 }],
    [],
  ])
})

it("retries, times out and follows schedules on virtual time, past one that is broken", async () => {
  const slow = fakeTool("slow", () => (slow.calls.length % 2 === 1 ? new Promise(() => {}) : "done"))
  const steps = [{ tool: "slow", timeout: "1 minute", retry: { attempts: 2, delay: "5 minutes" } }]
  const warnings: Array<string> = []
  const app = await testApp({
    ...{ now: "2030-01-01T00:30:00Z", tools: [slow], patience: 200, logger: (message) => void warnings.push(message) },
    pipelines: [
      { name: "broken", schedule: "61 * * * *", steps },
      { name: "hourly", schedule: "0 * * * *", steps },
    ],
  })
  onTestFinished(app.close)
  expect(warnings.join()).toContain("bad cron expression")
  await expect(app.pipelines.save({ name: "x", schedule: "soon", steps })).rejects.toThrow("schedule: ")
  await app.pipelines.save({
    name: "saved",
    schedule: "45 * * * *",
    steps: [{ tool: "flatten", inputs: { items: [] } }],
  })
  await app.advance("1 hour")
  await app.restart({ crash: true })
  await app.advance("1 hour")
  await app.pipelines.remove("saved")
  await app.advance("1 hour")
  const runs = (await app.pipelines.runs()).reverse()
  expect(
    runs.map(({ pipeline, startedAt }) => `${pipeline} ${new Date(startedAt).toISOString().slice(11, 16)}`),
  ).toEqual([...["saved 00:45", "hourly 01:00", "saved 01:45", "hourly 02:00", "hourly 03:00"]])
  expect([new Set(runs.map(({ status, trigger }) => `${status} ${trigger}`)), slow.calls.length]).toEqual([
    new Set(["finished cron"]),
    6,
  ])
})

it("saves a step's output as it is, which a test can stub, also when it looks like a report", async () => {
  const app = await testApp({ tools: [echo] })
  onTestFinished(app.close)
  const value = { $report: { errors: 9 }, output: 1 }
  app.stub("geo", () => ({ lat: 59 }))
  const steps = [
    { tool: "echo", bind: "geo" },
    { tool: "echo", inputs: { value: { ...value, at: { $ref: "geo.lat" } } } },
  ]
  expect((await (await start(app, { steps })).result()).output).toEqual({ ...value, at: 59 })
  expect(await app.pipelines.runs()).toMatchObject([{ errors: 0 }])
})
