// Each worker keeps an exclusive SQLite lock on a tiny database of its own, in a folder beside the ledger. The
// operating system releases the lock when the process dies, and keeps it while the process is only frozen.
// Only SQLite may open these files: closing any other descriptor of one would drop this process's POSIX lock on it.
import { createHash } from "node:crypto"
import { mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { type Presence, StoreError, type StoreService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { type Connection, type Driver, firstValue } from "./driver/connection.js"

/** Written under the lock, so that a file that has been created but not yet locked does not look abandoned. */
const HELD = 1
/** A start clears the files of dead workers only beyond this many: others may be about to ask after them. */
const TOLERATED_FILES = 16

const fileOf = (worker: string): string => createHash("sha256").update(worker).digest("hex").slice(0, 32)

function lock(driver: Driver, folder: string, worker: string): Connection {
  mkdirSync(folder, { recursive: true })
  const db = driver(join(folder, fileOf(worker)))
  try {
    db.exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; PRAGMA locking_mode = EXCLUSIVE")
    db.exec(`PRAGMA user_version = ${HELD}`)
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

function isAbandoned(driver: Driver, path: string): boolean {
  let db: Connection | undefined
  try {
    db = driver(path, { readonly: true })
    return firstValue(db, "PRAGMA user_version") === HELD
  } catch {
    // Locked, missing or unreadable: none of them proves a death.
    return false
  } finally {
    db?.close()
  }
}

/** Presence for the ledger in this file. */
export function filePresence(driver: Driver, filename: string, holders: StoreService["holders"]): Presence {
  const folder = `${filename}-workers`
  /** A worker asks after itself at every poll, which should not cost an open file. */
  const held = new Map<string, Connection>()
  /** A dead worker's file stays for as long as the worker holds runs, since it is the proof that frees them. */
  const sweep = (tolerated: number): Effect.Effect<void> =>
    Effect.gen(function* () {
      const files = yield* Effect.try(() => readdirSync(folder))
      if (files.length <= tolerated) return
      const dead = files.filter((file) => isAbandoned(driver, join(folder, file)))
      const needed = new Set((yield* holders).map(fileOf))
      yield* Effect.try(() => {
        for (const file of dead) if (!needed.has(file)) rmSync(join(folder, file), { force: true })
        rmdirSync(folder)
      })
    }).pipe(Effect.ignore)

  return {
    hold: (worker) =>
      Effect.acquireRelease(
        Effect.try({
          try: () => void held.set(worker, lock(driver, folder, worker)),
          catch: (error) => new StoreError({ reason: "failed", message: `Cannot lock a file in ${folder}: ${error}` }),
          // Another worker's sweep can remove the folder, or read the file, between two of these calls.
        }).pipe(Effect.retry({ times: 5 })),
        () =>
          Effect.zipRight(
            Effect.sync(() => {
              held.get(worker)?.close()
              held.delete(worker)
            }),
            sweep(0),
          ),
      ).pipe(Effect.zipRight(sweep(TOLERATED_FILES))),
    isGone: (worker) => Effect.sync(() => !held.has(worker) && isAbandoned(driver, join(folder, fileOf(worker)))),
  }
}
