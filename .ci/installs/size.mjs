import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"

/** How many packages npm has installed in `folder` and how many MB they take on disk, less what only SQLite's drivers need. */
export function sizeWithoutDrivers(folder) {
  const read = (path) => JSON.parse(readFileSync(join(folder, path), "utf8"))
  const installed = read("node_modules/.package-lock.json").packages
  function locate(from, name) {
    const path = join(from, "node_modules", name)
    if (path in installed) return [path]
    return from === "" ? [] : locate(from.replace(/\/?node_modules\/(@[^/]+\/)?[^/]+$/, ""), name)
  }
  const reached = new Set([""])
  for (const path of reached) {
    const { dependencies, optionalDependencies, peerDependencies } = installed[path] ?? read("package.json")
    const names = Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })
    for (const name of names.filter((name) => !name.startsWith("better-sqlite3"))) {
      for (const found of locate(path, name)) reached.add(found)
    }
  }
  reached.delete("")
  const [, kilobytes] = /(\d+)\s+total\s*$/.exec(execFileSync("du", ["-skc", ...reached], { cwd: folder }))
  return { packages: reached.size, megabytes: Math.round((kilobytes * 1024) / 1e6) }
}
