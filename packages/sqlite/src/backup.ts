import { link, open, rm } from "node:fs/promises"
import { describeError, StoreUnavailable } from "@stillrun/core"
import { type Connection, loadDriver } from "./driver.js"

/**
 * Copies a SQLite ledger as of one moment, while its workers go on. The copy appears whole or not at all, and never
 * replaces a file. It blocks the calling process for as long as the copying takes.
 */
export async function backupSqlite(filename: string, destination: string): Promise<{ readonly bytes: number }> {
  const partial = `${destination}.${process.pid}.partial`
  let db: Connection | undefined
  try {
    db = (await loadDriver())(filename, { readonly: true })
    await using copy = await open(partial, "w", 0o600)
    await db.backup(partial)
    await copy.sync()
    await link(partial, destination)
    return { bytes: (await copy.stat()).size }
  } catch (error) {
    const cause =
      (error as NodeJS.ErrnoException).code === "EEXIST" ? "That file exists already." : describeError(error)
    throw new StoreUnavailable({ message: `Cannot back up ${filename} to ${destination}. ${cause}` })
  } finally {
    db?.close()
    await rm(partial, { force: true })
  }
}
