import { type BigIntStats, statSync } from "node:fs"
import { dirname } from "node:path"

/** File systems stamp by a coarse clock, so a second change soon after the first may leave the same stamp. */
const COARSE_MILLIS = { usual: 50, wholeSeconds: 2500 }

function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true })
  } catch {
    return undefined
  }
}

function identityOf(path: string): string | undefined {
  const found = statOf(path)
  return found && `${found.dev} ${found.ino}`
}

/** Stays the same only while no file of the folder is added, deleted or renamed. */
function stampOf(folder: string): string | undefined {
  const found = statOf(folder)
  if (!found) return undefined
  const coarse = found.ctimeNs % 1_000_000_000n === 0n ? COARSE_MILLIS.wholeSeconds : COARSE_MILLIS.usual
  return Date.now() - Number(found.ctimeMs) > coarse ? `${found.dev} ${found.ino} ${found.ctimeNs}` : undefined
}

/**
 * SQLite goes on committing to a file that has been deleted or replaced, where nobody will find the commits again. The
 * result tells which of these files, which must be open and in one folder, is no longer the one that it is now.
 */
export function watchFiles(...paths: ReadonlyArray<string>): () => string | undefined {
  const files = paths.map((path) => ({ path, identity: identityOf(path) })).filter(({ identity }) => identity)
  if (!files[0]) return () => undefined
  // After a stat, Linux gives a file's next write a new timestamp, which each commit would then have to sync too.
  // A synced write took 143 µs alone, 227 with a stat of its file and 160 with one of its folder.
  const folder = dirname(files[0].path)
  let checked: string | undefined
  return () => {
    const stamp = stampOf(folder)
    if (stamp !== undefined && stamp === checked) return undefined
    const lost = files.find(({ path, identity }) => identityOf(path) !== identity)
    checked = lost ? undefined : stamp
    return lost?.path
  }
}
