import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { eventually, openApp, reaches, tempDir } from "../../../test/support/apps.js"
import { isAlive, project, startWorker } from "../../../test/support/projects.js"
import { caller, moduleStage, outcome, shell, withStages } from "./support.js"

/** Writes its own id to `file`, with those of a grandchild in its group and one in a session of its own. */
const family = (file: string, first = ""): string =>
  shell(`${first}
sleep 600 & near=$!
"${process.execPath}" -e 'const { pid } = require("child_process").spawn("sleep", ["600"], { detached: true })
require("fs").writeFileSync("${file}", [process.pid, pid, ...process.argv.slice(1)].join(" "))' $$ $near &
wait`)

async function pidsIn(file: string): Promise<Array<number>> {
  await eventually(() => existsSync(file) && readFileSync(file, "utf8") !== "")
  return readFileSync(file, "utf8").split(" ").map(Number)
}

test("a stage that hangs and ignores SIGTERM is killed with all of its descendants", async () => {
  const file = join(tempDir(), "pids")
  const { app } = await withStages({ stubborn: family(file, "trap '' TERM") })
  const { error } = await outcome(app, "stubborn", null, 2000)
  expect(error).toMatchObject({ step: "stubborn", cause: { name: "TimeoutError" } })
  expect(error?.message).toContain("timed out after 2s, ignored SIGTERM and was killed")
  expect((await pidsIn(file)).map(isAlive)).toEqual([false, false, false, false])
})

test("a module stage that waits for nothing times out", async () => {
  const { app } = await withStages({ "idle.ts": moduleStage("idle", "() => new Promise(() => {})") })
  expect((await outcome(app, "idle", null, 4000)).error?.message).toMatch(/timed out after 4s/)
})

test("a cancelled run ends only when its stage's processes have", async () => {
  const file = join(tempDir(), "pids")
  const { app } = await withStages({ busy: family(file) })
  const run = await app.launch(caller, { stage: "busy" })
  const pids = await pidsIn(file)
  expect(pids.map(isAlive)).toEqual([true, true, true, true])
  await app.cancel(run.id)
  await reaches(app, run.id, "cancelled")
  expect(pids.filter(isAlive)).toEqual([])
})

test("a stage that leaves a grandchild on its pipes ends at once, and the grandchild with it", async () => {
  const { app } = await withStages({ leaver: shell("sleep 600 & echo $!") })
  expect(isAlive((await outcome(app, "leaver")).output as number)).toBe(false)
})

test("after kill -9 of its worker, no process of a stage is left when the step starts again", async () => {
  const file = join(tempDir(), "pids")
  const survivors = `[ -s ${file} ] && { for pid in $(cat ${file}); do ps -o state= -p $pid | grep -v Z >&2 && exit 1; done; echo '"clean"'; exit; }`
  const dir = project({
    "stages/busy": family(file, `${survivors}\ntrap '' TERM`),
    "flows/caller.ts": `import { defineFlow } from "stillrun"\nexport default defineFlow({ run: (ctx) => ctx.step("busy") })`,
  })
  const run = await (await openApp({ dir, worker: false })).launch("caller", undefined)
  const worker = startWorker(dir)
  const pids = await pidsIn(file)
  await openApp({ dir })
  worker.kill("SIGKILL")
  expect(await run.result()).toBe("clean")
  expect(pids.filter(isAlive)).toEqual([])
})
