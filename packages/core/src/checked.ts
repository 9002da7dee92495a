import * as Effect from "effect/Effect"
import type { InvalidInput, LimitExceeded } from "./errors.js"

/** Runs checks that throw tagged errors. Whatever else they throw, such as a user's key function, goes to `untagged`. */
export const checked = <A, E = InvalidInput | LimitExceeded>(
  check: () => A | Promise<A>,
  untagged: (error: unknown) => Effect.Effect<never, E> = Effect.die,
): Effect.Effect<A, E> =>
  Effect.suspend(() => {
    const refuse = (error: unknown) =>
      error instanceof Error && "_tag" in error ? Effect.fail(error as E) : untagged(error)
    try {
      const value = check()
      if (!(value instanceof Promise)) return Effect.succeed(value)
      return Effect.flatten(Effect.promise(() => value.then(Effect.succeed, refuse) as Promise<Effect.Effect<A, E>>))
    } catch (error) {
      return refuse(error)
    }
  })
