import { join } from "node:path"
import { build } from "esbuild"
import { expect, test } from "vitest"

test("the hook's entry imports nothing but Node's own modules until it needs the database", async () => {
  const root = join(import.meta.dirname, "../../..")
  const entry = "dist/cli/hook.js"
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    metafile: true,
    write: false,
  })
  const reached = new Set([entry])
  for (const file of reached) {
    for (const { path, kind } of metafile.inputs[file]?.imports ?? [])
      if (kind === "import-statement") reached.add(path)
  }
  expect(reached).toContain("dist/recorder/hook.js")
  expect([...reached].filter((path) => !/^(dist\/|node:)/.test(path))).toEqual([])
})
