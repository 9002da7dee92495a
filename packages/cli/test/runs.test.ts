import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { eventOf, scratchApp } from "../../../test/support/scratch-app.js"
import { project } from "./support.js"

const PATIENT = { timeout: 30_000 }

test("init, run, and every way of looking at the run", async () => {
  const { cli, json } = project()
  expect((await json("init")).created).toContain(".stillrun/flows/hello.ts")
  const run = await cli("run", "hello", "--input", '{"name":"Zoë"}', "--id", "greeting-1", "--tag", "team=a")
  expect(run).toMatchObject({ code: 0, stdout: "Hello, Zoë!\n", stderr: expect.stringContaining("✓ greet") })
  const [again, list, show, explain, events, logs, verify] = await Promise.all([
    json("init"),
    json("list", "--status", "finished,failed", "--tag", "team=a", "--node", "greet", "--since", "1h"),
    cli("show", "greet"),
    json("explain", "greeting-1"),
    cli("events", "greeting-1", "--json", "--kind", "step_finished"),
    cli("logs", "greeting-1", "--follow"),
    cli("verify"),
  ])
  expect([again.created, list.runs.length, explain.summary]).toEqual([[], 1, "The run finished."])
  expect(show.stdout).toMatch(/pause +finished +\S+ +░+/)
  expect(
    events.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).payload.node),
  ).toEqual(["greet", "pause"])
  expect([logs.stdout, verify.stdout]).toEqual(["Composing a greeting\n", "Checked 1 run: no problems.\n"])
  expect(await json("prune", "--older-than", "0")).toEqual({ pruned: 1 })
})

test("a detached run outlives its caller, takes a signal and an answer, and its worker then exits", async () => {
  const { cli, json, store } = project({
    ship: `const { payload } = await ctx.receive("paid"); return [payload, (await ctx.approve("ok", { title: "Ship?" })).by]`,
  })
  const { id, pid } = await json("run", "ship", "--detach")
  const client = await scratchApp({ store, worker: false })
  expect((await cli("signal", id, "paid", "--payload", "7")).code).toBe(0)
  await eventOf(client, id, "decision_opened")
  const [pending, noTerminal] = await Promise.all([json("decisions"), cli("answer", id)])
  expect([pending.length, noTerminal.code, noTerminal.stderr]).toEqual([
    1,
    2,
    expect.stringContaining("--approve or --reject"),
  ])
  expect(await json("answer", pending[0].id, "--approve", "--by", "ops")).toMatchObject({ status: "approved" })
  expect(await client.result(id)).toEqual([7, "ops"])
  expect(await json("answer", id, "1", "--reject")).toMatchObject({
    error: { _tag: "AlreadyDecided", decision: { status: "approved" } },
  })
  await expect.poll(async () => (await client.health()).workers.map((worker) => worker.pid), PATIENT).not.toContain(pid)
})

test("a failure exits 1, and resume, fork and check know about changed code", async () => {
  const steps = `await ctx.activity("load", () => 1)`
  const { cli, json, write } = project({
    job: `${steps}; await ctx.activity("send", () => { throw new Error("no route") })`,
  })
  expect(await cli("run", "job", "--id", "j")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('failed in step "send" with Error: no route'),
  })
  write("job", `${steps}; return await ctx.activity("send", () => "sent")`)
  expect(await cli("resume", "j")).toMatchObject({ code: 1, stderr: expect.stringContaining("force") })
  expect(await cli("resume", "j", "--force")).toMatchObject({ code: 0, stdout: "sent\n" })
  expect(await json("fork", "j", "--from", "send", "--id", "k")).toMatchObject({
    id: "k",
    status: "finished",
    forkedFrom: "j",
  })
})

test("Ctrl-C saves the run, check sees code that would break it, and a worker carries out a cancel", async () => {
  const { cli, json, start, write, store } = project({
    wait: `await ctx.activity("a", () => 1); await ctx.awaitSignal("go")`,
  })
  const running = start(["run", "wait", "--id", "w"])
  await expect.poll(() => running.seen.stderr, PATIENT).toContain("stillrun signal w go")
  running.child.kill("SIGINT")
  expect(await running.done).toMatchObject({ code: 130, stderr: expect.stringContaining("is saved") })
  expect(await json("check")).toMatchObject({ checked: 1, problems: [] })
  const worker = start(["worker", "--json"])
  await expect.poll(() => worker.seen.stdout, PATIENT).toContain('"ready":true')
  write("wait", `await ctx.sleep("a", 1)`)
  expect(await cli("check")).toMatchObject({ code: 1, stdout: expect.stringContaining("1 problem") })
  expect((await cli("cancel", "w", "--reason", "enough")).code).toBe(0)
  await eventOf(await scratchApp({ store, worker: false }), "w", "run_cancelled")
  worker.child.kill("SIGTERM")
  expect((await worker.done).code).toBe(0)
  expect((await cli("run", "wait", "--id", "w")).code).toBe(4)
})

test("record and ledger share a ledger outside the project, and the hook is silent whatever it gets", async () => {
  const { cwd, start, json } = project()
  const hook = (input: string) => start(["record", "--hook"], { input }).done
  for (const input of ["", "{", "null"]) expect(await hook(input)).toEqual({ code: 0, stdout: "", stderr: "" })
  expect(existsSync(join(cwd, ".stillrun"))).toBe(false)
  expect(await hook(JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s", prompt: "/ship" }))).toEqual(
    { code: 0, stdout: "", stderr: "" },
  )
  await json("record", "state_note", "--payload", '{"text":"hi"}')
  expect(await json("ledger", "--project", ".")).toMatchObject([
    { kind: "run_started", session: "s" },
    { source: "claimed", payload: { text: "hi" } },
  ])
  writeFileSync(join(cwd, ".stillrun/ledger.db"), "ruined ".repeat(999))
  expect(await hook('{"hook_event_name":"Stop"}')).toEqual({ code: 0, stdout: "", stderr: "" })
})
