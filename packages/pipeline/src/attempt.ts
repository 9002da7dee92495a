import { checked, describeError, InvalidInput, type LimitExceeded } from "@stillrun/core"
import * as Effect from "effect/Effect"

/** Checks what a caller gave, so any error is theirs: JSON that holds a cycle throws an untagged one. */
export const checkGiven = <A>(check: () => A): Effect.Effect<A, InvalidInput | LimitExceeded> =>
  checked<A>(check, (error) => new InvalidInput({ message: describeError(error) }))

/** Calls a host's function, which may return a value, a promise or an Effect, or throw. */
export const perform = (call: () => unknown): Effect.Effect<unknown, unknown> =>
  Effect.flatMap(Effect.try({ try: call, catch: (error) => error }), (result) => {
    if (Effect.isEffect(result)) return result as Effect.Effect<unknown, unknown>
    if (typeof (result as PromiseLike<unknown> | undefined)?.then !== "function") return Effect.succeed(result)
    return Effect.tryPromise({ try: () => result as PromiseLike<unknown>, catch: (error) => error })
  })
