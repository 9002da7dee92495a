// What a store holds. Times are epoch milliseconds by the store's clock.
import type { EventSource, RunError, RunStatus, Tags } from "@stillrun/core"

/** The parts of a run's header that few runs have and no query filters by. A store keeps them as JSON. */
export interface RunDetails {
  readonly error?: RunError | undefined
  readonly reason?: string | undefined
  readonly workDir?: string | undefined
  readonly finalCommit?: string | undefined
  readonly finalBranch?: string | undefined
  readonly mergedInto?: string | undefined
  /** A worker died while it held the waiting run, and none has replayed it since. */
  readonly lostWaiting?: true | undefined
}

/** A run's row: an index over its events, written in the same commit as they are. */
export interface RunRow {
  readonly id: string
  readonly name: string
  readonly flow: string
  readonly version: number
  readonly flowHash: string
  readonly status: RunStatus
  readonly owner: string | null
  readonly tags: Tags
  readonly parent: string | null
  /** A whole number. Higher is claimed first. */
  readonly priority: number
  readonly details: RunDetails
  /** Rises with every claim, so a write that expects an older one is refused. */
  readonly epoch: number
  /** The worker that holds the run. */
  readonly worker: string | null
  /** Unheld: when the run can be claimed. Held: since when it has had news for its holder. */
  readonly dueAt: number | null
  /** The `seq` that replay starts from. */
  readonly replayFrom: number
  /** Bytes logged since launch, dropped ones included. */
  readonly logBytes: number
  /** The store sets the fields from here on. */
  readonly createdAt: number
  /** The time of the run's last event. */
  readonly updatedAt: number
  /** The time at which `status` became an end; null again when it stops being one. */
  readonly finishedAt: number | null
  readonly lastSeq: number
}

/** An event before its commit. Its writer chooses `id`; the store gives it `seq` and `at`. */
export interface NewEvent {
  readonly id: string
  readonly kind: string
  readonly source: EventSource
  /** JSON. Any string survives in it, NUL and lone surrogates too. */
  readonly payload: Readonly<Record<string, unknown>>
  /** Only for moving a ledger: the time that the event already has. */
  readonly at?: number | undefined
}

/** Something that happened outside any run. It stands in the same table as the events of runs. */
export interface RecordedEvent extends NewEvent {
  readonly at: number
  readonly machine: string
  readonly project: string
  readonly projectLocal: boolean
  readonly checkout: string
  readonly branch: string
  readonly session: string
  readonly task: string
}

/** Any event. A run's own has `runId` and `seq`, and empty strings for the place. */
export interface FoundEvent extends RecordedEvent {
  readonly runId?: string | undefined
  readonly seq?: number | undefined
}

/** Whole lines of a run's log. */
export interface LogChunk {
  /** Where the chunk starts, in UTF-8 bytes since the run's launch. */
  readonly offset: number
  /** The `logTag` of the step that wrote it, or null for the flow itself. */
  readonly tag: string | null
  /** Well-formed Unicode with no NUL, ending in a newline. */
  readonly text: string
}

/** A small versioned value: a decision, a slot, a schedule, a worker, a pipeline, a member of a collection. */
export interface StoredRecord {
  readonly collection: string
  /** Well-formed Unicode with no NUL, at most 2,200 bytes. Keys sort by their UTF-8 bytes. */
  readonly key: string
  /** Chosen by the writer, like an ETag, so that it cannot repeat after a delete. */
  readonly version: string
  /** JSON. */
  readonly value: unknown
  /** Lets a reader find the records whose time has come. */
  readonly dueAt: number | null
  /** The run with which the record is dropped. */
  readonly runId: string | null
  readonly updatedAt: number
}
