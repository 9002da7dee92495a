// The recorder's own connection to the events table of a SQLite ledger. It repeats two statements of the SQL store,
// so that a hook need not load it. Creating and migrating the tables is left to the store.
import { dirname } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import type { FoundEvent, RecordedEvent } from "@stillrun/ledger"
import { type Connection, codeOf, firstValue, loadDriver, SYNC_EVERY_COMMIT } from "@stillrun/sqlite/driver"
import type { EventFilter } from "./event.js"
import { makeFolder } from "./paths.js"

/** These statements hold for every format up to this one. */
const FORMAT = 2

/** Calls `action` again while SQLite is busy, until `deadline` by `performance.now()`. It never blocks for a lock. */
export async function patiently<A>(deadline: number, action: () => A): Promise<A> {
  for (let pause = 2; ; pause = Math.min(pause * 2, 25)) {
    try {
      return action()
    } catch (error) {
      const wait = pause * (0.5 + Math.random())
      if (!/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(codeOf(error)) || performance.now() + wait >= deadline) throw error
      await sleep(wait)
    }
  }
}

function formatOf(db: Connection): number {
  if (!firstValue(db, "SELECT 1 FROM sqlite_schema WHERE name = 'stillrun_migrations'")) return 0
  return Number(firstValue(db, "SELECT max(version) FROM stillrun_migrations"))
}

/** Connects to the ledger, or rejects. Unless `readonly`, it creates one. It never upgrades: that fences running workers. */
export async function connect(path: string, deadline: number, readonly: boolean): Promise<Connection> {
  if (!readonly) makeFolder(dirname(path))
  const db = (await loadDriver())(path, { readonly })
  try {
    let format = await patiently(deadline, () => formatOf(db))
    if (format === 0 && !readonly) {
      await (await import("./migrate.js")).migrate(path, Math.max(0, deadline - performance.now()))
      format = await patiently(deadline, () => formatOf(db))
    }
    if (format > FORMAT) throw new Error("it was written by a newer stillrun. Upgrade stillrun.")
    if (format === 0) throw new Error("it holds no stillrun ledger.")
    if (!readonly) await patiently(deadline, () => db.exec(SYNC_EVERY_COMMIT.join(";")))
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

/**
 * Stores events in order, in one synced commit, up to the first that the database refuses for what it holds. Gives how
 * many that was. Throws, having stored none, if the database itself is at fault.
 */
export function insert(db: Connection, events: ReadonlyArray<RecordedEvent>): number {
  const statement = db.prepare(`INSERT INTO stillrun_events
    (position, at, id, kind, source, payload, machine, project, project_local, checkout, branch, session, task)
    VALUES ((SELECT min(0, coalesce(min(position), 0)) - 1 FROM stillrun_events),
      ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`)
  const isRefused = (event: RecordedEvent): boolean => {
    const { at, id, kind, source, payload, machine, project, projectLocal, checkout, branch, session, task } = event
    const place = [machine, project, Number(projectLocal), checkout, branch, session, task]
    try {
      statement.run([at, id, kind, source, JSON.stringify(payload), ...place])
      return false
    } catch (error) {
      if (db.inTransaction() && /^SQLITE_(CONSTRAINT|TOOBIG|MISMATCH)/.test(codeOf(error))) return true
      throw error
    }
  }
  db.exec("BEGIN IMMEDIATE")
  try {
    const refused = events.findIndex(isRefused)
    db.exec("COMMIT")
    return refused === -1 ? events.length : refused
  } finally {
    if (db.inTransaction()) db.exec("ROLLBACK")
  }
}

function matching(filter: EventFilter): { readonly sql: string; readonly params: Array<unknown> } {
  // The indexes by place cover only the events outside runs, whose position is negative.
  const placed = Boolean(filter.project || filter.task || filter.session)
  const keys = (["project", "task", "session", "kind", "source"] as const).filter((key) => filter[key] !== undefined)
  const conditions = keys.map((key) => (placed ? `e.${key} = ?` : `coalesce(e.${key}, '') = ?`))
  const since = filter.since === undefined ? Number.MIN_SAFE_INTEGER : new Date(filter.since).getTime()
  return {
    sql: `FROM stillrun_events e WHERE ${[...conditions, "e.at >= ?", placed ? "e.position < 0" : "1"].join(" AND ")}`,
    params: [...keys.map((key) => filter[key]), since, filter.limit ?? -1],
  }
}

/** The events that match, of runs too, by ascending id. */
export function select(db: Connection, filter: EventFilter): Array<FoundEvent> {
  const { sql, params } = matching(filter)
  const place = ["machine", "project", "checkout", "branch", "session", "task"].map(
    (key) => `coalesce(${key}, '') AS ${key}`,
  )
  const rows = db
    .prepare(`SELECT id, at, kind, source, payload, ${place.join(", ")}, project_local AS projectLocal,
      position & 4294967295 AS seq, (SELECT r.id FROM stillrun_runs r WHERE r.num = e.position >> 32) AS runId
      ${sql} ORDER BY e.id LIMIT ?`)
    .objects(params)
  return rows.map(({ runId, seq, ...row }) => ({
    ...(row as unknown as RecordedEvent),
    projectLocal: row.projectLocal === 1,
    payload: JSON.parse(row.payload as string),
    ...(runId !== null && { runId: runId as string, seq: seq as number }),
  }))
}

/** How many events `select` would give. */
export function count(db: Connection, filter: EventFilter): number {
  const { sql, params } = matching(filter)
  return firstValue(db, `SELECT count(*) FROM (SELECT 1 ${sql} LIMIT ?)`, params) as number
}
