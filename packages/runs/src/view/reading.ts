// What the readers of a run share.
import { InvalidInput, quote } from "@stillrun/core"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import type { RunsEnv } from "../env.js"
import type { Watch } from "./watch.js"

/** The services of a reader that follows a run. */
export interface Following extends RunsEnv {
  readonly watch: Watch
}

/** Lets the event loop turn, which a synchronous store never does by itself. */
export const nextTurn: Effect.Effect<void> = Effect.async((resume) => void setImmediate(resume, Effect.void))

/** The stream of what `pull` gives, until it gives `undefined`. Nothing is read before the consumer asks. */
export const pulled = <A, E>(pull: Effect.Effect<ReadonlyArray<A> | undefined, E>): Stream.Stream<A, E> =>
  Stream.repeatEffectChunkOption(
    Effect.flatMap(Effect.mapError(pull, Option.some), (batch) =>
      batch === undefined ? Effect.fail(Option.none()) : Effect.succeed(Chunk.unsafeFromArray(batch)),
    ),
  )

/** Throws `InvalidInput` unless `signal` is absent or an `AbortSignal`. */
export function checkSignal(signal: AbortSignal | undefined): void {
  if (signal === undefined || typeof signal?.addEventListener === "function") return
  throw new InvalidInput({ message: `signal must be an AbortSignal, but it is ${quote(signal)}.` })
}
