import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { root } from "./entries.mjs"

/** The notices of the packages whose code is in the output that esbuild's `metafile` describes, or an empty text. */
export function licencesOf(metafile, ...alsoFolders) {
  const folders = Object.values(metafile.outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([path, use]) => (use.bytesInOutput && /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]) || [])
  const notices = [...new Set([...folders, ...alsoFolders])].sort().map((folder) => {
    const read = (file) => readFileSync(join(root, folder, file), "utf8")
    const { name, version } = JSON.parse(read("package.json"))
    const licence = readdirSync(join(root, folder)).find((file) => /^licen[cs]e/i.test(file))
    return `${name} ${version}\n\n${read(licence).trim()}\n`
  })
  return notices.join("\n\n")
}
