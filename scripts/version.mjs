// Run by `npm version`: gives every package, and what it asks of its siblings, the root's version.
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { manifest, packageNames, root } from "./entries.mjs"

for (const name of packageNames) {
  const path = join(root, "packages", name, "package.json")
  const text = readFileSync(path, "utf8")
  writeFileSync(path, text.replace(/("(?:version|stillrun|@stillrun\/\w+)": )"\d[^"]*"/g, `$1"${manifest.version}"`))
}
