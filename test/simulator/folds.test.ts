import { execFile } from "node:child_process"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { expect, it } from "vitest"

it("has replay and explain agree on every prefix of every simulated history", async () => {
  const program = fileURLToPath(new URL("folds.mjs", import.meta.url))
  const { stdout } = await promisify(execFile)(process.execPath, [program, "12"])
  const { compared, differences } = JSON.parse(stdout)
  expect(differences).toEqual([])
  expect(compared).toBeGreaterThan(10_000)
})
