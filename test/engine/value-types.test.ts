import { Decimal } from "decimal.js"
import { activity, defineFlow, defineType, open } from "stillrun"
import { Effect } from "stillrun/effect"
import { fetchHandler } from "stillrun/http"
import { expect, it } from "vitest"
import { freshFile, openApp, reaches } from "../support/apps.js"
import { virtualApp } from "../support/virtual-app.js"

const decimal = defineType({
  name: "Decimal",
  is: Decimal.isDecimal,
  encode: String,
  decode: (text) => new Decimal(text),
})

it("stores a host's class in every value, and lets a process without it show the run but not execute it", async () => {
  const flow = defineFlow({
    name: "f",
    async run(ctx, price: Decimal) {
      const { tax, link } = await ctx.activity("tax", () => ({
        tax: [price.times("0.1")],
        link: new URL("https://a.test/b?c"),
      }))
      const { payload } = await ctx.receive("tip")
      return [price.plus(tax[0] ?? 0).plus(payload as Decimal), link]
    },
  })
  const store = await freshFile()
  const taught = await open({ store, flows: [flow], types: [decimal] })
  await taught.launch(flow, new Decimal("0.2"), { id: "r" })
  await reaches(taught, "r", "waiting")
  await taught.close()

  const untaught = await open({ store, flows: [flow] })
  expect((await untaught.snapshot("r")).run.input).toEqual({ $stillrun: "type:Decimal", value: "0.2" })
  await untaught.signal("r", "other")
  await reaches(untaught, "r", "needs_human")
  expect((await untaught.explain("r")).summary).toMatch(/unknown type "type:Decimal". Add it to the types/)
  await untaught.close()

  const app = await openApp({ store, flows: [flow], types: [decimal] })
  await app.resume("r")
  await app.signal("r", "tip", new Decimal("0.1"))
  expect(await app.result("r")).toEqual([new Decimal("0.32"), new URL("https://a.test/b?c")])
  await expect(open({ store, types: [decimal, decimal] })).rejects.toThrow('Two types have the name "Decimal"')
})

it("stores what JSON.stringify would, when told to, in both forms", async () => {
  class Row {
    readonly at = new Date(0)
    readonly total = new Decimal("1.5")
  }
  const run = defineFlow({ name: "async", run: (ctx) => ctx.activity("read", () => new Row(), { encode: "json" }) })
  const workflow = defineFlow({
    name: "effect",
    workflow: () => activity("read", Effect.succeed(new Row()), { encode: "json" }),
  })
  const app = await virtualApp({ flows: [run, workflow] })
  for (const name of ["async", "effect"])
    expect(await (await app.launch(name)).result()).toEqual({ at: "1970-01-01T00:00:00.000Z", total: "1.5" })
})

it("refuses a BigInt from outside that would take long to read", async () => {
  const app = await virtualApp({
    flows: [defineFlow({ name: "f", run: (_ctx, input: bigint) => String(input).length })],
  })
  const handler = fetchHandler(app, { authorize: () => ({ id: "bob", owner: "bob" }) })
  const post = (id: string, value: unknown) => {
    const body = JSON.stringify({ flow: "f", id, input: { $stillrun: "BigInt", value } })
    return handler(new Request("http://test/api/runs", { method: "POST", body })).then(({ status }) => status)
  }
  expect([await post("long", "9".repeat(10_001)), await post("wrapped", ["9"])]).toEqual([400, 400])
  await post("fits", "9".repeat(10_000))
  expect(await app.result("fits")).toBe(10_000)
})

it("refuses a class in place of a test, and names the test to give", () => {
  class Money {}
  const options = { name: "Money", is: Money as never, encode: String, decode: () => new Money() }
  expect(() => defineType(options)).toThrow(/"Money" has a class for is.*instanceof Money/)
})
