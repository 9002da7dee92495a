import { accessSync, constants, existsSync, mkdirSync, statSync } from "node:fs"
import { dirname } from "node:path"
import { StoreUnavailable } from "@stillrun/core"
import type { Fault } from "@stillrun/sql"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { loadDriver, objectionTo } from "./driver/choose.js"
import { type Connection, codeOf } from "./driver/connection.js"

/** Refuses a SQLite that can corrupt a WAL database which several connections share. */
export function checkVersion(version: string): Effect.Effect<void, StoreUnavailable> {
  const message = objectionTo(version)
  return message === undefined ? Effect.void : new StoreUnavailable({ message })
}

async function connect(filename: string, readonly: boolean): Promise<Connection> {
  const driver = await loadDriver()
  if (filename !== ":memory:") {
    const folder = dirname(filename)
    if (readonly && !existsSync(filename)) throw new Error("there is no such file.")
    if (!readonly) {
      try {
        mkdirSync(folder, { recursive: true })
        accessSync(folder, constants.W_OK)
      } catch (error) {
        throw new Error(`the folder ${folder} cannot be created or written (${codeOf(error)}).`)
      }
    }
    const found = statSync(filename, { throwIfNoEntry: false })
    if (found?.isDirectory()) throw new Error("it is a folder. Give the path of a file, such as ledger.db in it.")
    // SQLite would open a file that it cannot write for reading, and say so only at the first commit.
    if (found && !readonly) accessSync(filename, constants.W_OK)
  }
  return driver(filename, { readonly })
}

/** A connection that lasts as long as the scope. Nothing has been read from the file yet. */
export const openFile = (
  filename: string,
  readonly: boolean,
): Effect.Effect<Connection, StoreUnavailable, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.tryPromise({
      try: () => connect(filename, readonly),
      catch: (error) => new StoreUnavailable({ message: `Cannot open ${filename}: ${(error as Error).message}` }),
    }),
    (db) => Effect.sync(() => db.close()),
  )

/** What a fault while opening means to a person. */
export function explain({ kind, cause, message }: Fault): string {
  if (kind === "busy") return "it stayed locked by another process."
  if (codeOf(cause) === "SQLITE_NOTADB") return "the file is not a SQLite database. It was left as it is."
  if (codeOf(cause).startsWith("SQLITE_CORRUPT")) return `the file is damaged (${message}). Restore it from a backup.`
  return `${message}.`
}
