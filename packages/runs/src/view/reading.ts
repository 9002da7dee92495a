// What the readers of a run share.
import { getHeapStatistics } from "node:v8"
import { LimitExceeded, type RunEvent, type StoreUnavailable } from "@stillrun/core"
import { readEvents } from "@stillrun/engine"
import type { LedgerService, RunRow, StreamQuery } from "@stillrun/ledger"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { findRow, type ReadError, type RunsEnv } from "../env.js"
import type { Watch } from "./watch.js"

/** The services of a reader that follows a run. */
export interface Following extends RunsEnv {
  readonly watch: Watch
}

/** Lets the event loop turn, which a synchronous store never does by itself. */
export const nextTurn: Effect.Effect<void> = Effect.async((resume) => void setImmediate(resume, Effect.void))

type PagesQuery = Omit<StreamQuery, "limit"> & { readonly limit?: number }
type EachPage = (events: ReadonlyArray<RunEvent>, size: number) => unknown

/** `readEvents` for a caller who waits, and goes on behind the last page after a fault. Gives the first `seq` not read. */
export function eachPage(
  ledger: LedgerService,
  { runId, from = 0, ...bounds }: PagesQuery,
  each: EachPage,
): Effect.Effect<number, StoreUnavailable> {
  return Effect.suspend(() => {
    let next = from
    const take: EachPage = (events, size) => {
      next = (events.at(-1)?.seq ?? next - 1) + 1
      return each(events, size)
    }
    const read = ledger.read(Effect.suspend(() => readEvents(ledger.store, runId, next, take, bounds)))
    return Effect.map(read, () => next)
  })
}

/** `eachPage` of a run that may be pruned or erased meanwhile. A part of it is then not taken for the whole. */
export function eachPageOf(
  env: Pick<RunsEnv, "ledger" | "engine">,
  { id: runId, lastSeq }: RunRow,
  query: Omit<PagesQuery, "runId">,
  each: EachPage,
): Effect.Effect<void, ReadError> {
  const end = Math.min(lastSeq + 1, query.to ?? Number.POSITIVE_INFINITY)
  return Effect.flatMap(eachPage(env.ledger, { runId, ...query }, each), (next) =>
    next < end ? Effect.asVoid(findRow(env, runId)) : Effect.void,
  )
}

/** V8's limit includes its young generation, which keeps nothing for long. On Node 24 that is this large. */
const YOUNG_BYTES = 192 * 1024 * 1024
const LEAST_BYTES = 16 * 1024 * 1024

let heapBytes: number | undefined

/** The most that one call may gather: a quarter of the heap, which leaves its caller room to write it out. */
export function readLimit(): number {
  heapBytes ??= getHeapStatistics().heap_size_limit
  return Math.max(Math.floor((heapBytes - YOUNG_BYTES) / 4), LEAST_BYTES)
}

export const tooLargeToRead = (what: string, limit: number, advice: string): LimitExceeded =>
  new LimitExceeded({
    limit: "readBytes",
    message: `${what} would take more than ${limit} bytes, which is too much for this process's heap. ${advice}`,
  })

/** The stream of what `pull` gives, until it gives `undefined`. Nothing is read before the consumer asks. */
export const pulled = <A, E>(pull: Effect.Effect<ReadonlyArray<A> | undefined, E>): Stream.Stream<A, E> =>
  Stream.repeatEffectChunkOption(
    Effect.flatMap(Effect.mapError(pull, Option.some), (batch) =>
      batch === undefined ? Effect.fail(Option.none()) : Effect.succeed(Chunk.unsafeFromArray(batch)),
    ),
  )
