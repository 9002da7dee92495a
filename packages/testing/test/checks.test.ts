import { readFileSync } from "node:fs"
import { defineFlow, type FlowContext } from "stillrun"
import { crashEverywhere, replayCheck, type TestApp, testApp } from "stillrun/testing"
import { describe, expect, test, vi } from "vitest"
import { tempPath } from "../../../test/stores/support.js"

const flowOf = (run: (ctx: FlowContext) => Promise<unknown>, version = 1) => defineFlow({ name: "order", version, run })

async function scenario(app: TestApp) {
  const run = await app.launch("order")
  await app.signal(run.id, "go")
  await app.advance("2 days")
  return run.result()
}

describe("crashEverywhere", () => {
  const checkout = (useKey: boolean) => {
    const charges = new Set<string>()
    const flow = flowOf(async (ctx) => {
      await ctx.activity(
        "charge",
        ({ idempotencyKey }) => void charges.add(useKey ? idempotencyKey : crypto.randomUUID()),
      )
      await ctx.awaitSignal(["go"], { id: "go" })
      await ctx.sleep("settle", "1 day")
      return ctx.uuid("receipt")
    })
    return {
      flows: [flow],
      scenario: (app: TestApp) => {
        charges.clear()
        return scenario(app)
      },
      check: () => expect(charges.size).toBe(1),
    }
  }

  test("catches a charge without the idempotency key, and names the point", async () => {
    const { failures } = await crashEverywhere(checkout(false))
    const failure = failures.find(({ commit }) => commit.includes('step_finished "charge"'))
    expect(failure).toMatchObject({ when: "before", message: expect.stringContaining("expected 2 to be 1") })
    expect(await crashEverywhere({ ...checkout(false), only: failure?.point })).toMatchObject({
      crashes: 1,
      failures: [{ when: "before" }],
    })
  })

  test("refuses to pass when there is no crash to try", async () => {
    await expect(crashEverywhere({ ...checkout(true), scenario() {}, check() {} })).rejects.toThrow("committed nothing")
    await expect(crashEverywhere({ ...checkout(true), only: 999 })).rejects.toThrow("only is 999")
  })

  test("passes the same flow with the key, although its output is random", async () => {
    const { crashes, failures } = await crashEverywhere(checkout(true))
    expect(failures).toEqual([])
    expect(crashes).toBeGreaterThanOrEqual(10)
  })

  test("notices a different result without any check", async () => {
    let calls = 0
    const flows = [
      flowOf(async (ctx) => [await ctx.activity("count", () => ++calls), await ctx.awaitSignal(["go"], { id: "go" })]),
    ]
    const counted = (app: TestApp) => {
      calls = 0
      return scenario(app)
    }
    expect((await crashEverywhere({ flows, scenario: counted })).failures[0]?.message).toContain(
      "returned [ 2, 'go' ], but [ 1, 'go' ]",
    )
  })

  test("a transaction step takes effect once at every point", async () => {
    const flow = flowOf(async (ctx) => {
      await ctx.transaction("create", (sql) => sql`CREATE TABLE paid (n)`)
      await ctx.transaction("pay", (sql) => sql`INSERT INTO paid VALUES (1)`)
      await ctx.awaitSignal(["go"], { id: "go" })
      return ctx.transaction("count", (sql) => sql`SELECT n FROM paid`)
    })
    expect(
      (await crashEverywhere({ flows: [flow], scenario, check: (_, rows) => expect(rows).toEqual([{ n: 1 }]) }))
        .failures,
    ).toEqual([])
  })

  test("a scenario that forgets to advance is told so", async () => {
    const flows = [flowOf((ctx) => ctx.sleep("nap", "1 week"))]
    await expect(crashEverywhere({ flows, scenario, timeout: 300 })).rejects.toThrow(/Without any crash.*app\.advance/)
  })
})

test("replayCheck names what new code would break, and runs and writes nothing", async () => {
  const work = vi.fn(() => 1)
  const waitAfter = (first: (ctx: FlowContext) => Promise<unknown>, version = 1) =>
    flowOf((ctx) => first(ctx).then(() => ctx.awaitSignal(["go"], { id: "go" })), version)
  const charge = (ctx: FlowContext) => ctx.activity("charge", work)
  const store = tempPath()
  const app = await testApp({ flows: [waitAfter(charge)], store })
  await app.launch("order", undefined, { id: "waiting" })
  await app.launch("order", undefined, { id: "done", signal: { name: "go" } })
  await app.idle()
  await app.close()
  work.mockClear()
  const before = readFileSync(store)

  const check = (...args: Parameters<typeof waitAfter>) => replayCheck({ flows: [waitAfter(...args)], store })
  const broken = (step: string | undefined, text: string) => ({
    checked: 1,
    problems: [{ runId: "waiting", flow: "order", step, message: expect.stringContaining(text) }],
  })
  expect(await check(charge)).toEqual({ checked: 1, problems: [] })
  expect(await check(async () => "the step was removed")).toEqual({ checked: 1, problems: [] })
  expect(await check((ctx) => ctx.activity("bill", work))).toEqual(broken("charge", '"bill"'))
  expect(await check((ctx) => ctx.sleep("charge", 5))).toEqual(broken("charge", "set aside"))
  expect(await check(() => Promise.reject(new Error("typo")))).toEqual(broken(undefined, "typo"))
  expect(await check(charge, 2)).toEqual(broken(undefined, "version 1"))
  expect(work).not.toHaveBeenCalled()
  expect(readFileSync(store).equals(before)).toBe(true)
})
