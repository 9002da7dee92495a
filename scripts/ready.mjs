// Makes a fresh clone runnable: installs if the lockfile is newer than node_modules, and brings dist up to date.
import { execSync } from "node:child_process"
import { statSync } from "node:fs"
import { fileURLToPath } from "node:url"

const root = new URL("..", import.meta.url)
const changedAt = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs
const installedAt = changedAt("node_modules/.package-lock.json")
const run = (command) => execSync(command, { cwd: fileURLToPath(root), stdio: ["ignore", 2, 2] })

// npm writes both files within moments of each other.
if (installedAt === undefined || installedAt + 60_000 < changedAt("package-lock.json")) {
  run(`npm ${installedAt === undefined ? "ci" : "install"} --ignore-scripts`)
}
// Later versions of Node have drivers that need no script.
if (
  process.versions.node.startsWith("20.") &&
  !changedAt("node_modules/better-sqlite3/build/Release/better_sqlite3.node")
) {
  console.error("If better-sqlite3 has no binary for this machine, compiling it takes about two minutes.")
  run("npm rebuild better-sqlite3")
}
const { transpile } = await import("./transpile.mjs")
transpile()
