// node large-history.mjs <store> <launch | wake | die> <steps> <bytes of each result>
import { defineFlow, open } from "../../dist/sdk/public.js"

const [store, mode, steps, bytes] = process.argv.slice(2)

const flow = defineFlow({
  name: "large",
  async run(ctx) {
    if (mode === "die") process.kill(process.pid, "SIGKILL")
    let total = 0
    for (let id = 0; id < Number(steps); id++)
      total += (await ctx.activity("page", () => "x".repeat(Number(bytes)), { id, compensate() {} })).length
    await ctx.awaitSignal(["go"])
    return total
  },
  onFailure: (_ctx, { status }) => status,
})

const app = await open({ store, flows: [flow], lease: "2 seconds", limits: { crashes: 1 } })
if (mode === "launch") {
  await app.launch(flow, undefined, { id: "r" })
  while ((await app.list({ status: "waiting" })).runs.length === 0) await new Promise((wake) => setTimeout(wake, 50))
} else console.log(await app.result("r").catch(({ _tag }) => _tag))
if (mode === "die") console.log(await app.result((await app.list({ parent: "r" })).runs[0].id))
await app.close()
