import { activity, awaitSignal, defineFlow, type FlowContext, patched, race, sleep } from "stillrun"
import { Effect } from "stillrun/effect"
import { crashEverywhere } from "stillrun/testing"
import { describe, expect, it } from "vitest"
import { settled, virtualApp } from "../support/virtual-app.js"

type Change = "none" | "patched" | "unguarded"

const forms = {
  async: (change: Change, did: Array<string>) =>
    defineFlow({
      name: "order",
      async run(ctx) {
        const { key } = await ctx.race("payment", {
          async paid(ctx) {
            await ctx.awaitSignal(["paid"])
            if (change === "unguarded" || (change === "patched" && (await ctx.patched("receipt"))))
              await ctx.activity("receipt", () => void did.push("receipt"))
          },
          late: (ctx) => ctx.sleep("patience", "1 day"),
        })
        await ctx.activity(key, () => void did.push(key))
        await ctx.sleep("returns", "7 days")
        return key
      },
    }),
  Effect: (change: Change, did: Array<string>) =>
    defineFlow({
      name: "order",
      workflow: () =>
        Effect.gen(function* () {
          const note = (name: string) =>
            activity(
              name,
              Effect.sync(() => void did.push(name)),
            )
          const paid = Effect.gen(function* () {
            yield* awaitSignal(["paid"])
            if (change === "unguarded" || (change === "patched" && (yield* patched("receipt")))) yield* note("receipt")
          })
          const { key } = yield* race("payment", { paid, late: sleep("patience", "1 day") })
          yield* note(key)
          yield* sleep("returns", "7 days")
          return key
        }),
    }),
}

describe.each(Object.entries(forms))("a decided race in the %s form", (_, flow) => {
  it.each([
    ["patched", ["paid"]],
    ["unguarded", ["paid", "receipt"]],
  ] as const)("keeps its winner when that arm gains a step, %s", async (change, effects) => {
    const did: Array<string> = []
    const app = await virtualApp({ flows: [flow("none", did)] })
    const run = await app.launch("order", undefined, { signal: { name: "paid" } })
    await app.advance("2 days")
    await app.restart({ flows: [flow(change, did)] })
    await app.advance("7 days")
    expect(await run.result()).toBe("paid")
    expect(did).toEqual(effects)
  })

  it("runs a step that has the name of its patched, in a run that is new", async () => {
    const did: Array<string> = []
    const app = await virtualApp({ flows: [flow("patched", did)] })
    const run = await app.launch("order", undefined, { signal: { name: "paid" } })
    await app.advance("7 days")
    expect(did).toEqual(["receipt", "paid"])
    const rows = (await app.snapshot(run.id)).executions.filter(({ name }) => name === "receipt")
    expect(rows).toMatchObject([
      { kind: "patched", result: true },
      { kind: "activity", status: "finished" },
    ])
  })

  it("has the same winner with a deploy at any commit", async () => {
    const { crashes, failures } = await crashEverywhere({
      flows: [flow("none", [])],
      deploy: [flow("patched", [])],
      async scenario(app) {
        const run = await app.launch("order", undefined, { signal: { name: "paid" } })
        await app.advance("9 days")
        return run.result()
      },
    })
    expect(crashes).toBeGreaterThan(8)
    expect(failures).toEqual([])
  })
})

const withArms = (...names: ReadonlyArray<string>) =>
  defineFlow({
    name: "order",
    async run(ctx) {
      await ctx.race("first", Object.fromEntries(names.map((name) => [name, (ctx: FlowContext) => ctx.now("at")])))
      await ctx.sleep("later", "1 day")
    },
  })

it("sets a run aside whose winning arm is gone, and crashEverywhere says at which commits", async () => {
  const { crashes, failures } = await crashEverywhere({
    flows: [withArms("a")],
    deploy: [withArms("b")],
    compare: false,
    async scenario(app) {
      await app.launch("order")
      await app.advance("1 day")
    },
  })
  expect(failures.length).toBeGreaterThan(0)
  expect(failures.length).toBeLessThan(crashes)
  for (const { message } of failures) expect(message).toMatch(/^With a deploy just .* set aside: .*the arm "a"/)
})

it.each(["sleep", "sleepUntil"])("tries a failed arm again that is resumed after the %s of the other", async (kind) => {
  let work = (): Promise<string> => Promise.reject(new Error("down"))
  const flow = defineFlow({
    name: "quote",
    async run(ctx) {
      const start = await ctx.now("start")
      return ctx.race("answer", {
        work: async (ctx) => [await ctx.activity("ask", () => work()), await ctx.awaitSignal(["confirmed"])],
        late: (ctx) => (kind === "sleep" ? ctx.sleep("s", "1 hour") : ctx.sleepUntil("s", +start + 3_600_000)),
      })
    },
  })
  const app = await virtualApp({ flows: [flow] })
  const [confirmed, ignored] = [await app.launch(flow), await app.launch(flow)]
  await app.advance("1 day")
  work = async () => "42"
  await Promise.all([app.resume(confirmed.id), app.resume(ignored.id)])
  await app.advance("59 minutes")
  await app.signal(confirmed.id, "confirmed")
  await app.advance("2 minutes")
  expect(await confirmed.result()).toEqual({ key: "work", value: ["42", "confirmed"] })
  expect(await settled(app, ignored.id)).toMatchObject({ output: { key: "late" } })
})
