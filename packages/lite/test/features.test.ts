import * as root from "stillrun"
import * as lite from "stillrun/lite"
import { defineFlow, defineStage, open } from "stillrun/lite"
import { defineTool, withPipelines } from "stillrun/pipeline"
import { StepRunner, withStages } from "stillrun/stage"
import { withTriggers } from "stillrun/triggers"
import { expect, it } from "vitest"

const store = ":memory:"
const nightly = defineFlow({ name: "nightly", schedule: "0 3 * * *", run: async () => "swept" })
const double = defineStage({ name: "double", run: (n: number) => n * 2 })
const staged = defineFlow({ name: "staged", run: (ctx) => ctx.step("double", 21) })

it("exports the root's own values, but for open", () => {
  const differing = Object.entries(lite).filter(([name, value]) => (root as Record<string, unknown>)[name] !== value)
  expect(differing.map(([name]) => name)).toEqual(["open"])
})

it("runs flows and decisions, and has no other methods", async () => {
  const refund = defineFlow({ name: "refund", run: (ctx) => ctx.approve("pay", { title: "Pay it back?" }) })
  await using app = await open({ store, flows: [refund] })
  const run = await app.launch(refund)
  await expect.poll(() => app.decisions.list()).toHaveLength(1)
  await app.cancel(run.id)
  await expect(run.result()).rejects.toMatchObject({ _tag: "RunCancelled" })
  expect(["tick", "pipelines", "tools"].filter((name) => name in app)).toEqual([])
})

it("takes features in any order", async () => {
  const shout = defineTool({ name: "shout", description: "Shouts", run: async () => "HEY" })
  await using app = await open({
    store,
    flows: [nightly, staged],
    features: [withPipelines({ tools: [shout] }), withTriggers(), withStages([double])],
    layer: StepRunner.inProcess,
  })
  expect(await (await app.launch(staged)).result()).toBe(42)
  expect(await app.schedules()).toMatchObject([{ flow: "nightly" }])
  expect((await app.explain("nightly")).next).toContain("stillrun tick nightly")
  expect((await app.tools.list()).map(({ name }) => name)).toContain("shout")
})

it("names the feature that is missing, and its package", async () => {
  const cure = 'features: [withTriggers()], from "@stillrun/triggers"'
  await expect(open({ store, flows: [nightly] })).rejects.toThrow(cure)
  await expect(open({ store, features: [withPipelines()] })).rejects.toThrow(cure)
  await using app = await open({ store, flows: [staged] })
  await expect(app.register(nightly)).rejects.toThrow(cure)
  await expect((await app.launch(staged)).result()).rejects.toThrow('[withStages()], from "@stillrun/stage"')
  await using client = await open({ store, flows: [nightly], worker: false })
  expect(await client.flows()).toMatchObject([{ name: "nightly" }])
})

it("refuses malformed features", async () => {
  await expect(open({ store, features: [withTriggers as never] })).rejects.toThrow("an array such as [withTriggers()]")
  await expect(open({ store, features: [withStages(), withStages()] })).rejects.toThrow("stages twice")
  await expect(open({ store, features: [withStages([1 as never])] })).rejects.toThrow("what defineStage returns")
  expect(() => withTriggers({ concurrency: 0 })).toThrow("concurrency of withTriggers")
  const never = defineFlow({ name: "never", schedule: "61 * * * *", run: async () => {} })
  await expect(open({ store, flows: [never], features: [withTriggers()] })).rejects.toThrow('schedule of flow "never"')
})

it("gives the features new code at a hot reload", async () => {
  const options = { store, key: "lite", flows: [staged], layer: StepRunner.inProcess }
  await using app = await open({ ...options, features: [withStages([double])] })
  const triple = defineStage({ name: "double", run: (n: number) => n * 3 })
  expect(await open({ ...options, features: [withStages([triple])] })).toBe(app)
  expect(await (await app.launch(staged)).result()).toBe(63)
})
