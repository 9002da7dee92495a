// What an operation's declaration gives to each way in.
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { defineFlow } from "stillrun"
import { expect, it, onTestFinished } from "vitest"
import { BIN, project } from "../packages/cli/test/support.js"
import { served } from "../packages/http/test/support.js"
import { reaches } from "./support/apps.js"

const context = { tenant: "acme" }

it("takes a context over HTTP from an admin only, and steps to retry from the run's owner", async () => {
  let down = true
  const flow = defineFlow({
    name: "ask",
    async run(ctx) {
      const ask = ctx.activity("ask", () => (down ? Promise.reject(new Error("down")) : ctx.run.context))
      return (await ask.catch(() => undefined)) ?? Promise.reject(new Error("no answer"))
    },
  })
  const { app, as } = await served({}, { flows: [flow] })
  await expect(as("alice").launch(flow, undefined, { context })).rejects.toMatchObject({
    status: 403,
    message: "Only an admin may set a run's context.",
  })
  expect((await app.list()).runs).toEqual([])
  const { id } = await as("root").launch(flow, undefined, { context, owner: "alice" })
  await reaches(app, id, "failed")
  down = false
  await expect(as("alice").resume(id, { retry: "ask" as never })).rejects.toMatchObject({ status: 400 })
  expect(await (await as("alice").resume(id, { retry: ["ask"], timeout: "1 hour" })).result()).toEqual(context)
})

it("has --context, and a --retry that may be repeated", async () => {
  const step = (name: string) =>
    `await ctx.activity("${name}", () => { if (process.env.DOWN) throw new Error("down"); return 1 }).catch(() => 0)`
  const { start, cli } = project({
    job: `if ((${step("a")}) + (${step("b")}) < 2) throw new Error("no answer"); return ctx.run.context.tenant`,
  })
  const launch = ["run", "job", "--id", "j", "--context", JSON.stringify(context)]
  expect(await start(launch, { env: { DOWN: "1" } }).done).toMatchObject({ code: 1 })
  expect(await cli("resume", "j", "--retry", "a", "--retry", "b")).toMatchObject({ code: 0, stdout: "acme\n" })
})

it("takes a context over MCP unless the server acts as an owner", async () => {
  const { cwd } = project({ job: "return ctx.run.context" })
  async function connect(...flags: Array<string>) {
    const client = new Client({ name: "editor", version: "1" })
    onTestFinished(() => client.close())
    const args = [BIN, "mcp", "--dir", cwd, ...flags]
    await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: "ignore" }))
    return async (name: string, input: object) =>
      (await client.callTool({ name, arguments: { ...input } })).content[0].text
  }
  const launch = { flow: "job", id: "j", context }
  const admin = await connect()
  await admin("launch_run", launch)
  const output = async () => JSON.parse(await admin("explain_run", { run: "j" })).output
  await expect.poll(output, { timeout: 30_000 }).toEqual(context)
  const owner = await connect("--owner", "alice")
  expect(await owner("launch_run", { ...launch, id: "k" })).toContain('unknown key "context"')
})
