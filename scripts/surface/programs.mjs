// What the built command and HTTP handler offer, as they describe it themselves.
import { execFile } from "node:child_process"
import { join } from "node:path"
import { promisify } from "node:util"
import { openApiDocument } from "stillrun/http"
import { manifest, root } from "../entries.mjs"

async function help(...args) {
  const { stdout } = await promisify(execFile)(process.execPath, [join(root, manifest.bin.stillrun), ...args, "--help"])
  return stdout
}

/** Each command's usage, with its flags. */
export async function commands() {
  const entries = []
  for (const [, name] of (await help()).matchAll(/^ {2}([a-z]+) {2,}/gm)) {
    const text = await help(name)
    const flags = [...text.matchAll(/^ {2}--\S+( \S+)?/gm)].map(([flag]) => flag)
    entries.push([/^ {2}(stillrun .*)/m.exec(text)[1], ...flags].join("\n"))
  }
  return entries
}

/** Each route, with its parameters and the fields of its body. */
export const routes = () =>
  Object.entries(openApiDocument().paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { parameters = [], requestBody }]) => {
      const named = parameters.filter((one) => one.in !== "path").map((one) => `${one.in}:${one.name}`)
      const fields = Object.keys(requestBody?.content["application/json"]?.schema.properties ?? {})
      return [method.toUpperCase(), path, ...named, ...fields.map((field) => `body:${field}`)].join(" ")
    }),
  )
