import { linkSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { ulid } from "@stillrun/core/ids"
import { codeOf } from "@stillrun/sqlite/driver"
import { ledgerPath, makeFolder } from "./paths.js"

/** Writes the text under another name and lets `place` give it its own, so that it is never seen half written. */
function publish(file: string, text: string, place: (from: string, to: string) => void): void {
  const temporary = `${file}.${ulid()}`
  try {
    writeFileSync(temporary, `${text}\n`, { mode: 0o600, flush: true })
    place(temporary, file)
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error
  } finally {
    rmSync(temporary, { force: true })
  }
}

/** The file's content. Of several callers that create it at once, the first to link wins. */
function readOrCreate(file: string): string {
  try {
    return readFileSync(file, "utf8").trim()
  } catch {
    makeFolder(dirname(file))
    publish(file, ulid(), linkSync)
    return readFileSync(file, "utf8").trim()
  }
}

/**
 * The content of `machine-id` in `dir`, by default the ledger's folder. It is created on first use, and concurrent
 * first callers all get the same id. It is `""` when the folder cannot be written.
 */
export function machineId(dir: string = dirname(ledgerPath())): string {
  try {
    const file = join(dir, "machine-id")
    const id = readOrCreate(file)
    if (id !== "") return id
    // Someone emptied the file. Racing callers agree on its new content through a second one.
    const next = readOrCreate(`${file}-next`)
    publish(file, next, renameSync)
    return next
  } catch {
    return ""
  }
}
