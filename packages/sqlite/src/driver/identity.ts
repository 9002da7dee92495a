import { statSync } from "node:fs"

function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true })
    return `${dev} ${ino}`
  } catch {
    return undefined
  }
}

/**
 * SQLite goes on committing to a file that has been deleted or replaced, where nobody will find the commits again. The
 * result tells which of these files, which must be open, is no longer the one that it is now.
 */
export function watchFiles(...paths: ReadonlyArray<string>): () => string | undefined {
  const files = paths.map((path) => ({ path, identity: identityOf(path) }))
  return () => files.find(({ path, identity }) => identity !== undefined && identityOf(path) !== identity)?.path
}
