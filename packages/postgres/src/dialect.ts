import { DEFAULT_PREFIX, type FaultKind, type SqlDialect } from "@stillrun/sql"
import { APPEND_LOCK_TIMEOUT, appendFunction, appendShortcut, FORCE_SYNC, NOW } from "./append.js"
import { fenceTriggers } from "./fence.js"
import { announce } from "./hints.js"
import { batchWriter } from "./write-batch.js"

/** An SQLSTATE, or the code of a network error. */
export const codeOf = (error: unknown): string => (error instanceof Error && "code" in error ? String(error.code) : "")

const UNIQUE_VIOLATION = "23505"

function classify(error: unknown): FaultKind {
  // Only the server's own errors have a severity. Any other means that no answer came.
  if (!(error instanceof Error) || !("severity" in error) || error.severity !== "ERROR") return "unreachable"
  const code = codeOf(error)
  if ([UNIQUE_VIOLATION, "40001", "40P01"].includes(code)) return "conflict"
  if (code === "55P03" || code === "57014") return "busy"
  if (code === "53100") return "full"
  // 25006 is a primary that has become a read-only standby.
  if (/^(08|53|57|58|25006)/.test(code)) return "unreachable"
  return /^(22|54|23502)/.test(code) ? "value" : "failed"
}

function placeholders(sql: string): string {
  let count = 0
  return sql.replaceAll("?", () => `$${++count}`)
}

/** PostgreSQL's dialect. It keeps no state in a session, so it works behind a pooler in transaction mode. */
export function postgresDialect(prefix: string = DEFAULT_PREFIX, effectClock = false): SqlDialect {
  // Locking reads must see the newest row, whatever isolation the database defaults to.
  const beginStep = `BEGIN ISOLATION LEVEL READ COMMITTED; SELECT ${FORCE_SYNC}`
  return {
    name: "postgres",
    prefix,
    types: {
      serial: "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
      key: "BIGINT PRIMARY KEY",
      text: 'TEXT COLLATE "C"',
      narrowTable: "",
    },
    // A worker that freezes in the middle of a commit loses its locks, so that another can take its runs.
    begin: `${beginStep}; SET LOCAL lock_timeout = '${APPEND_LOCK_TIMEOUT}'; SET LOCAL idle_in_transaction_session_timeout = '10s'`,
    beginStep,
    forUpdate: "FOR UPDATE",
    skipLocked: "FOR UPDATE SKIP LOCKED",
    now: effectClock ? undefined : NOW,
    // As a join, the planner would guess 100 elements and scan a table of up to some ten thousand rows.
    among: "= ANY (ARRAY(SELECT json_array_elements_text(?)))",
    recordedPosition: `-nextval('${prefix}recorded')`,
    tableExists: "SELECT 1 FROM pg_class WHERE relname = ? AND pg_table_is_visible(oid)",
    lockMigrations: `SELECT pg_advisory_xact_lock(hashtextextended('stillrun ${prefix}', 0))`,
    migration: (format) =>
      format === 1
        ? [
            `CREATE SEQUENCE ${prefix}recorded OWNED BY ${prefix}events.position`,
            // With room in its page, a step's update of its run touches no index.
            `ALTER TABLE ${prefix}runs SET (fillfactor = 80)`,
            appendFunction(prefix),
          ]
        : format === 2
          ? fenceTriggers(prefix)
          : [],
    placeholders,
    classify,
    isDuplicate: (error) => codeOf(error) === UNIQUE_VIOLATION,
    writeChanges: batchWriter(prefix),
    shortcut: appendShortcut(prefix, effectClock),
    announce: (units) => announce(prefix, units),
  }
}
