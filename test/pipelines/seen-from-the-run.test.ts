import { defineFlow, step } from "stillrun"
import { callTool, defineTool } from "stillrun/pipeline"
import { openReader } from "stillrun/recorder"
import { expect, it, onTestFinished, vi } from "vitest"
import { project } from "../../packages/cli/test/support.js"
import { dump, echo, inMemory, start } from "../../packages/pipeline/test/support.js"
import { shell, withStages } from "../../packages/stage/test/support.js"
import { eventually, freshFile, openApp } from "../support/apps.js"
import { writeFiles } from "../support/projects.js"

const pay = defineTool({ name: "pay", approval: true, run: () => "paid" })
const outer = defineTool({ name: "outer", run: (_, { runTool }) => runTool("pay", {}) })

it("lists and explains what a run's tool asks, and keeps runs with long, like ids apart", async () => {
  const app = await inMemory({ tools: [pay, outer], pipelines: [{ name: "p", steps: [{ tool: "outer" }] }] })
  const ids = ["short", `${"x".repeat(500)}a`, `${"x".repeat(500)}b`]
  for (const id of ids) await app.pipelines.run("p", {}, { id })
  await eventually(async () => (await app.decisions.list({ status: "pending" })).length === 3)
  for (const run of ids) {
    const asked = await app.decisions.list({ run, status: "pending" })
    expect(asked).toMatchObject([{ title: "Allow pay?" }])
    expect(await app.decisions.list({ run, owner: "another" })).toEqual([])
    expect(await app.explain(run)).toMatchObject({
      summary: expect.stringMatching(/^A tool is waiting for anyone to approve "Allow pay\?", until [^(]*\([^(]*\)\.$/),
      waitingOn: [{ type: "decision", decision: asked[0].id }, { type: "step" }],
      next: expect.stringContaining(`stillrun answer ${asked[0].id}`),
    })
    await app.decisions.answer(asked[0].id, { approved: true })
    await app.result(run)
  }
  await expect(app.pipelines.run("p", {}, { id: "stillrun:tools:short" })).rejects.toThrow("reserved")
  await app.prune({ olderThan: 0 })
  expect(await app.decisions.list({ run: "short" })).toEqual([])
})

it("answers a tool by its run, unless that could mean another decision", { timeout: 120_000 }, async () => {
  const { cli, store } = project()
  const flow = defineFlow({
    name: "both",
    run: (ctx) => Promise.all([ctx.approve("own", { title: "Own?" }), ctx.perform(callTool("outer"))]),
  })
  const app = await openApp({ store, flows: [flow], tools: [pay, outer] })
  const run = await app.launch(flow, undefined, { id: "both" })
  await eventually(async () => (await app.decisions.list({ run: "both" })).length === 2)
  const unclear = { code: 1, stderr: expect.stringContaining("can mean 2 decisions") }
  expect(await cli("answer", "both", "--approve")).toMatchObject(unclear)
  await app.decisions.answer({ session: "both" }, { approved: true })
  expect(await cli("answer", "both", "1", "--approve")).toMatchObject(unclear)
  expect(await cli("answer", "both", "--approve")).toMatchObject({ code: 0, stdout: "approved: Allow pay?\n" })
  await run.result()
})

it("says at the terminal that a tool asks, and refuses a misspelt parameter", { timeout: 120_000 }, async () => {
  const { cwd, cli, start } = project()
  writeFiles(cwd, {
    ".stillrun/tools/all.ts": `import { defineTool } from "stillrun/pipeline"
      export default [defineTool({ name: "pay", approval: true, run() {} }), defineTool({ name: "outer", run: (_, { runTool }) => runTool("pay", {}) })]`,
    ".stillrun/pipelines/p.json":
      '{ "name": "p", "params": { "city": { "type": "string" } }, "steps": [{ "tool": "outer" }] }',
  })
  expect(await cli("pipeline", "run", "p", "--params", '{"citty":"Oslo"}')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "city"?'),
  })
  const { seen, done } = start(["pipeline", "run", "p", "--id", "one", "--params", '{"city":"Oslo"}'])
  await expect.poll(() => seen.stderr, { timeout: 60_000 }).toMatch(/pay is waiting.*\n.*stillrun answer \w+/)
  await cli("answer", "one", "--approve")
  expect((await done).code).toBe(0)
})

it("keeps a tool's input with its step, unless it is large or holds a credential", async () => {
  vi.stubEnv("SHOP_KEY", "hunter2-of-the-environment")
  onTestFinished(() => void vi.unstubAllEnvs())
  const kept = [{ city: "Oslo", key: "id", maxTokens: 5, author: "Ada" }, { text: "x".repeat(4000) }]
  const left = [
    { text: "é".repeat(2100) },
    { list: Array(5000).fill(0) },
    { login: { Password: "hunter2" } },
    { headers: { "X-Api-Key": "hunter2" } },
    { args: ["-H", "Bearer hunter2hunter2"] },
    { url: "postgres://ada:hunter2@db/shop" },
    { url: "https://shop.example/?access_token=hunter2" },
    { text: `ghp_hunter2${"a".repeat(29)}` },
    { text: "use hunter2-of-the-environment" },
  ]
  const flow = defineFlow({
    name: "calls",
    async run(ctx) {
      for (const [id, input] of [...kept, ...left].entries()) await ctx.perform(callTool("echo", input, { id }))
    },
  })
  const store = await freshFile()
  const app = await openApp({ store, flows: [flow], tools: [echo] })
  const run = await app.launch(flow, undefined)
  await run.result()
  const { executions } = await app.snapshot(run.id)
  expect(executions.map(({ meta }) => meta?.input)).toEqual([...kept, ...left.map(() => undefined)])
  expect(await dump(store)).not.toContain("hunter2")
})

it("keeps the resolved input of each item, and a stage's input", async () => {
  const app = await inMemory({ tools: [echo] })
  const run = await start(app, { steps: [{ tool: "echo", forEach: [1, 2], inputs: { value: { $param: "item" } } }] })
  await run.result()
  const inputs = (await app.snapshot(run.id)).executions.flatMap(({ meta }) => meta?.input ?? [])
  expect(inputs).toEqual([{ value: 1 }, { value: 2 }])

  const flow = defineFlow({
    name: "staged",
    run: async (ctx) => [
      await ctx.perform(step("one", { issue: 7 })),
      await ctx.perform(step("one", { token: "t" }, { id: 2 })),
    ],
  })
  const staged = (await withStages({ one: shell("echo 1") }, { flows: [flow] })).app
  const { id, result } = await staged.launch(flow, undefined)
  await result()
  expect((await staged.snapshot(id)).executions.map(({ meta }) => meta)).toEqual([{ input: { issue: 7 } }, undefined])
})

it("records who saved a pipeline, and nothing for a refused save", async () => {
  const store = await freshFile()
  const app = await openApp({ store, tools: [echo] })
  const steps = [{ tool: "echo" }]
  await app.pipelines.save({ name: "a", steps }, { by: "ada" })
  await app.pipelines.save({ name: "b", steps })
  await expect(app.pipelines.save({ name: "c", steps: [] }, { by: "bo" })).rejects.toThrow("invalid")
  await expect(app.pipelines.save({ name: "d", steps }, { by: "" })).rejects.toMatchObject({ _tag: "InvalidInput" })
  expect(await app.pipelines.list()).toMatchObject([{ name: "a" }, { name: "b" }])
  const reader = await openReader({ path: store })
  expect(await reader.query({ kind: "pipeline_saved" }).finally(() => reader.close())).toMatchObject([
    { payload: { instance: "default", pipeline: "a", by: "ada" } },
  ])
})

it("points from a $ref to the $param that was meant", async () => {
  const app = await inMemory({ tools: [echo] })
  const steps = [{ tool: "echo", forEach: [], inputs: { value: { $ref: "item.sku" } } }]
  const [problem] = await app.pipelines.validate({ name: "p", steps })
  expect(problem.message).toContain('Did you mean { "$param": "item.sku" }?')
})
