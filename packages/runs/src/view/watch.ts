// Tells the followers of a run when to look again: at once for this process's commits, on a hint for another's, and
// by a slow poll because hints can be lost.
import { Broker, type BrokerService, LogBuffer } from "@stillrun/broker"
import { StoreUnavailable, sizeOf } from "@stillrun/core"
import type { CommittedWrite, LedgerService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

const POLL_MILLIS = 1000
/** Waking a follower takes about 0.15 ms. More than these are woken for several commits at once, or the run would crawl. */
const FEW_FOLLOWERS = 10
/** A stalled follower's buffer is bounded by count, so it reads a larger event from the store. */
const LIVE_BYTES = 64 * 1024

interface Followed {
  readonly followers: Set<Follower>
  log?: LogBuffer
  waking?: NodeJS.Timeout | undefined
}

/** One reader that follows a run. */
export class Follower {
  /** The store may hold something that this process has not handed over. */
  stale = true
  /** Its caller's signal aborted, or the app closed. */
  stopped: "aborted" | "closed" | undefined
  private pending = false
  private resume: (() => void) | undefined

  /** There is news. With `stale`, only the store has it. */
  poke(stale: boolean): void {
    this.stale ||= stale
    this.pending = true
    this.resume?.()
  }

  stop(why: "aborted" | "closed"): void {
    this.stopped ??= why
    this.poke(false)
  }

  /** Whether to go on reading. It fails once the app has closed. */
  readonly wanted: Effect.Effect<boolean, StoreUnavailable> = Effect.suspend(() =>
    this.stopped === "closed"
      ? new StoreUnavailable({
          message: "The app was closed before the run ended. The run goes on in the next worker.",
        })
      : Effect.succeed(this.stopped === undefined),
  )

  /** Waits for a poke. The reader goes on in a later turn, never inside the commit that woke it. */
  readonly news: Effect.Effect<void> = Effect.async<void>((resume) => {
    this.resume = () => {
      this.resume = undefined
      setImmediate(() => {
        this.pending = false
        resume(Effect.void)
      })
    }
    if (this.pending) this.resume()
  })
}

/** The followers of all runs. While there is one, the process stays alive. */
export class Watch {
  readonly broker: BrokerService = Broker.make()
  private readonly followed = new Map<string, Followed>()
  private poll: NodeJS.Timeout | undefined
  private sweep: NodeJS.Timeout | undefined

  /** A watch that lasts as long as the scope. */
  static readonly make = (ledger: LedgerService): Effect.Effect<Watch, never, Scope.Scope> =>
    Effect.suspend(() => {
      const watch = new Watch()
      const stops = [
        ledger.onCommit((change) => watch.committed(change)),
        ledger.onHint((hints) => (hints ? watch.hinted(hints.map(({ runId }) => runId)) : watch.hintedAll())),
        () => watch.close(),
      ]
      return Effect.as(
        Effect.addFinalizer(() => Effect.sync(() => stops.map((stop) => stop()))),
        watch,
      )
    })

  /** Follows a run until the scope closes. */
  follow(runId: string, signal?: AbortSignal): Effect.Effect<Follower, never, Scope.Scope> {
    return Effect.suspend(() => {
      const follower = new Follower()
      const abort = () => follower.stop("aborted")
      const run = this.followed.get(runId) ?? { followers: new Set() }
      this.followed.set(runId, run)
      run.followers.add(follower)
      this.poll ??= setInterval(() => this.hintedAll(), POLL_MILLIS)
      if (signal?.aborted) abort()
      signal?.addEventListener("abort", abort)
      const leave = () => {
        signal?.removeEventListener("abort", abort)
        if (run.followers.delete(follower) && run.followers.size === 0) this.followed.delete(runId)
        if (this.followed.size === 0) this.stopTimers()
      }
      return Effect.as(
        Effect.addFinalizer(() => Effect.sync(leave)),
        follower,
      )
    }).pipe(Effect.uninterruptible)
  }

  /** The end of a followed run's log, as far as this process wrote it. */
  logOf(runId: string): LogBuffer | undefined {
    return this.followed.get(runId)?.log
  }

  private committed({ runId, events, write }: CommittedWrite): void {
    const run = this.followed.get(runId)
    if (run === undefined) return
    const small = events.filter(({ payload }) => sizeOf(payload) <= LIVE_BYTES)
    for (const event of small) this.broker.publish(event)
    for (const { offset, text } of write.logs ?? []) {
      if (run.log?.total !== offset) run.log = new LogBuffer({ offset })
      run.log.write(text)
    }
    // Only the row tells whether a change of status is the end.
    if (write.set?.status !== undefined || small.length < events.length)
      for (const follower of run.followers) follower.stale = true
    const wake = () => {
      run.waking = undefined
      for (const follower of run.followers) follower.poke(false)
    }
    if (run.followers.size <= FEW_FOLLOWERS) wake()
    else run.waking ??= setTimeout(wake, run.followers.size / 3).unref()
  }

  private hinted(runIds: Iterable<string>): void {
    for (const runId of runIds) for (const follower of this.followed.get(runId)?.followers ?? []) follower.poke(true)
  }

  /** A hint that names no run costs a read for each follower, so the more there are, the rarer such rounds get. */
  private hintedAll(): void {
    if (this.followed.size === 0) return
    this.sweep ??= setTimeout(() => {
      this.sweep = undefined
      this.hinted(this.followed.keys())
    }, this.followed.size / 2)
  }

  private stopTimers(): void {
    clearInterval(this.poll)
    clearTimeout(this.sweep)
    this.poll = undefined
    this.sweep = undefined
  }

  private close(): void {
    this.stopTimers()
    for (const { followers } of this.followed.values()) for (const follower of followers) follower.stop("closed")
  }
}
