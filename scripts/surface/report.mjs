// Writes the report of the public surface and the API reference. With --check it fails if either is out of date.
// It always fails if something that a release offered is gone.
import assert from "node:assert/strict"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { root } from "../entries.mjs"
import { byName, declarations, modules } from "./exports.mjs"
import { commands, routes } from "./programs.mjs"
import { lostFrom, reworded } from "./released.mjs"

const undocumented = modules.flatMap(({ specifier, exports }) =>
  exports.filter(({ doc }) => doc === "").map(({ name }) => `${specifier}: ${name}`),
)
assert.deepEqual(undocumented, [], "Every export needs a doc comment.")

const sections = {
  Exports: modules.flatMap(({ specifier, exports }) => exports.map(({ name }) => `${specifier} ${name}`)),
  Commands: await commands(),
  Routes: routes(),
  Types: declarations(),
}
const lost = Object.entries(sections).flatMap(([title, entries]) => lostFrom(title, entries))
assert.deepEqual(
  lost,
  [],
  "A release offered these, so they must stay. scripts/surface/released.mjs has what may differ.",
)

const routeOf = (entry) => entry.split(" ", 2).join(" ")
const asReleased = (entry) => `// As released, and still true:\n${entry}`
const [earlierRoutes, earlierTypes] = [reworded("Routes", sections.Routes), reworded("Types", sections.Types)]

const report = [
  "The public surface, written by `npm run surface`. A release may add to it, and may take nothing away.",
  "\n== Exports",
  ...sections.Exports,
  "\n== Commands",
  ...sections.Commands,
  "\n== Routes",
  ...sections.Routes.flatMap((entry) => [
    ...earlierRoutes.filter((one) => routeOf(one) === routeOf(entry)).map(asReleased),
    entry,
  ]),
  "\n== Types",
  ...[...sections.Types, ...earlierTypes]
    .sort(byName)
    .map((entry) => (earlierTypes.includes(entry) ? asReleased(entry) : entry)),
]

const described = new Set()
const reference = [
  "# API reference\n",
  "Every export, under the first module that has it. The page is written from the doc comments by `npm run surface`.",
  "[The app](app.md) has the options and methods of `open`, and [`surface.txt`](surface.txt) the full types.",
  "`stillrun/effect` is the `effect` package that stillrun runs on.",
  ...modules.flatMap(({ specifier, exports }) => {
    const own = exports.filter(({ symbol }) => !described.has(symbol) && described.add(symbol))
    const rows = own.map(({ name, doc }) => `| \`${name}\` | ${doc.replaceAll("|", "\\|")} |`)
    return rows.length === 0 ? [] : [`\n## \`${specifier}\`\n`, "| Export | What it is |", "|---|---|", ...rows]
  }),
]

for (const [file, lines] of Object.entries({ "docs/surface.txt": report, "docs/api.md": reference })) {
  const text = `${lines.join("\n")}\n`
  if (!process.argv.includes("--check")) writeFileSync(join(root, file), text)
  assert.equal(text, readFileSync(join(root, file), "utf8"), `${file} is out of date. Run: npm run surface`)
}
