import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"

type Run = <A>(effect: Effect.Effect<A, unknown>) => Promise<A>

/**
 * A stream for `for await`. Unlike Effect's own conversion, it rejects with the error itself, costs a fiber for each
 * batch and not each value, and ends at `return()` even while a `next()` is waiting.
 */
export const toAsyncIterable = <A>(stream: Stream.Stream<A, unknown>, run: Run): AsyncIterable<A> => ({
  [Symbol.asyncIterator]() {
    const returned = Effect.unsafeMakeLatch()
    async function* values(): AsyncGenerator<A, undefined> {
      const scope = Effect.runSync(Scope.make())
      try {
        const pull = await run(Scope.extend(Stream.toPull(stream), scope))
        const orEnd = Effect.catchAll(pull, (error) =>
          error._tag === "Some" ? Effect.fail(error.value) : Effect.succeed(undefined),
        )
        const next = Effect.raceFirst(orEnd, Effect.as(returned.await, undefined))
        for (let batch = await run(next); batch; batch = await run(next)) yield* batch
      } finally {
        await run(Scope.close(scope, Exit.void))
      }
    }
    const generator = values()
    return {
      next: () => generator.next(),
      return() {
        returned.unsafeOpen()
        return generator.return(undefined)
      },
    }
  },
})
