// Keeps the ticks of one flow from overlapping, in this process and across workers. Nothing depends on it for safety:
// each launch checks its own key. So a lock whose holder has gone quiet can simply be taken.
import { ulid } from "@stillrun/core"
import { type LedgerService, realSleep } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import { type StoreFault, TICK_LOCKS } from "./records.js"

/** Runs `tick` while no other tick with this key runs. */
export type TickLock = <A, E>(key: string, tick: Effect.Effect<A, E>) => Effect.Effect<A, E | StoreFault>

/** The locks of one app. A lock is renewed three times in each `lease`. */
export const makeTickLock = (ledger: LedgerService, lease: number): Effect.Effect<TickLock, never, Scope.Scope> =>
  Effect.gen(function* () {
    const holder = ulid()
    const { presence } = ledger.store
    const scope = yield* Effect.scope
    // Not `Effect.cached`, which would pass an interruption of its first user on to all later ones.
    const announce = yield* Effect.once(
      presence ? Effect.ignore(Scope.extend(presence.hold(holder), scope)) : Effect.void,
    )
    const present = Effect.unsafeMakeSemaphore(1).withPermits(1)(announce)
    const turns = new Map<string, Effect.Semaphore>()

    /** Gives whether the lock was still at `expect`. */
    const write = (key: string, expect: string | null) =>
      Effect.suspend(() =>
        Effect.map(ledger.commit({ records: [TICK_LOCKS.put(key, holder, { expect })] }), ({ ok }) => ok),
      )

    const acquire = (key: string) =>
      Effect.gen(function* () {
        yield* Effect.uninterruptible(present)
        let watched = { version: "", since: 0 }
        for (let pause = 5; ; pause = Math.min(pause * 2, 500)) {
          const lock = yield* ledger.read(TICK_LOCKS.get(ledger.store, key))
          if (lock && lock.version !== watched.version) watched = { version: lock.version, since: performance.now() }
          const isFree =
            lock === undefined ||
            lock.value === holder ||
            performance.now() - watched.since > lease ||
            (presence !== undefined && (yield* presence.isGone(lock.value ?? "")))
          if (isFree && (yield* write(key, lock?.version ?? null))) return
          yield* realSleep(pause)
        }
      })

    const ifHeld = (key: string, use: (version: string) => Effect.Effect<unknown, StoreFault>) =>
      ledger.read(TICK_LOCKS.get(ledger.store, key)).pipe(
        Effect.flatMap((lock) => (lock?.value === holder ? use(lock.version) : Effect.void)),
        Effect.ignore,
      )
    const renew = (key: string) =>
      Effect.forever(
        Effect.andThen(
          realSleep(lease / 3),
          ifHeld(key, (version) => write(key, version)),
        ),
      )
    // An app that closes during an outage of the store does not wait for it to end.
    const release = (key: string) =>
      ifHeld(key, (expect) => ledger.commit({ records: [TICK_LOCKS.delete(key, expect)] })).pipe(
        Effect.raceFirst(realSleep(1000)),
        Effect.interruptible,
        Effect.forkDaemon,
        Effect.flatMap((fiber) => fiber.await),
      )

    return (key, tick) => {
      const turn = turns.get(key) ?? Effect.unsafeMakeSemaphore(1)
      turns.set(key, turn)
      return Effect.andThen(acquire(key), Effect.raceFirst(tick, renew(key))).pipe(
        Effect.ensuring(release(key)),
        turn.withPermits(1),
      )
    }
  })
