import { CommitUnknown, StoreUnavailable } from "@stillrun/core"
import * as Effect from "effect/Effect"
import type { StoreError, StoreService } from "./store.js"

/** The state of the store, as this process last saw it. */
export interface StoreHealth {
  readonly name: string
  readonly ok: boolean
  /** While it is not ok: `busy` (another process holds the write lock), `full`, `unreachable` or `failed`. */
  readonly reason?: string | undefined
  readonly message?: string | undefined
  readonly since?: number | undefined
}

/** Processes that share a SQLite file meet each other's locks all the time. Only a long one is a fault. */
const ORDINARY_LOCK_MILLIS = 1000

/** A pause on the real clock, because a store does not recover on a test's virtual one. */
export const realSleep = (millis: number): Effect.Effect<void> =>
  Effect.async((resume) => {
    const timer = setTimeout(resume, millis, Effect.void)
    return Effect.sync(() => clearTimeout(timer))
  })

/** Milliseconds before the next try. A lock is usually held for less than one, and whoever waits longest starves. */
export function retryDelay(error: StoreError, failures: number): number {
  const ceiling = error.reason === "busy" ? Math.min(1 + failures / 10, 25) : Math.min(10 * 2 ** failures, 500)
  return ceiling * (0.5 + Math.random() / 2)
}

/** Each kind of operation has its own record of faults. A claim that finds nothing due need not write. */
export type Side = "read" | "write" | "claim"

const reportedFor = new WeakMap<object, StoreService>()

/** Whether a ledger on this store made the error, because the store did not work. */
export const isFaultOf = (store: StoreService, error: object): boolean => reportedFor.get(error) === store

/** Remembers since when the store has been failing, and reports each outage once. */
export class Faults {
  /** When the last outage ended, by `performance.now()`. */
  recoveredAt = Number.NEGATIVE_INFINITY
  private readonly open = new Map<Side | "heartbeat", { error: StoreError; since: number; reported: boolean }>()

  constructor(
    private readonly store: StoreService,
    private readonly warn: (message: string) => void,
  ) {}

  failed(side: Side | "heartbeat", error: StoreError): void {
    const fault = this.open.get(side) ?? { error, since: Date.now(), reported: false }
    fault.error = error
    this.open.set(side, fault)
    if (fault.reported || (error.reason === "busy" && Date.now() - fault.since < ORDINARY_LOCK_MILLIS)) return
    fault.reported = true
    const state =
      error.reason === "failed" ? "failing" : error.reason === "commit_unknown" ? "unreachable" : error.reason
    this.warn(`The store is ${state}; runs wait for it. ${error.message}`)
  }

  /** Reads work while the write lock is held or the disk is full, so they do not clear a write's fault. */
  succeeded(side: Side | "heartbeat"): void {
    if (this.open.size === 0) return
    if (this.open.get(side)?.reported) {
      this.recoveredAt = performance.now()
      this.warn("The store works again.")
    }
    this.open.delete(side)
  }

  get health(): StoreHealth {
    const fault = [...this.open.values()].find(({ reported }) => reported)
    if (!fault) return { name: this.store.name, ok: true }
    const reason = fault.error.reason === "commit_unknown" ? "unreachable" : fault.error.reason
    return { name: this.store.name, ok: false, reason, message: fault.error.message, since: fault.since }
  }

  unavailable(millis: number, why?: string): StoreUnavailable {
    const cause = why ?? (this.open.get("write") ?? [...this.open.values()][0])?.error.message ?? "It does not answer."
    const message = `The store was unavailable for ${millis} ms; nothing was stored. ${cause}`
    return this.report(new StoreUnavailable({ message }))
  }

  unknown(): CommitUnknown {
    const message =
      "The store stopped answering during a commit, so the write may or may not be stored. Repeat the call with the same id, dedupe or responseId."
    return this.report(new CommitUnknown({ message }))
  }

  private report<E extends object>(error: E): E {
    reportedFor.set(error, this.store)
    return error
  }
}
