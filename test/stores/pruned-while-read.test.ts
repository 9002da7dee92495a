import { defineFlow } from "stillrun"
import { Context, Effect, Layer } from "stillrun/effect"
import { Store } from "stillrun/ledger"
import { MemoryStore } from "stillrun/testing"
import { expect, it } from "vitest"
import { openApp } from "../support/apps.js"

const flow = defineFlow({
  name: "f",
  async run(ctx, { steps, again }: { steps: number; again?: boolean }) {
    if (again) return ctx.continueAsNew({ steps })
    for (let id = 0; id < steps; id++) await ctx.activity("step", () => id, { id })
  },
})

const PAGE = 1000

it.each([
  ["snapshot", "before its first page", { steps: 1 }, 0],
  ["snapshot", "between two pages", { steps: PAGE }, 1],
  ["events", "before its first page", { steps: 1 }, 0],
  ["events", "between two pages", { steps: PAGE }, 1],
  ["explain", "before its first page", { steps: 1 }, 0],
  ["explain", "in a later generation", { steps: 1, again: true }, 1],
] as const)("%s does not find a run that is pruned %s", async (read, _, input, readsBefore) => {
  let beforeRead = async () => {}
  const store = Layer.map(MemoryStore.layer, (context) => {
    const sound = Context.get(context, Store)
    const readStream: typeof sound.readStream = (query) =>
      Effect.zipRight(
        Effect.promise(() => beforeRead()),
        sound.readStream(query),
      )
    return Context.make(Store, { ...sound, readStream })
  })
  const app = await openApp({ store, flows: [flow] })
  await (await app.launch(flow, input, { id: "r" })).result()
  let reads = 0
  beforeRead = async () => {
    if (reads++ === readsBefore) await app.prune({ olderThan: 0 })
  }
  await expect(app[read]("r")).rejects.toMatchObject({ _tag: "RunNotFound" })
})
