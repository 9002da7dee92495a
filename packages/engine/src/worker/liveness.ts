// Liveness is per worker, and judged by the store's clock. A worker is alive while its record is fresh. Whoever finds
// a record stale deletes it, which its worker notices at its next beat; runs held under an id with no record are freed.

import { hostname } from "node:os"
import { ulid } from "@stillrun/core"
import {
  type Collection,
  defineCollection,
  type LedgerService,
  newEvent,
  objectWith,
  type RecordOf,
  type RunRow,
  type StoreError,
} from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { EngineEnv } from "../env.js"
import { runnableFlows } from "../settings.js"
import { unitOf } from "../writes/entry.js"
import { released } from "../writes/release.js"
import { Peers, type WorkerInfo } from "./peers.js"

type Heartbeat = Omit<WorkerInfo, "id" | "seenAt">

/** A record for each worker, under its id. */
export const WORKERS: Collection<Heartbeat> = defineCollection("workers", objectWith<Heartbeat>("lease", "flows"))

/** The suffix tells the database that the worker knows format 2. It gives no run to an id that is a bare ULID. */
const newWorkerId = (): string => `${ulid()}-2`

const infoOf = ({ key, value, updatedAt }: RecordOf<Heartbeat>): WorkerInfo => ({
  ...value,
  id: key,
  seenAt: updatedAt,
})

function survey(ledger: LedgerService) {
  return Effect.gen(function* () {
    // The time comes first: a slow read must not make a fresh record look old.
    const now = yield* ledger.time
    const records = yield* WORKERS.read(ledger.store)
    return yield* Effect.forEach(records, (record) =>
      Effect.map(ledger.store.presence?.isGone(record.key) ?? Effect.succeed(false), (gone) => {
        // A last heartbeat in the future was stamped by a clock that has been set back since.
        const age = Math.max(now - record.updatedAt, record.updatedAt - ledger.now())
        return { record, gone, silent: age > infoOf(record).lease }
      }),
    ).pipe(Effect.map((workers) => ({ now, workers })))
  })
}

/** The workers that are alive. */
export const liveWorkers = (ledger: LedgerService): Effect.Effect<Array<WorkerInfo>, StoreError> =>
  Effect.map(survey(ledger), ({ workers }) =>
    workers.flatMap(({ record, gone, silent }) => (gone || silent ? [] : [infoOf(record)])),
  )

/** Frees a run from a holder that no longer executes it. */
export function freeRun(
  ledger: LedgerService,
  row: RunRow,
  reason: "worker_lost" | "drain",
): Effect.Effect<unknown, unknown> {
  // A waiting run may have killed its worker while it was being woken. The second such death in a row counts.
  const isLost = reason === "worker_lost"
  const wasExecuting = row.status === "running" || row.status === "queued" || (isLost && row.details.lostWaiting)
  const events = wasExecuting ? [newEvent("run_interrupted", { reason, worker: row.worker ?? "" })] : []
  const details = isLost && !wasExecuting ? ({ ...row.details, lostWaiting: true } as const) : undefined
  const set = { ...released(row, events), details }
  const free = (lastSeq?: number) =>
    ledger.commit(unitOf(row.id, { epoch: row.epoch, lastSeq }, { events, set, wake: true }))
  return Effect.flatMap(free(row.lastSeq), (result) => {
    if (result.ok || result.reason !== "seq") return Effect.void
    // Signals may never stop coming. As long as the status is the same, they change nothing here.
    return Effect.flatMap(ledger.store.queryRuns({ ids: [row.id], limit: 1 }), ({ runs }) =>
      runs[0]?.status === row.status ? free() : Effect.void,
    )
  })
}

export class Liveness {
  id = newWorkerId()
  /** What waits for the next heartbeat. */
  private readonly afterBeat: Array<() => void> = []
  private version: string | null = null
  /** When the last stored heartbeat was sent, by both clocks: the monotonic one stands still while a machine sleeps. */
  private sent = { own: 0, wall: 0 }
  private presence: Scope.CloseableScope | undefined
  private readonly startedAt: number
  private lastLook: { readonly store: number; readonly own: number } | undefined
  private trustClockFrom = 0
  readonly peers: Peers = new Peers(() => this.id)
  /** When the first lease of another worker ends, by the store's clock, unless it has been renewed since the last look. */
  nextExpiry = 0

  constructor(
    private readonly env: EngineEnv,
    private readonly load: () => Pick<WorkerInfo, "executing" | "held">,
    private readonly replaced: () => void,
  ) {
    this.startedAt = env.ledger.now()
  }

  afterNextBeat(next: () => void): void {
    this.afterBeat.push(next)
  }

  /** Whether runs may be claimed under `id`. */
  get registered(): boolean {
    return this.version !== null
  }

  /** Whether the last heartbeat is too recent for another worker to have replaced this one. */
  get leased(): boolean {
    return Math.max(performance.now() - this.sent.own, Math.abs(Date.now() - this.sent.wall)) < this.env.settings.lease
  }

  readonly beat: Effect.Effect<void, unknown> = Effect.gen(this, function* () {
    const { ledger, settings, registry } = this.env
    if (!this.presence && ledger.store.presence) {
      const scope = yield* Scope.make()
      yield* Scope.extend(ledger.store.presence.hold(this.id), scope)
      this.presence = scope
    }
    const flows = runnableFlows(registry, settings)
    const { lease, concurrency } = settings
    const value = {
      host: hostname(),
      pid: process.pid,
      startedAt: this.startedAt,
      lease,
      concurrency,
      flows,
      ...this.load(),
    }
    const version = ulid()
    const unit = { records: [WORKERS.put(this.id, value, { version, expect: this.version })] }
    const sent = { own: performance.now(), wall: Date.now() }
    const stored = yield* Effect.async<boolean>((resume) =>
      ledger.submit({ lease, take: () => unit, done: ({ ok }) => resume(Effect.succeed(ok)) }),
    )
    this.version = stored ? version : null
    if (stored) {
      this.sent = sent
      for (const next of this.afterBeat.splice(0)) next()
      return
    }
    ledger.warn(
      `Worker ${this.id} was silent for longer than its lease of ${lease} ms and was replaced. It goes on under a new id.`,
    )
    this.replaced()
    yield* this.leavePresence
    this.id = newWorkerId()
    yield* this.beat
  })

  /** Deletes the records of dead workers and frees their runs. `thorough` also finds runs whose holder has no record. */
  takeOver(thorough: boolean): Effect.Effect<void, unknown> {
    return Effect.gen(this, function* () {
      const { ledger } = this.env
      const { now, workers } = yield* survey(ledger)
      const trusted = this.isClockTrusted(now)
      const infos = workers.map(({ record }) => infoOf(record))
      const expiries = infos.map(({ id, seenAt, lease }) =>
        id === this.id ? Number.POSITIVE_INFINITY : seenAt + lease,
      )
      this.nextExpiry = Math.min(...expiries)
      // A transport that places runs has ranked the workers already.
      if (ledger.store.remote && !ledger.transport?.owns)
        this.peers.update(infos.filter((_, at) => !workers[at]?.silent))
      const dead = workers.filter(({ record, gone, silent }) => record.key !== this.id && (gone || (silent && trusted)))
      for (const { record } of dead) {
        yield* ledger.commit({
          records: [WORKERS.delete(record.key, record.version)],
        })
      }
      if (dead.length === 0 && !thorough) return
      // A worker writes its record before it claims, so the holders are read before the records.
      const holders = (yield* ledger.store.holders).filter((holder) => holder !== this.id)
      const alive = holders.length === 0 ? [] : yield* WORKERS.read(ledger.store, { keys: holders })
      for (const worker of holders.filter((holder) => !alive.some(({ key }) => key === holder))) {
        for (;;) {
          const { runs } = yield* ledger.store.queryRuns({ worker, limit: 500 })
          if (runs.length === 0) break
          yield* Effect.forEach(runs, (row) => freeRun(ledger, row, "worker_lost"), {
            concurrency: "unbounded",
            discard: true,
          })
        }
      }
    })
  }

  readonly retire: Effect.Effect<void> = Effect.suspend(() => {
    this.version = null
    this.env.ledger.submit({
      lease: this.env.settings.lease,
      take: () => ({ records: [WORKERS.delete(this.id)] }),
      done() {},
    })
    return this.leavePresence
  })

  private readonly leavePresence: Effect.Effect<void> = Effect.suspend(() => {
    const scope = this.presence
    this.presence = undefined
    return scope ? Scope.close(scope, Exit.void) : Effect.void
  })

  /** After an outage or a jump of the store's clock, the others have had no chance to beat either. */
  private isClockTrusted(store: number): boolean {
    const { ledger, settings } = this.env
    const own = performance.now()
    const jump = this.lastLook ? Math.abs(store - this.lastLook.store - (own - this.lastLook.own)) : 0
    const blind = this.lastLook !== undefined && own - this.lastLook.own > settings.lease
    if (blind || jump > settings.lease / 2) this.trustClockFrom = own + settings.lease
    this.lastLook = { store, own }
    return own >= this.trustClockFrom && ledger.healthyFor() >= settings.lease
  }
}
