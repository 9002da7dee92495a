// Bundles packages/console/ui into one module that holds the console's files as text.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs"
import { extname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { buildSync } from "esbuild"
import { root } from "./entries.mjs"
import { licencesOf } from "./licences.mjs"

const ui = join(root, "packages", "console", "ui")
const target = join(root, "packages", "console", "src", "assets.js")
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" }

function isFresh() {
  const sources = [ui, join(root, "packages", "core", "src")].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
  )
  const changedAt = Math.max(...[...sources, fileURLToPath(import.meta.url)].map((file) => statSync(file).mtimeMs))
  return existsSync(target) && statSync(target).mtimeMs > changedAt
}

/** Calls `write(path, text)` with the module, unless it is newer than its sources. Tells whether it did. */
export function bundleConsole(write) {
  if (isFresh()) return false
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: root,
    entryPoints: [join(ui, "main.tsx"), join(ui, "styles", "main.css")],
    outdir: "assets",
    entryNames: "console",
    banner: { js: "/*! The stillrun console. licences.txt, beside this file, has the notices of what it bundles. */" },
    target: ["chrome123", "firefox121", "safari17.5"],
    format: "esm",
    ...{ bundle: true, minify: true, metafile: true, write: false, logLevel: "silent" },
  })
  const files = [
    ["index.html", readFileSync(join(ui, "index.html"), "utf8")],
    ["assets/icon.svg", readFileSync(join(ui, "icon.svg"), "utf8")],
    // dagre's own bundle has graphlib inside it.
    ["assets/licences.txt", licencesOf(metafile, "node_modules/@dagrejs/graphlib")],
    ...outputFiles.map(({ path, text }) => [`assets/console${extname(path)}`, text]),
  ].map(([path, text]) => [path, { type: `${TYPES[extname(path)] ?? "text/plain"}; charset=utf-8`, text }])
  write(target, `export const assets = new Map(${JSON.stringify(files)})\n`)
  return true
}
