// Runs a test's program on an earlier release, and takes calls from the test. See released.ts.
import { join } from "node:path"
import { pathToFileURL } from "node:url"

const [folder, program, options] = process.argv.slice(2)
const load = (name) => import(pathToFileURL(join(folder, "dist", name)))

const ready = Promise.all([load("sdk/public.js"), import(program)]).then(([stillrun, { default: start }]) =>
  start(stillrun, JSON.parse(options), load),
)

process.on("disconnect", () => process.exit())
process.on("message", async ({ id, path, args }) => {
  try {
    const target = await ready
    const value = path === "" ? undefined : await path.split(".").reduce((at, key) => at[key], target)(...args)
    process.send({ id, value })
  } catch (error) {
    process.send({ id, error: String(error.stack) })
  }
})
