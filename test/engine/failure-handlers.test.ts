import { activity, defineFlow, type FailureHandler, type FlowContext, NeedsHuman } from "stillrun"
import { Effect, Schema } from "stillrun/effect"
import { crashEverywhere, type TestApp } from "stillrun/testing"
import { expect, it } from "vitest"
import { settled, virtualApp } from "../support/virtual-app.js"

const broken = () => Promise.reject(new Error("down"))
const report: FailureHandler = (ctx, { runId, input, status, error }) =>
  ctx.activity("page", () => [runId, input, status, error.message, ctx.run.owner, ctx.run.context])

async function reports(app: TestApp, flow = "f") {
  await app.idle()
  const { runs } = await app.list({ flow: `${flow}:onFailure` })
  return Promise.all(runs.toReversed().map(({ id }) => app.result(id)))
}

const CAUSES: Record<string, [(ctx: FlowContext) => Promise<unknown>, string, RegExp]> = {
  "a throw": [(ctx) => ctx.activity("a", broken), "failed", /down/],
  "a timeout": [(ctx) => ctx.awaitSignal(["never"]), "failed", /timeout of its launch/],
  "a failed compensation": [
    (ctx) =>
      ctx.activity("a", () => 1, { compensate: () => Promise.reject(new NeedsHuman({ reason: "no" })) }).then(broken),
    "needs_human",
    /compensations failed/,
  ],
}

it.each(Object.entries(CAUSES))(
  "launches onFailure once for %s, at every crash point",
  async (_, [run, status, message]) => {
    const { crashes, failures } = await crashEverywhere({
      flows: [defineFlow({ name: "f", run: (ctx, _input: number) => run(ctx), onFailure: report })],
      async scenario(app) {
        await app.launch("f", 7, { id: "r", owner: "acme", context: { a: 1 }, timeout: "1 hour" })
        await app.advance("2 hours")
        expect(await reports(app)).toEqual([["r", 7, status, expect.stringMatching(message), "acme", { a: 1 }]])
      },
    })
    expect(failures).toEqual([])
    expect(crashes).toBeGreaterThan(7)
  },
)

it("launches it for each ending, with the input as the flow gets it, and lets it be an Effect", async () => {
  const flow = defineFlow({
    name: "f",
    input: Schema.Date,
    run: (ctx) => ctx.activity("a", broken),
    onFailure: (_ctx, { input }) => activity("page", Effect.succeed(input.getTime())),
  })
  const app = await virtualApp({ flows: [flow], onFailure: report, worker: { flows: ["f"] } })
  await app.launch(flow, new Date(5), { id: "r" })
  await app.idle()
  await app.resume("r")
  expect(await reports(app)).toEqual([5, 5])
  await expect(app.launch("f:onFailure")).rejects.toMatchObject({ _tag: "FlowNotFound" })
})

it("launches the app's for no attached child, no cancel and no handler's own failure", async () => {
  let fails = true
  const child = defineFlow({ name: "child", run: broken })
  const flow = defineFlow({
    name: "f",
    async run(ctx) {
      await ctx.child("detached", child, undefined, { detach: true })
      await ctx.child("attached", child)
    },
  })
  const waiting = defineFlow({ name: "waiting", run: (ctx) => ctx.awaitSignal(["never"]) })
  const app = await virtualApp({
    flows: [flow, child, waiting],
    onFailure: (ctx) => ctx.activity("page", () => fails && broken()),
  })
  await app.launch(flow)
  await app.cancel((await app.launch(waiting)).id)
  await app.idle()
  const handlers = (await app.list()).runs.filter(({ flow }) => flow.includes("onFailure"))
  expect(handlers.map(({ flow, status }) => `${flow} ${status}`).sort()).toEqual([
    "child:onFailure failed",
    "f:onFailure failed",
  ])
  fails = false
  const { id } = await app.resume(handlers[0]?.id ?? "")
  expect((await settled(app, id)).status).toBe("finished")
})
