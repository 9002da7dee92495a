import type { Changes, RunChange } from "@stillrun/ledger"
import type { Program, SqlDialect, Statement } from "./dialect.js"
import { CHANGING_COLUMNS, encodeRun, encodeUpdate, RUN_COLUMNS } from "./run-columns.js"

const EVENTS_PER_INSERT = 16

const slots = (count: number): string => Array(count).fill("?").join(", ")

/** Writes a plan one row at a time, which suits a database in the same process. Each statement's text is built once. */
export function rowWriter({ prefix: p, recordedPosition }: SqlDialect): (changes: Changes) => Program<void> {
  const insertRun = `INSERT INTO ${p}runs (${RUN_COLUMNS}, updated_second) VALUES (${slots(21)})`
  const findRun = `SELECT num FROM ${p}runs WHERE id = ?`
  const insertEvents = Array.from({ length: EVENTS_PER_INSERT + 1 }, (_, count) => {
    const rows = Array(count).fill(`((CAST(? AS BIGINT) << 32) | ?, ${slots(5)})`)
    return `INSERT INTO ${p}events (position, at, id, kind, source, payload) VALUES ${rows.join(", ")}`
  })
  const insertLabel = `INSERT INTO ${p}labels (label, run) VALUES (?, ?) ON CONFLICT DO NOTHING`
  const insertLog = `INSERT INTO ${p}logs (run, start, tag, lines) VALUES (${slots(4)}) ON CONFLICT DO NOTHING`
  const insertRecord = `INSERT INTO ${p}records (version, value, due_at, run_id, updated_at, collection, key)
    VALUES (${slots(7)})`
  const updateRecord = `UPDATE ${p}records SET version = ?, value = ?, due_at = ?, run_id = ?, updated_at = ?
    WHERE collection = ? AND key = ?`
  const deleteRecord = `DELETE FROM ${p}records WHERE collection = ? AND key = ?`
  const insertRecorded = `INSERT INTO ${p}events
    (position, at, id, kind, source, payload, machine, project, project_local, checkout, branch, session, task)
    VALUES (${recordedPosition}, ${slots(12)}) ON CONFLICT DO NOTHING`
  /** By the set of columns, as a bit for each. */
  const updates = new Map<number, string>()

  function updateRun(change: RunChange): Statement | undefined {
    const params: Array<unknown> = []
    let columns = 0
    encodeUpdate(change).forEach((value, index) => {
      if (value === undefined) return
      params.push(value)
      columns |= 1 << index
    })
    if (columns === 0) return undefined
    let sql = updates.get(columns)
    if (sql === undefined) {
      const assignments = CHANGING_COLUMNS.filter((_, index) => columns & (1 << index)).map((name) => `${name} = ?`)
      sql = `UPDATE ${p}runs SET ${assignments.join(", ")} WHERE num = ?`
      updates.set(columns, sql)
    }
    params.push(change.after.num)
    return [sql, params]
  }

  return function* (changes) {
    let events: Array<unknown> = []
    for (const change of changes.runs) {
      let { num } = change.after
      if (num === null) {
        yield [insertRun, encodeRun(change)]
        num = Number((yield [findRun, [change.id]])[0]?.[0])
      } else {
        const update = updateRun(change)
        if (update) yield update
      }
      for (const e of change.events) {
        if (events.push(num, e.seq, e.at, e.id, e.kind, e.source, e.payload) < 7 * EVENTS_PER_INSERT) continue
        yield [insertEvents[EVENTS_PER_INSERT] as string, events]
        events = []
      }
      for (const label of change.labels) yield [insertLabel, [label, num]]
      for (const chunk of change.logs) yield [insertLog, [num, chunk.offset, chunk.tag, chunk.text]]
    }
    if (events.length > 0) yield [insertEvents[events.length / 7] as string, events]
    for (const { collection, key, existed, row } of changes.records) {
      if (row) {
        const values = [row.version, row.value, row.dueAt, row.runId, row.updatedAt, collection, key]
        yield [existed ? updateRecord : insertRecord, values]
      } else if (existed) yield [deleteRecord, [collection, key]]
    }
    for (const e of changes.recorded) {
      const place = [e.machine, e.project, Number(e.projectLocal), e.checkout, e.branch, e.session, e.task]
      yield [insertRecorded, [e.at, e.id, e.kind, e.source, e.payload, ...place]]
    }
  }
}
