import type { InvalidInput, StoreUnavailable } from "@stillrun/core"
import { Boundary, type FoundEvent } from "@stillrun/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { BOUNDARY } from "./behind.js"
import { completeEvent, type EventFilter, type EventInput } from "./event.js"
import { type LedgerNotFound, type OpenReader, openReader } from "./reader.js"
import { openRecorder, type RecorderOptions } from "./recorder.js"

/** `openRecorder` for Effect programs. */
export interface RecorderService {
  /** It has no error channel: what the database refuses is spooled. */
  readonly record: (...events: ReadonlyArray<EventInput>) => Effect.Effect<void>
}

const behind = <Options extends object>(options: Options) =>
  Effect.map(
    Effect.serviceOption(Boundary),
    (boundary): Options => ({ ...options, [BOUNDARY]: Option.getOrUndefined(boundary) }),
  )

const closing = <A extends { close(): Promise<void> }, E>(open: Effect.Effect<A, E>) =>
  Effect.acquireRelease(open, (opened) => Effect.promise(() => opened.close()))

/** Records events from outside any run. */
export class Recorder extends Context.Tag("stillrun/Recorder")<Recorder, RecorderService>() {
  /** It never fails: without a database, it spools. */
  static readonly layer = (options?: RecorderOptions): Layer.Layer<Recorder> =>
    Layer.scoped(
      Recorder,
      Effect.map(
        closing(Effect.flatMap(behind(options ?? {}), (all) => Effect.promise(() => openRecorder(all)))),
        (recorder) => ({
          record: (...events) => Effect.promise(() => recorder.record(...events)),
        }),
      ),
    )

  /** For tests: pushes each event onto `into` and touches no file. An event that would be dropped is a defect. */
  static readonly fake = (into: Array<FoundEvent>): Layer.Layer<Recorder> =>
    Layer.succeed(Recorder, {
      record: (...events) => Effect.sync(() => void into.push(...events.map((event) => completeEvent(event, "test")))),
    })
}

type ReadError = InvalidInput | StoreUnavailable

/** `openReader` for Effect programs. */
export interface ReaderService {
  /** Oldest first, by id. */
  readonly query: (filter?: EventFilter) => Effect.Effect<Array<FoundEvent>, ReadError>
  readonly count: (filter?: EventFilter) => Effect.Effect<number, ReadError>
}

const tagged = <A, E = ReadError>(call: () => Promise<A>) =>
  Effect.tryPromise({ try: call, catch: (error) => error as E })

/** Reads a ledger's events, those of runs too. */
export class Reader extends Context.Tag("stillrun/Reader")<Reader, ReaderService>() {
  /** It creates, upgrades and replays nothing. */
  static readonly layer = (options?: {
    readonly path?: string | undefined
  }): Layer.Layer<Reader, LedgerNotFound | ReadError> =>
    Layer.scoped(
      Reader,
      Effect.map(
        closing(
          Effect.flatMap(behind(options ?? {}), (all) =>
            tagged<OpenReader, LedgerNotFound | ReadError>(() => openReader(all)),
          ),
        ),
        (reader) => ({
          query: (filter) => tagged(() => reader.query(filter)),
          count: (filter) => tagged(() => reader.count(filter)),
        }),
      ),
    )
}
