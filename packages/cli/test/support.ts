import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { onTestFinished } from "vitest"
import { scratchFolder } from "../../../test/support/scratch-app.js"

export const BIN = join(import.meta.dirname, "../../../dist/cli/bin.js")

/** A project with these flows, each given as the body of its `run(ctx, input)`. */
export function project(flows: Record<string, string> = {}) {
  const cwd = scratchFolder()
  const write = (name: string, body: string) => {
    mkdirSync(join(cwd, ".stillrun/flows"), { recursive: true })
    const source = `import { defineFlow } from "stillrun"\nexport default defineFlow({ async run(ctx, input: unknown) { ${body} } })\n`
    writeFileSync(join(cwd, `.stillrun/flows/${name}.ts`), source)
  }
  for (const [name, body] of Object.entries(flows)) write(name, body)

  function start(args: ReadonlyArray<string>, { input = "", env = {} }: { input?: string; env?: object } = {}) {
    const quiet = { STILLRUN_LEDGER: "", FORCE_COLOR: undefined, NO_COLOR: undefined, HOME: cwd }
    const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...process.env, ...quiet, ...env } })
    onTestFinished(() => void child.kill("SIGKILL"))
    child.stdin.on("error", () => {}).end(input)
    const seen = { stdout: "", stderr: "" }
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        seen[name] += text
      })
    }
    return { child, seen, done: once(child, "close").then(([code]) => ({ code, ...seen })) }
  }
  const cli = (...args: Array<string>) => start(args).done
  const json = async (...args: Array<string>) => JSON.parse((await cli(...args, "--json")).stdout)
  return { cwd, store: join(cwd, ".stillrun/data/ledger.db"), write, start, cli, json }
}
