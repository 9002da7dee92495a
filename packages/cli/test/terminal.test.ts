import { execFileSync, spawnSync } from "node:child_process"
import { join } from "node:path"
import { defineFlow } from "stillrun"
import { expect, onTestFinished, test } from "vitest"
import { available } from "../../../test/support/postgres.js"
import { eventOf, scratchApp } from "../../../test/support/scratch-app.js"
import { BIN, project } from "./support.js"

const properties = {
  email: { type: "string", format: "email", description: "Your address?" },
  size: { type: "string", enum: ["s", "l"], enumNames: ["Small", "Large"], default: "l" },
}
const flow = defineFlow({
  name: "survey",
  run: async (ctx) => [
    (await ctx.ask("form", { title: "Sign up", schema: { type: "object", properties, required: ["email"] } })).answers,
    (await ctx.approve("ok", { title: "Send it?" })).reason,
  ],
})

test.skipIf(!available("tmux", spawnSync("tmux", ["-V"]).status === 0))(
  "answer asks at a terminal, and asks again for a field that is refused",
  async () => {
    const { cwd, store } = project()
    const app = await scratchApp({ store, flows: [flow] })
    const run = await app.launch(flow, undefined, { id: "r" })
    const { seq } = await eventOf(app, "r", "decision_opened")
    const tmux = (...args: Array<string>) =>
      execFileSync("tmux", ["-S", join(cwd, "tmux"), "-f", "/dev/null", ...args], { encoding: "utf8" })
    tmux("new-session", "-d", "-x", "100", "-y", "50", "-c", cwd, "sh")
    onTestFinished(() => void tmux("kill-server"))
    const type = (line: string) => tmux("send-keys", line, "Enter")
    const shows = (last: RegExp) =>
      expect.poll(() => tmux("capture-pane", "-p").trimEnd(), { timeout: 30_000 }).toMatch(last)
    const answer = `'${process.execPath}' '${BIN}' answer r --store '${store}'; echo "exit $?"`

    type(answer)
    await shows(/Sign up\n\nYour address\?\nYour answer:$/)
    type("nobody")
    await shows(/2 {2}Large\nA number \[l\]:$/)
    type("")
    await shows(/must be an email address.*Your answer:$/s)
    type("a@example.com")
    await shows(/submitted: Sign up\nexit 0/)
    await eventOf(app, "r", "decision_opened", seq + 1)
    type(answer)
    await shows(/Approve\? \(y\/n\)$/)
    tmux("send-keys", "C-c")
    await shows(/Nothing was answered\.\nexit 130/)
    type(answer)
    await shows(/Approve\? \(y\/n\)$/)
    type("y")
    await shows(/Reason \(optional\):$/)
    type("Looks right")
    expect(await run.result()).toEqual([{ email: "a@example.com", size: "l" }, "Looks right"])
  },
)
