import { existsSync } from "node:fs"
import { join } from "node:path"
import { defineFlow } from "stillrun"
import { expect, test } from "vitest"
import { eventOf, scratchApp } from "../../../test/support/scratch-app.js"
import { commands } from "../src/commands/index.js"
import { project } from "./support.js"

const NASTY = "\x1b]0;title\x07\x1b[2J\x9b31m\rback\u202e"
const CONTROL = /[^\P{Cc}\n\t]|\u202e/u

test("control characters in users' text never reach the terminal", async () => {
  const { store, cli } = project({})
  const flow = defineFlow({
    name: "nasty",
    async run(ctx, input: string) {
      await ctx.activity("echo", ({ log }) => [log(input), input])
      await ctx.activity("fail", () => Promise.reject(new Error(input))).catch(() => {})
      await ctx.approve("ok", { title: input })
    },
  })
  const app = await scratchApp({ store, flows: [flow] })
  await app.launch(flow, NASTY, { id: "r" })
  await eventOf(app, "r", "run_paused")
  const lines = [
    ["show", "r"],
    ["explain", "r"],
    ["events", "r"],
    ["logs", "r"],
    ["decisions"],
    ["show", "r", "--json"],
    ["show", NASTY],
    [NASTY],
  ]
  const results = await Promise.all(lines.map((args) => cli(...args)))
  for (const { stdout, stderr } of results) {
    expect(stdout + stderr).toContain("back")
    expect(stdout + stderr).not.toMatch(CONTROL)
  }
  expect(JSON.parse(results[5]?.stdout ?? "").run.input).toBe(NASTY)
})

test("NO_COLOR wins, and a closed pipe is no error", async () => {
  const { store, start } = project({})
  const flow = defineFlow({
    name: "loud",
    run: (ctx) => ctx.activity("talk", ({ emit }) => Array.from({ length: 5000 }, (_, n) => emit("word", n)).length),
  })
  await (await (await scratchApp({ store, flows: [flow] })).launch(flow, undefined, { id: "r" })).result()
  const [coloured, plain] = await Promise.all(
    [{ FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map((env) => start(["list"], { env }).done),
  )
  expect([coloured?.stdout.includes("\x1b["), plain?.stdout.includes("\x1b[")]).toEqual([true, false])
  const { child, done } = start(["events", "r"])
  child.stdout.once("data", () => child.stdout.destroy())
  expect(await done).toMatchObject({ code: 0, stderr: "" })
})

test("mistakes exit 2 and name their cause, and create no ledger", async () => {
  const { cwd, cli } = project({ hello: "return 1" })
  const mistakes: Array<[Array<string>, string]> = [
    [["lst"], 'Did you mean "list"?'],
    [["signal", "r", "--dedupe"], "--dedupe"],
    [["events", "r", "--from", "3x"], "--from must be a whole number"],
    [["prune", "--older-than", "30"], "a duration such as"],
    [["list", "--store", "typo.db"], "There is no ledger at"],
    [["run", "hello", "--input", "missing.json"], 'no file "missing.json"'],
  ]
  const results = await Promise.all(mistakes.map(([args]) => cli(...args)))
  expect(results).toEqual(
    mistakes.map(([, cause]) => ({ code: 2, stdout: "", stderr: expect.stringContaining(cause) })),
  )
  expect(await cli("show", "none")).toMatchObject({ code: 1 })
  expect(["typo.db", ".stillrun/data"].filter((name) => existsSync(join(cwd, name)))).toEqual([])
})

test("the overview lists every command, and a command's help has its usage, an example and --json", async () => {
  const { cli } = project()
  const [overview, help] = await Promise.all([cli("--help"), cli("signal", "--help")])
  for (const { name } of commands) expect(overview.stdout).toContain(`  ${name} `)
  expect(help.stdout).toMatch(/^USAGE\n {2}stillrun signal <run> <signal>.*EXAMPLES\n {2}stillrun signal .*--json /s)
})
