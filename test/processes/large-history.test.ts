import { execFile } from "node:child_process"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { defineFlow } from "stillrun"
import { expect, it } from "vitest"
import { evictAtOnce, freshFile, onEachStore, openApp } from "../support/apps.js"

const program = fileURLToPath(new URL("large-history.mjs", import.meta.url))

/** What the worker printed, or the signal that ended it. */
const worker = (...args: ReadonlyArray<string | number>) =>
  promisify(execFile)(process.execPath, ["--max-old-space-size=120", program, ...args.map(String)]).then(
    ({ stdout }) => stdout.trim(),
    ({ signal, stderr }) => signal ?? stderr,
  )

async function woken(store: string, ...size: ReadonlyArray<number>) {
  expect(await worker(store, "launch", ...size)).toBe("")
  await (await openApp({ store, worker: false })).signal("r", "go")
}

onEachStore("a large history", (fresh) => {
  it("is replayed in a heap that is smaller than its results", async () => {
    const store = await fresh()
    await woken(store, 70, 2_000_000)
    expect(await worker(store, "wake", 70, 2_000_000)).toBe("140000000")
  })

  it("is written for a backlog of signals once, not for each generation", async () => {
    const flow = defineFlow({
      name: "loop",
      async run(ctx, next: number): Promise<string> {
        if (next === 300) return "all in order"
        const { payload } = await ctx.receive("item")
        if (next % 50 === 0) await ctx.sleep("evicted", 1)
        return payload === next ? ctx.continueAsNew(next + 1) : `${payload} came for ${next}`
      },
    })
    const store = await fresh()
    const client = await openApp({ store, worker: false })
    await client.launch(flow, 0, { id: "r" })
    await Promise.all(Array.from({ length: 300 }, (_, item) => client.signal("r", "item", item)))
    const app = await openApp({ store, flows: [flow], ...evictAtOnce })
    expect(await app.result("r")).toBe("all in order")
    const copies = (await app.events("r")).flatMap(({ kind, payload }) =>
      kind === "run_continued" ? payload.signals : [],
    )
    expect(copies.length).toBeLessThan(300)
  })
})

it("sets a run aside that kills each worker that wakes it, and launches its onFailure", async () => {
  const store = await freshFile()
  await woken(store, 1, 1)
  const lives = []
  for (let life = 0; life < 5; life++) lives.push(await worker(store, "die", 1, 1))
  expect(lives).toEqual([...Array(4).fill("SIGKILL"), "NeedsHuman\nneeds_human"])
})
