import { type App, defineFlow } from "stillrun"
import { Effect, Runtime } from "stillrun/effect"
import { type RunWrite, Store } from "stillrun/ledger"
import { testApp } from "stillrun/testing"
import { expect, it } from "vitest"

const child = defineFlow({ name: "child", run: (ctx) => ctx.awaitSignal(["never"]) })
const parent = defineFlow({
  name: "parent",
  async run(ctx) {
    await ctx.activity("charge", () => 1, { compensate() {} })
    await ctx.race("first", { quick: (ctx) => ctx.now("at"), slow: (ctx) => ctx.sleep("wait", "1 day") })
    await ctx.child("c", child)
  },
})

/** Appends an event behind the engine's back, as an engine that breaks a guarantee would. */
function forge(app: App, kind: string, payload: Record<string, unknown>, set?: RunWrite["set"]) {
  const events = [{ id: kind, kind, source: "observed" as const, payload }]
  return Runtime.runPromise(
    app.runtime,
    Effect.flatMap(Store, (store) => store.commit([{ runs: [{ id: "p", events, set }] }])),
  )
}

it("finds a skipped compensation, a race's loser that went on, and an orphan", async () => {
  await using app = await testApp({ flows: [parent, child], park: { for: 0 } })
  await app.launch(parent, undefined, { id: "p" })
  await app.idle()
  expect((await app.verify()).problems).toEqual([])
  await forge(app, "step_started", { branch: "first/slow", node: "charge" })
  await forge(app, "run_cancelled", {}, { status: "cancelled" })
  expect((await app.verify()).problems.map(({ message }) => message)).toEqual([
    'It is cancelled, but "charge" was never compensated.',
    '"first/slow/charge" started after its arm had lost the race.',
    expect.stringMatching(/^It has ended, but its child \w+ was not cancelled/),
  ])
})
