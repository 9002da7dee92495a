// A clock that was fast and has been put right leaves times in the future behind. Held runs mend their own
// (pass/run-clock.ts). This finds the others, and makes them due so that a worker does.
import type { RunRow } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import type { EngineEnv } from "../env.js"
import { CLOCK_SLACK } from "../pass/run-clock.js"
import { hurryAdmissions } from "./admission.js"
import type { Holdings } from "./holdings.js"

const PAGE = 500
/** Other processes notice a poll later, and may evict a run meanwhile. */
const SWEEPS_AFTER_SET_BACK = 3

export class ClockWatch {
  /** The latest time that the store has shown this worker since its last look, and the latest stamp ever. */
  private latest = 0
  private latestStamp = 0
  private sweepsLeft = 0
  private lastSweep = Number.NEGATIVE_INFINITY
  /** The `lastSeq` at which each run with stamps in the future was woken. */
  private woken = new Map<string, number>()

  constructor(
    private readonly env: EngineEnv,
    private readonly holdings: Holdings,
  ) {}

  saw(stamp: number): void {
    if (stamp <= this.latestStamp) return
    this.latestStamp = stamp
    this.latest = Math.max(this.latest, stamp)
  }

  /** Run it when the store has just told its time. */
  readonly look: Effect.Effect<void, unknown> = Effect.gen(this, function* () {
    const { ledger, timers, settings } = this.env
    const now = ledger.now()
    if (this.latest > now + CLOCK_SLACK) {
      this.sweepsLeft = SWEEPS_AFTER_SET_BACK
      timers.setBack()
    }
    this.latest = now
    for (const { run } of this.holdings.passes.values()) if (run.clock.noticeSetBack()) run.turns.poke()
    // The clock may also have been fast between two looks, or before this worker started.
    const setBack = this.sweepsLeft > 0
    if (!setBack && performance.now() - this.lastSweep < settings.lease) return
    const wokeAny = yield* this.wakeRuns(now)
    if (setBack || wokeAny) yield* hurryAdmissions(ledger)
    this.lastSweep = performance.now()
    if (setBack) this.sweepsLeft--
  })

  private wakeRuns(now: number): Effect.Effect<boolean, unknown> {
    return Effect.gen(this, function* () {
      const { ledger } = this.env
      const woken = new Map<string, number>()
      const wake = ({ id, epoch, lastSeq, worker, dueAt, updatedAt }: RunRow) => {
        const seen = this.woken.get(id) === lastSeq
        if (worker !== null && !seen) return Effect.void
        woken.set(id, lastSeq)
        // A store may make a run due at its own stamp when it has news.
        const isLate = worker === null && dueAt !== null && dueAt > now && (dueAt === updatedAt || !seen)
        if (!isLate) return Effect.void
        return Effect.tap(ledger.commit({ runs: [{ id, expect: { epoch }, set: { dueAt: now } }] }), ({ ok }) => {
          if (!ok) woken.delete(id)
        })
      }
      let cursor: string | undefined
      do {
        const page = yield* ledger.store.queryRuns({ since: Math.ceil(now) + CLOCK_SLACK, limit: PAGE, cursor })
        yield* Effect.forEach(page.runs, wake, { concurrency: "unbounded", discard: true })
        cursor = page.cursor
      } while (cursor !== undefined)
      const anyNew = [...woken.keys()].some((id) => !this.woken.has(id))
      this.woken = woken
      return anyNew
    })
  }
}
