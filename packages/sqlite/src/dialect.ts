import { DEFAULT_PREFIX, type FaultKind, type SqlDialect } from "@stillrun/sql"
import { codeOf } from "./driver.js"
import { fenceTriggers } from "./fence.js"

function classify(error: unknown): FaultKind {
  const code = codeOf(error)
  if (/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code)) return "busy"
  if (code === "SQLITE_FULL") return "full"
  if (/^SQLITE_(IOERR|CANTOPEN|NOMEM|CORRUPT|NOTADB|READONLY)/.test(code)) return "unreachable"
  if (/^SQLITE_(TOOBIG|CONSTRAINT|MISMATCH)/.test(code)) return "value"
  // The driver's own complaint about a parameter that it cannot bind.
  return /can only bind|cannot be bound|too big/.test(String(error)) ? "value" : "failed"
}

/** SQLite's dialect, for `makeSqlStore` on another SQLite client. */
export const sqliteDialect = (prefix: string = DEFAULT_PREFIX): SqlDialect => ({
  name: "sqlite",
  prefix,
  types: { serial: "INTEGER PRIMARY KEY", key: "INTEGER PRIMARY KEY", text: "TEXT", narrowTable: "WITHOUT ROWID" },
  begin: "BEGIN IMMEDIATE",
  forUpdate: "",
  skipLocked: "",
  among: "IN (SELECT value FROM json_each(?))",
  recordedPosition: `(SELECT min(0, coalesce(min(position), 0)) - 1 FROM ${prefix}events)`,
  tableExists: "SELECT 1 FROM sqlite_schema WHERE name = ?",
  migration: (format) => (format === 2 ? fenceTriggers(prefix) : []),
  classify,
})
