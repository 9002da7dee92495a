import { defineFlow, type OpenOptions } from "stillrun"
import { Effect, Layer } from "stillrun/effect"
import { Store, type Unit } from "stillrun/ledger"
import { MemoryStore } from "stillrun/testing"
import { expect, it } from "vitest"
import { onEachStore, openApp } from "../support/apps.js"

/** A store in which a signal gets in before every commit of the run's worker, as under an endless flood. */
async function flooded(options: OpenOptions) {
  const sent = { signals: 0 }
  const store = Layer.provide(
    Layer.effect(
      Store,
      Effect.map(Store, (inner) => ({
        ...inner,
        commit: (units: ReadonlyArray<Unit>) =>
          Effect.gen(function* () {
            if (units.some((unit) => unit.runs?.[0]?.expect?.epoch !== undefined)) {
              const events = [
                {
                  id: `s${sent.signals}`,
                  kind: "signal_received",
                  source: "observed" as const,
                  payload: { name: "tick", value: sent.signals },
                },
              ]
              const [result] = yield* inner.commit([{ runs: [{ id: "r", expect: { ended: false }, events }] }])
              if (result?.ok) sent.signals++
            }
            return yield* inner.commit(units)
          }),
      })),
    ),
    MemoryStore.layer,
  )
  return { app: await openApp({ ...options, store }) }
}

it("ends a run, and cancels its open decisions, although a signal gets in before each of its commits", async () => {
  const flow = defineFlow({
    name: "f",
    async run(ctx) {
      void ctx.approve("left open", { title: "Open?" })
      const { key } = await ctx.race("first", {
        asked: (ctx) => ctx.approve("withdrawn", { title: "Go?" }),
        slept: (ctx) => ctx.sleep("short", 20),
      })
      return key
    },
  })
  const { app } = await flooded({ flows: [flow] })
  expect(await (await app.launch(flow, undefined, { id: "r" })).result()).toBe("slept")
  expect((await app.decisions.list()).map(({ status }) => status)).toEqual(["cancelled", "cancelled"])
})

it("continues as new under that flood, and loses and repeats no signal", async () => {
  const flow = defineFlow({
    name: "f",
    async run(ctx, taken: Array<unknown>): Promise<Array<unknown>> {
      if (taken.length === 30) return taken
      const payloads = [...taken]
      for (let id = 0; id < 3; id++) payloads.push((await ctx.receive("tick", { id })).payload)
      return ctx.continueAsNew(payloads)
    },
  })
  const { app } = await flooded({ flows: [flow] })
  expect(await (await app.launch(flow, [], { id: "r" })).result()).toEqual([...Array(30).keys()])
})

onEachStore("a flood of signals", (fresh) => {
  it("is refused soon after the flow has returned", async () => {
    const flow = defineFlow({ name: "f", run: (ctx) => ctx.awaitSignal(["tick"]) })
    const app = await openApp({ store: await fresh(), flows: [flow] })
    const { id } = await app.launch(flow)
    const send = async () => {
      for (let sent = 0; sent < 3000; sent++) await app.signal(id, "tick")
    }
    const senders = await Promise.allSettled([send(), send(), send(), send()])
    expect(senders).toMatchObject(Array(4).fill({ reason: { _tag: "RunEnded" } }))
  })
})
