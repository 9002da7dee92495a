import { execFile } from "node:child_process"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { defineFlow } from "stillrun"
import { expect, it } from "vitest"
import { freshFile, onEachStore, openApp } from "../support/apps.js"

async function node(file: string, ...args: ReadonlyArray<string>): Promise<string> {
  const program = fileURLToPath(new URL(file, import.meta.url))
  return (await promisify(execFile)(process.execPath, ["--max-old-space-size=120", program, ...args])).stdout
}

it("a run whose results are larger than the heap can be read in every bounded way, and is refused in the others", async () => {
  const store = await freshFile()
  await node("large-history.mjs", store, "launch", "64", "2000000")
  await (await openApp({ store, worker: false })).signal("r", "go")
  await node("large-history.mjs", store, "wake", "64", "2000000")
  expect(JSON.parse(await node("large-reads.mjs", store)).results).toEqual({
    ...{ subscribe: true, pages: true, sse: true, socket: true, verify: true, lean: true },
    ...{ explain: "The run finished.", earlyFork: "taken" },
    ...{ snapshot: "LimitExceeded", events: "LimitExceeded", lateFork: "LimitExceeded" },
  })
  const command = (...args: Array<string>) => node("../../dist/cli/bin.js", ...args, "--store", store)
  expect(await command("show", "r")).toContain("page#63")
  expect(JSON.parse(await command("show", "r", "--json", "--no-values")).executions).toHaveLength(65)
  expect((await command("events", "r", "--json", "--max-bytes", "1")).trim().split("\n")).toHaveLength(1)
}, 300_000)

const flow = defineFlow({
  name: "f",
  async run(ctx, input: string) {
    for (let id = 0; id < 20; id++) await ctx.activity("step", () => `secret${"é".repeat(id * id * 300)}`, { id })
    return input
  },
})

onEachStore("bounded reads", (fresh) => {
  it("give every event once, in full pages of at most maxBytes or of one event", async () => {
    const app = await openApp({ store: await fresh(), flows: [flow] })
    const run = await app.launch(flow, "secret", { signal: { name: "unread", payload: "secret" } })
    const followed = []
    for await (const event of app.subscribe(run.id)) followed.push(event)
    const all = await app.events(run.id)
    expect(followed).toEqual(all)
    const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value))
    for (const maxBytes of [0, 1000, 100_000]) {
      for (let from = 0; from < all.length; ) {
        const page = await app.events(run.id, { from, maxBytes })
        const to = from + Math.max(page.length, 1)
        expect(page).toEqual(all.slice(from, to))
        if (page.length > 1) expect(bytesOf(page)).toBeLessThanOrEqual(maxBytes)
        if (to < all.length) expect(bytesOf(all.slice(from, to + 1))).toBeGreaterThan(maxBytes)
        from = to
      }
    }
    const isSecret = (value: unknown) => typeof value === "string" && value.startsWith("secret")
    const whole = JSON.stringify(await app.snapshot(run.id), (_, value) => (isSecret(value) ? undefined : value))
    expect(await app.snapshot(run.id, { values: false })).toEqual(JSON.parse(whole))
    await expect(app.snapshot(run.id, { values: "no" as never })).rejects.toThrow("values must be true or false")
  })
})
