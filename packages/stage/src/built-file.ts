import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { InvalidInput } from "@stillrun/core"

/**
 * The path of a module in the package of `moduleUrl` that Node must load by itself: a process's entry, or loader hooks.
 * In a bundle there is no such file, and in a CommonJS one no `moduleUrl` either.
 */
export function builtFile(moduleUrl: string | undefined, name: string): string {
  const path = moduleUrl && join(dirname(fileURLToPath(moduleUrl)), name)
  if (path && existsSync(path)) return path
  throw new InvalidInput({
    message: `Module stages and dir need stillrun's own file ${name}, which a bundle does not have. Keep stillrun out of the bundle, with --external:stillrun or serverExternalPackages.`,
  })
}
