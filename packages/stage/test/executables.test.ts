import { writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Schema from "effect/Schema"
import { defineFlow, step } from "stillrun"
import { fakeRepo } from "stillrun/testing"
import { expect, test } from "vitest"
import { tempDir } from "../../../test/support/apps.js"
import { outcome, shell, withStages } from "./support.js"

test("gets its input on stdin, works in the repo, and streams stderr to the log", async () => {
  const path = tempDir()
  const script = `echo one >&2; echo >&2; echo chatter; printf '[%s,"%s","%s","%s",%s]\\r\\n\\n' "$(cat)" "$PWD" "$STILLRUN_STEP" "$TONE" $#`
  const { app, dir } = await withStages({ echo: shell(script) })
  const inRepo = await withStages({}, { layer: fakeRepo({ path, configDir: dir, env: { TONE: "dry" } }) })
  const run = await outcome(inRepo.app, "echo", { text: "$(id) é" })
  expect(run.output).toEqual([
    { input: { text: "$(id) é" }, repo: "acme/widgets", run: run.id },
    path,
    "echo",
    "dry",
    0,
  ])
  expect((await inRepo.app.logs(run.id)).data).toBe("echo: one\n")
  expect((await outcome(app, "echo")).output).toMatchObject([{ input: null, repo: null }, process.cwd(), "echo", "", 0])
})

test.each([
  ["echo first >&2; echo not today >&2; exit 78", "skipped", "not today"],
  ["exit 78", "skipped", "step it skipped"],
  ["echo ask Ada >&2; exit 79", "needs_human", "ask Ada"],
])("`%s` ends the run as %s", async (script, status, reason) => {
  expect(await outcome((await withStages({ it: shell(script) })).app, "it")).toMatchObject({ status, reason })
})

test.each([
  ["a bad exit", shell("seq 30 >&2; exit 3"), /exited with code 3:\n11\n[\d\n]*30$/],
  ["a bad exit with no stderr", shell("echo only stdout; exit 1"), /code 1:\nonly stdout/],
  ["a signal", shell("kill -9 $$"), /was killed by SIGKILL/],
  ["garbage", shell("printf '\\377\\000{oops'"), /is not JSON/],
  ["no output", shell("true"), /printed no result/],
  ["a flood", shell("yes"), /more than the limit of 16 MiB to stdout/],
  ["Windows line endings", "#!/bin/sh\r\necho 1\r\n", /Windows line endings/],
  ["no permission", "echo 1", /chmod \+x/],
])("%s fails only its own step, and says which", async (_, script, message) => {
  const { app } = await withStages({ bad: script, good: shell("echo 1") })
  const [bad, good] = await Promise.all([outcome(app, "bad"), outcome(app, "good")])
  expect(bad).toMatchObject({ status: "failed", error: { step: "bad", message: expect.stringMatching(message) } })
  expect(good).toMatchObject({ status: "finished", output: 1 })
})

test("a stage that never reads a large input, or floods stderr, still succeeds", async () => {
  const { app } = await withStages({
    deaf: shell("echo true"),
    loud: shell("head -c 30000000 /dev/zero | tr '\\0' x >&2; echo true"),
  })
  expect((await outcome(app, "deaf", "x".repeat(4_000_000))).output).toBe(true)
  const loud = await outcome(app, "loud")
  expect(loud.output).toBe(true)
  expect((await app.logs(loud.id, { tail: 1 })).data).toContain("the rest of stderr is not logged")
})

test("a missing stage, a path as a name, a wrong export and a wrong result are StepFailed", async () => {
  const typed = defineFlow({
    name: "typed",
    workflow: () => step("count", null, { id: 2, output: Schema.Struct({ n: Schema.Number }) }),
  })
  const { app, dir } = await withStages({ count: shell(`echo '{"n":"one"}'`), "shout.sh": shell("echo 1") })
  await app.register(typed)
  await expect((await app.launch(typed, undefined)).result()).rejects.toMatchObject({
    cause: { step: "count#2", message: expect.stringMatching(/output: .*n: Expected number/) },
  })
  expect((await outcome(app, "cuont")).error?.message).toMatch(/There is no stage "cuont".*Did you mean "count"/)
  expect((await app.explain((await outcome(app, "cuont")).id)).summary).toMatch(/Did you mean "count"\?$/)
  expect((await outcome(app, "shout")).error?.message).toContain('call it as "shout.sh"')
  expect((await outcome(app, "shout.sh")).status).toBe("finished")
  expect((await outcome(app, "../stages/count")).error?.message).toContain("cannot hold a separator")
  writeFileSync(join(dir, "stages/late.ts"), "export default 1")
  expect((await outcome(app, "late")).error).toMatchObject({
    step: "late",
    message: expect.stringContaining("late.ts must have"),
  })
})
