import type { RunStatus } from "@stillrun/core"
import {
  type Changes,
  planCommit,
  type RunHead,
  recordId,
  splitAtDrops,
  type Unit,
  type UnitResult,
} from "@stillrun/ledger"
import { oneOf, type Program, readTime, type SqlDialect } from "./dialect.js"
import { numberOrNull } from "./run-columns.js"
import { LAST_SEQ } from "./schema.js"
import { rowWriter } from "./write-rows.js"

/** Applies a batch inside the caller's transaction. */
export type Commit = (units: ReadonlyArray<Unit>, clock: number) => Program<Array<UnitResult>>

/** Lock, plan, write. Runs are locked before records, and each in sorted order, so that commits do not deadlock. */
export function makeCommit(dialect: SqlDialect): Commit {
  const { prefix: p, forUpdate } = dialect
  const write = dialect.writeChanges ?? rowWriter(dialect)
  const heads = `SELECT id, num, epoch, status, last_seq, created_at, updated_at, due_at, finished_at FROM ${p}runs`
  const lockOne = `${heads} WHERE id = ? ${forUpdate}`
  const lockMany = `${heads} WHERE id ${dialect.among} ORDER BY id ${forUpdate}`

  function* lockRuns(units: ReadonlyArray<Unit>): Program<Map<string, RunHead>> {
    const ids: Array<string> = []
    for (const unit of units) {
      for (const { id } of unit.runs ?? []) ids.push(id)
      for (const id of unit.drop ?? []) ids.push(id)
    }
    const runs = new Map<string, RunHead>()
    if (ids.length === 0) return runs
    for (const row of yield ids.length === 1 ? [lockOne, ids] : [lockMany, [JSON.stringify(ids)]]) {
      runs.set(row[0] as string, {
        num: Number(row[1]),
        epoch: Number(row[2]),
        status: row[3] as RunStatus,
        lastSeq: Number(row[4]),
        createdAt: Number(row[5]),
        updatedAt: Number(row[6]),
        dueAt: numberOrNull(row[7]),
        finishedAt: numberOrNull(row[8]),
      })
    }
    return runs
  }

  function* lockRecords(units: ReadonlyArray<Unit>): Program<Map<string, string>> {
    const keys = new Map<string, Array<string>>()
    for (const unit of units) {
      for (const { collection, key } of unit.records ?? []) {
        if (!keys.get(collection)?.push(key)) keys.set(collection, [key])
      }
    }
    const versions = new Map<string, string>()
    for (const collection of [...keys.keys()].sort()) {
      const [named, list] = oneOf(dialect, "key", keys.get(collection) ?? [])
      const sql = `SELECT key, version FROM ${p}records WHERE collection = ? AND ${named} ORDER BY key ${forUpdate}`
      for (const [key, version] of yield [sql, [collection, list]]) {
        versions.set(recordId({ collection, key: key as string }), version as string)
      }
    }
    return versions
  }

  function* drop({ droppedLogs, droppedRuns }: Changes): Program<void> {
    for (const { id, from, to } of droppedLogs) {
      const run = `(SELECT num FROM ${p}runs WHERE id = ?)`
      yield [`DELETE FROM ${p}logs WHERE run = ${run} AND start >= ? AND start < ?`, [id, from, to]]
    }
    if (droppedRuns.length === 0) return
    const ids = [JSON.stringify(droppedRuns)]
    const named = dialect.among
    for (const [num] of yield [`DELETE FROM ${p}runs WHERE id ${named} RETURNING num`, ids]) {
      const first = "(CAST(? AS BIGINT) << 32)"
      yield [`DELETE FROM ${p}events WHERE position BETWEEN ${first} AND (${first} | ${LAST_SEQ})`, [num, num]]
      yield [`DELETE FROM ${p}labels WHERE run = ?`, [num]]
      yield [`DELETE FROM ${p}logs WHERE run = ?`, [num]]
    }
    yield [`DELETE FROM ${p}records WHERE run_id ${named}`, ids]
  }

  return function* (units, clock) {
    let results: Array<UnitResult> = []
    for (const part of splitAtDrops(units)) {
      const runs = yield* lockRuns(part)
      const versions = yield* lockRecords(part)
      const plan = planCommit(part, { runs, versions, now: yield* readTime(dialect, clock) })
      yield* write(plan.changes)
      yield* drop(plan.changes)
      results = results.concat(plan.results)
    }
    return results
  }
}
