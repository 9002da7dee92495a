import { extend, type RunStatus } from "@stillrun/core"
import type { RunChange, RunRow } from "@stillrun/ledger"

/** The columns of `runs` that hold a `RunRow`, in the order that `decodeRun` and `encodeRun` use. */
export const RUN_COLUMNS =
  "id, name, flow, version, flow_hash, status, owner, tags, parent, priority, details, epoch, worker, due_at, " +
  "replay_from, log_bytes, created_at, updated_at, finished_at, last_seq"

/** Drivers give a 64-bit column as a number, a string or a BigInt. */
export const numberOrNull = (value: unknown): number | null => (value === null ? null : Number(value))

/** What `updated_second` holds. It is indexed in place of `updated_at`, which every step changes. */
export const secondOf = (millis: number): number => Math.floor(millis / 1000)

/** A row that starts with `RUN_COLUMNS`. */
export function decodeRun(row: ReadonlyArray<unknown>): RunRow {
  return {
    id: row[0] as string,
    name: row[1] as string,
    flow: row[2] as string,
    version: Number(row[3]),
    flowHash: row[4] as string,
    status: row[5] as RunStatus,
    owner: row[6] as string | null,
    tags: JSON.parse(row[7] as string),
    parent: row[8] as string | null,
    priority: Number(row[9]),
    details: JSON.parse(row[10] as string),
    epoch: Number(row[11]),
    worker: row[12] as string | null,
    dueAt: numberOrNull(row[13]),
    replayFrom: Number(row[14]),
    logBytes: Number(row[15]),
    createdAt: Number(row[16]),
    updatedAt: Number(row[17]),
    finishedAt: numberOrNull(row[18]),
    lastSeq: Number(row[19]),
  }
}

/** The values of `RUN_COLUMNS` and `updated_second`, for a change that creates its run. */
export function encodeRun({ id, create, patch, after }: RunChange): Array<unknown> {
  const run = extend(create, patch)
  // biome-ignore format: the lines follow RUN_COLUMNS
  return [
    id, run.name, run.flow, run.version, run.flowHash, after.status, run.owner, JSON.stringify(run.tags), run.parent,
    run.priority, JSON.stringify(run.details), after.epoch, run.worker, after.dueAt, run.replayFrom, run.logBytes,
    after.createdAt, after.updatedAt, after.finishedAt, after.lastSeq, secondOf(after.updatedAt),
  ]
}

/** The columns that can change, in the order that `encodeUpdate` uses. */
export const CHANGING_COLUMNS: ReadonlyArray<string> = (
  "last_seq updated_at updated_second status epoch due_at finished_at " +
  "version flow_hash details worker replay_from log_bytes"
).split(" ")

/** The new values of `CHANGING_COLUMNS`, with `undefined` for each that stays: to set one rewrites its indexes. */
export function encodeUpdate({ before, after, patch }: RunChange): Array<unknown> {
  const second = secondOf(after.updatedAt)
  return [
    after.lastSeq === before?.lastSeq ? undefined : after.lastSeq,
    after.lastSeq === before?.lastSeq ? undefined : after.updatedAt,
    before && second === secondOf(before.updatedAt) ? undefined : second,
    after.status === before?.status ? undefined : after.status,
    after.epoch === before?.epoch ? undefined : after.epoch,
    after.dueAt === before?.dueAt ? undefined : after.dueAt,
    after.finishedAt === before?.finishedAt ? undefined : after.finishedAt,
    patch.version,
    patch.flowHash,
    patch.details && JSON.stringify(patch.details),
    patch.worker,
    patch.replayFrom,
    patch.logBytes,
  ]
}
