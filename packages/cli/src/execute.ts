// What `run`, `resume` and `fork` do once their run is stored: execute it here, or leave that to another process.

import { spawn } from "node:child_process"
import { once } from "node:events"
import { closeSync, mkdirSync, openSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import type * as Options from "@effect/cli/Options"
import { FlowRegistry } from "@stillrun/flow"
import type { App } from "@stillrun/sdk"
import * as Context from "effect/Context"
import { flag } from "./command.js"
import { err, out, styled } from "./output.js"
import type { Session } from "./session.js"
import { fittingSnapshot } from "./snapshots.js"
import { follow } from "./view/progress.js"

/** `--detach`. */
export const detachFlag: Options.Options<boolean> = flag(
  "detach",
  "Return at once, leaving a worker in the background that exits when the run ends.",
)

/** Starts a worker in a process group of its own, so that it outlives this process and its terminal. */
async function startWorker(session: Session, id: string): Promise<number | undefined> {
  const data = join(session.project, "data")
  mkdirSync(data, { recursive: true })
  const log = openSync(join(data, "worker.log"), "a", 0o600)
  const bin = fileURLToPath(new URL("bin.js", import.meta.url))
  const worker = spawn(process.execPath, [bin, "worker", `--dir=${session.project}`, `--until=${id}`], {
    detached: true,
    windowsHide: true,
    stdio: ["ignore", log, log],
    // A command line is public, and the store's URL may hold a password.
    env: { ...process.env, STILLRUN_LEDGER: session.store },
  })
  await once(worker, "spawn").finally(() => closeSync(log))
  worker.unref()
  return worker.pid
}

/** Opens an app that can execute a stored run, or with `detach` only store it. It starts no triggers. */
export function openFor(session: Session, detach: boolean): Promise<App> {
  const { dir } = session
  return dir === undefined ? session.client() : session.open({ dir, worker: !detach, triggers: false })
}

/** Follows the run from the event `from`, or detaches from it. It gives the exit code. */
export async function execute(app: App, id: string, from: number, detach: boolean, session: Session): Promise<number> {
  const { run } = await fittingSnapshot(app, id)
  // The flows behind pipelines are not among `app.flows()`.
  const here = session.dir !== undefined && Context.get(app.runtime.context, FlowRegistry).get(run.flow, run.version)
  if (run.ended || (here && !detach)) {
    if (!session.json) err.line(styled("bold", run.name), styled("dim", `  ${run.flow}  ${run.id}`))
    return await follow(app, id, from, session)
  }
  const pid = here ? await startWorker(session, id) : undefined
  if (session.json) out.json({ ...run, pid })
  else {
    out.line(run.id)
    const where = here
      ? `runs in the background (process ${pid})`
      : `is queued for a worker that has the flow ${run.flow}`
    err.line(`${run.name} ${where}. \`stillrun show ${run.name}\` shows it.`)
  }
  return 0
}
