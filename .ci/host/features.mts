import { defineFlow, defineStage, open } from "@stillrun/lite"
import { defineTool, withPipelines } from "@stillrun/pipeline"
import { withStages } from "@stillrun/stage"
import { withTriggers } from "@stillrun/triggers"

const double = defineStage({
  name: "double",
  module: new URL("stage.mjs", import.meta.url).href,
  run: (n: number) => n,
})
const nightly = defineFlow({ name: "nightly", schedule: "0 3 * * *", run: (ctx) => ctx.step("double", 21) })
const shout = defineTool({ name: "shout", description: "Shouts", run: () => "HEY" })

const app = await open({
  store: process.argv[2],
  flows: [nightly],
  features: [withStages([double]), withTriggers(), withPipelines({ tools: [shout] })],
})
const shouted = JSON.stringify(await app.tools.runTool("shout", {}, {})).match(/HEY/)?.[0]
await app.tick(nightly)
const [{ id }] = (await app.list({ flow: "nightly" })).runs
console.log(await app.result(id), (await app.schedules(nightly))[0]?.flow, shouted)
await app.close()
