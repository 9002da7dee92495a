import { type AnyFlow, defineFlow } from "stillrun"
import { fetchHandler } from "stillrun/http"
import { type TestApp, type TestAppOptions, testApp } from "stillrun/testing"
import { describe, expect, it, onTestFinished } from "vitest"
import { evictAtOnce, gate } from "../support/apps.js"

const gpu = { concurrency: { key: "gpu", limit: 1 } }

const statuses = (app: TestApp, ...ids: Array<string>) =>
  Promise.all(ids.map(async (id) => (await app.snapshot(id)).run.status))

describe.each([
  ["in memory", {}],
  ["evicted at each wait", evictAtOnce],
])("limits, with runs %s", (_, parking: TestAppOptions) => {
  async function start(...flows: Array<AnyFlow>) {
    const app = await testApp({ flows, patience: 30, ...parking })
    onTestFinished(async () => {
      const { problems } = await app.verify()
      await app.close()
      expect(problems).toEqual([])
    })
    return app
  }

  function occupier() {
    const { promise, open } = gate()
    return { open, flow: defineFlow({ name: "other", run: (ctx) => ctx.activity("use", () => promise, gpu) }) }
  }

  it("never puts a flow's limit and a step's into a circle", async () => {
    const other = occupier()
    const job = defineFlow({
      name: "job",
      concurrency: 1,
      run: (ctx, abortable: boolean) =>
        abortable
          ? ctx.race("r", {
              render: (ctx) => ctx.activity("render", () => 1, gpu),
              abort: (ctx) => ctx.awaitSignal(["abort"]),
            })
          : ctx.activity("render", () => 1, gpu),
    })
    const app = await start(other.flow, job)
    await app.launch(other.flow, undefined, { id: "X" })
    await app.idle()
    for (const id of ["A", "B"]) await app.launch(job, id === "A", { id }).then(app.idle)
    other.open()
    await app.idle()
    expect(await statuses(app, "X", "A", "B")).toEqual(["finished", "finished", "finished"])
  })

  it.each([
    ["renames the step", "draw", gpu],
    ["gives it another key", "render", { concurrency: { key: "cpu", limit: 1 } }],
  ])("gives up a step's ticket after a deploy that %s", async (_, name, options) => {
    const other = occupier()
    const job = (name: string, options: typeof gpu) =>
      defineFlow({
        name: "job",
        async run(ctx) {
          await ctx.activity(name, () => 1, options)
          await ctx.awaitSignal(["end"])
        },
      })
    const app = await start(other.flow, job("render", gpu))
    await app.launch(other.flow, undefined, { id: "X" }).then(app.idle)
    await app.launch("job", undefined, { id: "A" }).then(app.idle)
    await app.restart({ flows: [other.flow, job(name, options)] })
    other.open()
    await app.idle()
    const { slots, executions } = await app.snapshot("A")
    expect(slots).toEqual([])
    expect(executions.find((row) => row.name === name)?.status).toBe("finished")
    const { runs } = await app.list({ status: "finished" })
    expect(runs.map(({ id }) => id)).toEqual(["X"])
  })

  it("keeps no slot for a step that will not start while the run compensates", async () => {
    const other = occupier()
    const job = defineFlow({
      name: "job",
      async run(ctx) {
        await ctx.activity("charge", () => 1, { compensate: () => Promise.reject(new Error("not yet")) })
        await ctx.activity("render", () => 1, gpu)
      },
    })
    const app = await start(other.flow, job)
    await app.launch(other.flow, undefined, { id: "X" }).then(app.idle)
    await app.launch(job, undefined, { id: "A" }).then(app.idle)
    await app.cancel("A").then(app.idle)
    other.open()
    await app.launch(other.flow, undefined, { id: "later" }).then(app.idle)
    expect(await statuses(app, "A", "later")).toEqual(["waiting", "finished"])
  })

  it("names the circle where parents and children share a key, and the cancel that it advises breaks it", async () => {
    const tree = defineFlow({
      name: "tree",
      concurrency: 2,
      async run(ctx, parent: boolean): Promise<void> {
        if (!parent) return
        await ctx.sleep("nap", ctx.run.runId === "P" ? 10 : 20)
        await ctx.child("leaf", "tree", false)
      },
    })
    const app = await start(tree)
    for (const id of ["P", "Q"]) await app.launch(tree, true, { id, owner: id }).then(app.idle)
    await app.advance(15)
    expect((await app.explain("P")).summary).not.toContain("deadlock")
    await app.advance(15)
    await app.launch(tree, false, { id: "late" }).then(app.idle)

    const child = (await app.snapshot("P")).executions[1].child as string
    const toChild = `waits for its child "${child}"`
    const toParent = 'waits for a slot of "flow:tree" held by run "P"'
    expect((await app.explain("P")).summary).toBe(`The run is in a deadlock: run "P" ${toChild}, which ${toParent}.`)
    expect((await app.explain(child)).summary).toContain(`is in a deadlock: run "${child}" ${toParent}, which`)
    const behind = await app.explain("late")
    expect(behind.summary).toContain('waits behind a deadlock: run "P"')
    expect(behind.next).toContain("`stillrun cancel P`")

    const handler = fetchHandler(app, { authorize: () => ({ id: "Q", owner: "Q" }) })
    const seen = await (await handler(new Request("http://localhost/api/runs/Q/explain"))).text()
    expect(seen).toContain("deadlock")
    expect(seen).not.toContain('\\"P\\"')

    await app.cancel("P").then(app.idle)
    expect(await statuses(app, "P", "Q", "late")).toEqual(["cancelled", "finished", "finished"])
  })
})
