// The tables. docs/stored-format.md describes each column.
//
// A step's commit should touch few pages. So an event's only key is its `position`, the run's `num` in the high 32
// bits and `seq` in the low ones, and no index of `runs` holds a column that every step changes.
import { StoreUnavailable } from "@stillrun/core"
import type { Program, SqlDialect } from "./dialect.js"

/** Runs are indexed by time within blocks of this many, so that a filter on time can skip whole blocks in order. */
export const BLOCK = 1024

/** The greatest `seq`, and the mask that takes it from a `position`. */
export const LAST_SEQ = 0xffff_ffff

/** The condition that the event `e` belongs to the run `r`. */
export const EVENTS_OF_RUN: string = `e.position BETWEEN (r.num << 32) AND ((r.num << 32) | ${LAST_SEQ})`

function firstFormat(dialect: SqlDialect): Array<string> {
  const { prefix: p, types } = dialect
  const { text } = types
  // SQLite ends every index with the row's key by itself, and would store a named `num` twice.
  const num = types.narrowTable === "" ? ", num" : ""
  return [
    `CREATE TABLE ${p}runs (
      num ${types.serial}, id ${text} NOT NULL, name ${text} NOT NULL, flow ${text} NOT NULL, version BIGINT NOT NULL,
      flow_hash TEXT NOT NULL, status ${text} NOT NULL, owner ${text}, tags TEXT NOT NULL, parent ${text},
      priority BIGINT NOT NULL, details TEXT NOT NULL, epoch BIGINT NOT NULL, worker ${text}, due_at DOUBLE PRECISION,
      replay_from BIGINT NOT NULL, log_bytes BIGINT NOT NULL, created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL,
      finished_at BIGINT, last_seq BIGINT NOT NULL, updated_second BIGINT NOT NULL)`,
    `CREATE UNIQUE INDEX ${p}runs_id ON ${p}runs (id)`,
    `CREATE INDEX ${p}runs_name ON ${p}runs (name)`,
    `CREATE INDEX ${p}runs_flow ON ${p}runs (flow${num})`,
    `CREATE INDEX ${p}runs_status ON ${p}runs (status${num})`,
    `CREATE INDEX ${p}runs_owner ON ${p}runs (owner${num}) WHERE owner IS NOT NULL`,
    `CREATE INDEX ${p}runs_parent ON ${p}runs (parent${num}) WHERE parent IS NOT NULL`,
    `CREATE INDEX ${p}runs_worker ON ${p}runs (worker${num}) WHERE worker IS NOT NULL`,
    `CREATE INDEX ${p}runs_news ON ${p}runs (worker${num}) WHERE worker IS NOT NULL AND due_at IS NOT NULL`,
    `CREATE INDEX ${p}runs_due ON ${p}runs (flow, version, priority, due_at${num})
      WHERE worker IS NULL AND due_at IS NOT NULL`,
    `CREATE INDEX ${p}runs_updated ON ${p}runs ((num / ${BLOCK}), updated_second)`,
    `CREATE INDEX ${p}runs_finished ON ${p}runs ((num / ${BLOCK}), finished_at) WHERE finished_at IS NOT NULL`,

    `CREATE TABLE ${p}events (
      position ${types.key}, at BIGINT NOT NULL, id ${text} NOT NULL, kind TEXT NOT NULL, source TEXT NOT NULL,
      machine TEXT, project ${text}, project_local INTEGER, checkout TEXT, branch TEXT, session ${text}, task ${text},
      payload TEXT NOT NULL)`,
    `CREATE UNIQUE INDEX ${p}events_id ON ${p}events (id) WHERE position < 0`,
    ...["project", "session", "task"].map(
      (column) => `CREATE INDEX ${p}events_${column} ON ${p}events (${column}, id) WHERE position < 0`,
    ),
    `CREATE VIEW ${p}history AS
      SELECT r.id AS run_id, e.position & ${LAST_SEQ} AS seq, e.id, e.at, e.kind, e.source, e.payload
      FROM ${p}runs r JOIN ${p}events e ON ${EVENTS_OF_RUN}`,

    `CREATE TABLE ${p}labels (label ${text} NOT NULL, run BIGINT NOT NULL, PRIMARY KEY (label, run)) ${types.narrowTable}`,
    `CREATE INDEX ${p}labels_run ON ${p}labels (run)`,

    `CREATE TABLE ${p}logs (
      run BIGINT NOT NULL, start BIGINT NOT NULL, tag TEXT, lines TEXT NOT NULL, PRIMARY KEY (run, start))`,

    `CREATE TABLE ${p}records (
      collection ${text} NOT NULL, key ${text} NOT NULL, version TEXT NOT NULL, due_at DOUBLE PRECISION,
      run_id ${text}, updated_at BIGINT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (collection, key))`,
    `CREATE INDEX ${p}records_due ON ${p}records (collection, due_at) WHERE due_at IS NOT NULL`,
    `CREATE INDEX ${p}records_run ON ${p}records (run_id) WHERE run_id IS NOT NULL`,
    ...(dialect.migration?.(1) ?? []),
  ]
}

/**
 * Format 2 has the same tables. Its events hold facts that a process of format 1 would ignore, and such a process checks
 * the format only when it opens. So the dialect's triggers fence it, knowing its worker by an id that is a bare ULID:
 *
 * - Its claims change nothing, and its record in `workers` lists no flows.
 * - A launch that claims its run cannot be refused without failing, nor stopped before its first step. So the worker
 *   keeps that run, which has only its own events, until the run first waits or an outsider writes to it.
 *
 * A run is taken from it by raising the epoch and setting `due_at`, which makes it look. `worker` stays until it has let
 * go or is dead: it would take another worker's events for its own, and start the next step.
 */
function secondFormat(dialect: SqlDialect): Array<string> {
  const { prefix: p } = dialect
  return [
    // The triggers come first, so that no claim slips in behind the next statement.
    ...(dialect.migration?.(2) ?? []),
    `UPDATE ${p}runs SET epoch = epoch + 1, due_at = coalesce(due_at, updated_at) WHERE worker IS NOT NULL`,
    // Format 1 could leave a run asleep on a step's slot that it would never use. A pass gives that up.
    `UPDATE ${p}runs SET due_at = updated_at WHERE worker IS NULL AND finished_at IS NULL
      AND id IN (SELECT run_id FROM ${p}records WHERE collection = 'holders' AND value LIKE '%"step":%')`,
  ]
}

/** Migration n makes format n. One that has been released never changes. */
const MIGRATIONS = [firstFormat, secondFormat]

/** The format that this version writes. It reads every earlier one as it is. */
export const FORMAT: number = MIGRATIONS.length

/** The statements of each migration, in order. */
export const migrationsOf = (dialect: SqlDialect): Array<Array<string>> =>
  MIGRATIONS.map((migration) => migration(dialect))

/** The format of the ledger in the database, or 0 if there is none. */
export function* readFormat(dialect: SqlDialect): Program<number> {
  const table = `${dialect.prefix}migrations`
  if ((yield [dialect.tableExists, [table]]).length === 0) return 0
  return Number((yield [`SELECT max(version) FROM ${table}`, []])[0]?.[0] ?? 0)
}

/** Brings the tables up to date, in the caller's transaction, and gives the format that they then have. */
export function* migrate(dialect: SqlDialect, clock: number): Program<number> {
  const table = `${dialect.prefix}migrations`
  if (dialect.lockMigrations) yield [dialect.lockMigrations, []]
  yield [`CREATE TABLE IF NOT EXISTS ${table} (version INTEGER PRIMARY KEY, applied_at BIGINT NOT NULL)`, []]
  let format = yield* readFormat(dialect)
  for (const migration of MIGRATIONS.slice(format)) {
    format++
    for (const sql of migration(dialect)) yield [sql, []]
    yield [`INSERT INTO ${table} (version, applied_at) VALUES (?, ?)`, [format, clock]]
  }
  return format
}

/** Why a ledger of this format cannot be used as it is. */
export function wrongFormat(where: string, format: number): StoreUnavailable {
  const problem =
    format > FORMAT
      ? `was written by a newer stillrun (format ${format}; this version knows up to ${FORMAT}). Upgrade stillrun. Nothing was changed.`
      : "holds no stillrun ledger."
  return new StoreUnavailable({ message: `${where} ${problem}` })
}
