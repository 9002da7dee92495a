import { mkdirSync } from "node:fs"
import { homedir } from "node:os"
import { join, resolve } from "node:path"

/** The ledger's absolute path: `path`, else `STILLRUN_LEDGER`, else `~/.stillrun/ledger.db`. */
export function ledgerPath(path?: string): string {
  const chosen = path || process.env.STILLRUN_LEDGER
  // The variable may name the PostgreSQL database of the runs. Taken as a path, it would put a password in a folder's name.
  return chosen && !/^postgres(ql)?:\/\//.test(chosen) ? resolve(chosen) : join(homedir(), ".stillrun", "ledger.db")
}

/** Creates a folder that other users cannot read. */
export function makeFolder(dir: string): void {
  mkdirSync(dir, { recursive: true, mode: 0o750 })
}
