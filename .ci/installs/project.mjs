import assert from "node:assert/strict"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import { transformSync } from "esbuild"
import { root } from "../../scripts/entries.mjs"

/** The README's first example, with a shorter sleep, before which the process kills itself if `CRASH` is set. */
function readmeExample(from) {
  const [, code] = /```ts\n(.*?)```/s.exec(readFileSync(join(root, "README.md"), "utf8"))
  const crash = 'if (process.env.CRASH) process.kill(process.pid, "SIGKILL")\n$&'
  const changed = code
    .replace("await ctx.sleep", crash)
    .replace('"10 seconds"', "50")
    .replace('"stillrun"', `"${from}"`)
  return transformSync(changed, { loader: "ts" }).code
}

/** A folder outside the checkout, in which commands run with the tools of `env`. */
export class Project {
  constructor(folder, env) {
    Object.assign(this, { folder, env })
    mkdirSync(folder, { recursive: true })
  }

  /** Gives it the files of .ci/host, and the README's example as readme.mjs. */
  furnish(from = "stillrun") {
    cpSync(join(root, ".ci", "host"), this.folder, { recursive: true })
    writeFileSync(this.path("package.json"), JSON.stringify({ name: "host", private: true }))
    writeFileSync(this.path("readme.mjs"), readmeExample(from))
    return this
  }

  path(...parts) {
    return join(this.folder, ...parts)
  }

  /** The same folder, with more or other variables. */
  with(env) {
    return new Project(this.folder, { ...this.env, ...env })
  }

  start(command, ...args) {
    return spawn(command, args, {
      cwd: this.folder,
      env: this.env,
      stdio: ["ignore", "pipe", "pipe"],
      timeout: 600_000,
    })
  }

  async attempt(...command) {
    const child = this.start(...command)
    const [stdout, stderr, [code, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ])
    return { stdout: stdout.trim(), stderr: stderr.trim(), ended: signal ?? code }
  }

  /** Gives the output of a command that must succeed. */
  async run(...command) {
    const { stdout, stderr, ended } = await this.attempt(...command)
    assert.equal(ended, 0, `${command.join(" ")} ended with ${ended}:\n${stdout}\n${stderr}`)
    return stdout
  }

  /** Runs the README's example twice: up to its `kill -9`, then to its end, charging nobody again and warning of nothing. */
  async survives(...command) {
    rmSync(this.path(".stillrun"), { recursive: true, force: true })
    const first = await this.with({ CRASH: "1" }).attempt(...command)
    assert.deepEqual(first, { stdout: "charged 42", stderr: "", ended: "SIGKILL" })
    assert.deepEqual(await this.attempt(...command), { stdout: "shipped 42", stderr: "", ended: 0 })
  }
}
