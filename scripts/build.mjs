// Builds dist from nothing: ES modules, CommonJS, declarations and the console. It fails on a type error.
// Arguments go to tsc: an install from git builds twice, so `prepare` passes --noCheck, which takes half the time.
import { execFileSync } from "node:child_process"
import { readFileSync, rmSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { writeCommonJs } from "./commonjs.mjs"
import { linkSiblings, packageNames, root, sourcesOf, transpile, writeWhole } from "./transpile.mjs"

/** Where tsc puts the declarations, with siblings still imported by name. */
const declarations = join(root, ".build", "types")

for (const folder of [join(root, "dist"), declarations]) rmSync(folder, { recursive: true, force: true })
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc")
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly", "--outDir", declarations, ...process.argv.slice(2)], {
  cwd: root,
  stdio: ["ignore", 2, 2],
})
transpile()
for (const name of packageNames) {
  for (const { file } of sourcesOf(name)) {
    const typesFile = file.replace(/\.js$/, ".d.ts")
    const target = join(root, "dist", name, typesFile)
    writeWhole(target, linkSiblings(readFileSync(join(declarations, name, "src", typesFile), "utf8"), target))
  }
}
writeCommonJs()
