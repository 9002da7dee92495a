import { type AnyFlow, defineFlow } from "stillrun"
import { type TestApp, type TestAppOptions, testApp } from "stillrun/testing"
import { describe, expect, it, onTestFinished } from "vitest"
import { evictAtOnce, gate, untilAborted } from "../support/apps.js"

const rateLimit = { key: "crm", limit: 5, per: 1000 }

describe.each([
  ["in memory", {}],
  ["evicted at each wait", evictAtOnce],
])("a rate limit, with runs %s", (_, parking: TestAppOptions) => {
  let app: TestApp
  let starts: Array<number>

  async function start(flows: Array<AnyFlow>, options?: TestAppOptions) {
    starts = []
    app = await testApp({ flows, now: 0, patience: 20, ...parking, ...options })
    onTestFinished(async () => {
      const { problems } = await app.verify()
      await app.close()
      expect(problems).toEqual([])
    })
  }

  const note = () => void starts.push(app.now().getTime())
  const launch = (flow: AnyFlow, count: number) => Promise.all(Array.from({ length: count }, () => app.launch(flow)))
  const each = (...times: Array<number>) => times.flatMap((time) => Array(5).fill(time))
  const onStep = defineFlow({ name: "step", run: (ctx) => ctx.activity("put", note, { rateLimit }) })
  const onFlow = defineFlow({
    name: "flow",
    rateLimit: { limit: 5, per: 1000 },
    run: (ctx) => ctx.activity("put", note),
  })

  it.each([onStep, onFlow])("holds for the starts of a $name after the worker was full", async (flow) => {
    const full = gate()
    const slow = defineFlow({ name: "slow", run: (ctx) => ctx.activity("work", () => full.promise) })
    await start([flow, slow], { concurrency: 2 })
    await launch(flow, 20)
    await app.advance(500)
    await launch(slow, 2)
    await app.advance(20_000)
    full.open()
    await app.advance("1 minute")
    expect(starts).toEqual(each(0, 20_500, 21_500, 22_500))
  })

  it("counts an attempt that a crash cut short, and its rerun too", async () => {
    const flow = defineFlow({
      name: "step",
      run: (ctx) => ctx.activity("put", (step) => note() ?? (starts.length <= 5 && untilAborted(step)), { rateLimit }),
    })
    await start([flow])
    await launch(flow, 5)
    await app.advance(100)
    await app.restart({ crash: true })
    await app.advance("1 minute")
    expect(starts).toEqual(each(0, 1000))
  })

  it("does not use a grant twice when the crash comes before its release is saved", async () => {
    let crashed: Promise<void> | undefined
    const once = { key: "crm", limit: 1, per: 1000 }
    const put = () => {
      note()
      crashed ??= app.restart({ crash: true })
    }
    const flow = defineFlow({ name: "step", run: (ctx) => ctx.activity("put", put, { rateLimit: once }) })
    await start([flow])
    await launch(flow, 1)
    await app.idle()
    await crashed
    await app.advance("1 minute")
    expect(starts).toEqual([0, 1000])
  })

  it("is not stopped by runs that no worker can execute, and holds when their worker is back", async () => {
    const gone = defineFlow({ name: "gone", run: (ctx) => ctx.activity("put", note, { rateLimit }) })
    await start([gone, onStep])
    await launch(gone, 15)
    await app.idle()
    await app.restart({ flows: [onStep] })
    await launch(onStep, 5)
    await app.advance("1 minute")
    await app.restart({ flows: [gone, onStep] })
    await app.advance("1 minute")
    expect(starts).toEqual(each(0, 13_000, 60_000, 61_000))
  })
})
