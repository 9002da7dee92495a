// What is set up on first use must not pass its first user's interruption on to the later ones.
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { Transactor } from "stillrun/ledger"
import { SqliteStore } from "stillrun/sqlite"
import { expect, it } from "vitest"
import { makeTickLock } from "../../packages/triggers/src/tick-lock.js"
import { gate } from "../support/apps.js"
import { tempPath } from "./support.js"

it("commits a transaction on SQLite after the first was interrupted while its client was loading", async () => {
  const twice = Effect.gen(function* () {
    const { transact } = yield* Transactor
    const first = Effect.runFork(transact(Effect.never))
    yield* Fiber.interrupt(first)
    return yield* transact(Effect.succeed({}))
  })
  const result = await Effect.runPromise(Effect.provide(twice, SqliteStore.layer({ filename: tempPath() })))
  expect(result).toMatchObject({ ok: true })
})

it("ticks after the first tick was interrupted while its app announced itself", async () => {
  const announced = gate()
  const presence = { hold: () => Effect.promise(() => announced.promise) }
  const store = { presence, readRecords: () => Effect.succeed([]) }
  const ledger = { store, read: (read: unknown) => read, commit: () => Effect.succeed({ ok: true }) }
  const twice = Effect.gen(function* () {
    const locked = yield* makeTickLock(ledger as never, 1000)
    const first = Effect.runFork(locked("key", Effect.never))
    yield* Fiber.interruptFork(first)
    yield* Effect.yieldNow()
    announced.open()
    yield* Fiber.await(first)
    return yield* locked("key", Effect.succeed("ticked"))
  })
  expect(await Effect.runPromise(Effect.scoped(twice))).toBe("ticked")
})
