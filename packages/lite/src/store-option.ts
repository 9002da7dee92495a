import { mkdir, writeFile } from "node:fs/promises"
import { join } from "node:path"
import { describeError, InvalidInput, quote, StoreUnavailable } from "@stillrun/core"
import { refuseForeignEffect } from "@stillrun/flow"
import type { Store } from "@stillrun/ledger"
import * as Layer from "effect/Layer"

/** Returns `value` if it is a layer that stillrun can build. Else it throws `InvalidInput`. */
export function checkLayer<A>(option: string, value: Layer.Layer<A, unknown, unknown>): Layer.Layer<A, unknown> {
  if (Layer.isLayer(value)) return value as Layer.Layer<A, unknown>
  refuseForeignEffect(option, value)
  throw new InvalidInput({ message: `${option} must be a Layer, but it is ${quote(value)}.` })
}

/** The default ledger's folder ignores itself, so that nobody commits a database. */
async function defaultLedger(dir: string): Promise<string> {
  const folder = join(dir, "data")
  try {
    await mkdir(folder, { recursive: true })
    await writeFile(join(folder, ".gitignore"), "*\n")
  } catch (error) {
    throw new StoreUnavailable({
      message: `Cannot write to ${folder}. Give open() another store. ${describeError(error)}`,
    })
  }
  return join(folder, "ledger.db")
}

/** The layer for the `store` option. Its driver is loaded only now. */
export async function storeLayer(
  store: string | Layer.Layer<Store, unknown> | undefined,
  dir = ".stillrun",
): Promise<Layer.Layer<Store, unknown>> {
  if (store !== undefined && typeof store !== "string") return checkLayer("store, if it is no path or URL,", store)
  const where = store ?? (process.env.STILLRUN_LEDGER || (await defaultLedger(dir)))
  const scheme = /^\s*([a-z][a-z0-9+.-]+):\/\//i.exec(where)?.[1]?.toLowerCase()
  if (scheme === undefined) return (await import("@stillrun/sqlite")).SqliteStore.layer({ filename: where })
  if (scheme !== "postgres" && scheme !== "postgresql") {
    throw new InvalidInput({
      message: `store is a ${scheme}:// URL, but it must be a file's path, a postgres:// URL or a Store layer.`,
    })
  }
  return (await loadPostgres()).layer({ url: where.trim() })
}

/** The package may be missing, and only a `try` tells every bundler so. */
async function loadPostgres() {
  try {
    return (await import("@stillrun/postgres")).PostgresStore
  } catch (error) {
    const isMissing = /(find|resolve)\D*["']@stillrun\/postgres/.test(String(error))
    const message = isMissing
      ? "PostgreSQL needs its package: npm install @stillrun/postgres."
      : `The PostgreSQL driver does not load: ${describeError(error)}`
    throw new StoreUnavailable({ message })
  }
}
