import { dirname } from "node:path"
import { type DurationInput, parseDuration } from "@stillrun/core/durations"
import type { FoundEvent, RecordedEvent } from "@stillrun/ledger"
import { type Connection, watchFiles } from "@stillrun/sqlite/driver"
import { across } from "./behind.js"
import { connect, insert, patiently, select } from "./database.js"
import { completeEvent, type EventFilter, type EventInput } from "./event.js"
import { machineId } from "./machine-id.js"
import { ledgerPath } from "./paths.js"
import { append, replay } from "./spool.js"

/** Milliseconds that background writers and readers wait for a lock: less than the 5 seconds that a hook is allowed. */
export const busyAsync = 3000
/** Milliseconds for a hook that someone is waiting on. Such a writer should skip replay too. */
export const busySync = 200

/** Where a recorder writes, and how long it waits. */
export interface SinkOptions {
  /** Default: `STILLRUN_LEDGER`, else `~/.stillrun/ledger.db`. */
  readonly path?: string | undefined
  /** How long a call waits for a locked database before it spools. Default: `busyAsync`. */
  readonly busy?: DurationInput | undefined
  /** Told of events that are lost: one that cannot be serialised, or a batch when the spool is unwritable too. */
  readonly onDrop?: ((events: ReadonlyArray<unknown>, error: Error) => void) | undefined
}

/** A busy timeout in milliseconds. Nothing here may fail, so a malformed one is the default. */
export async function busyMillis(busy: DurationInput = busyAsync): Promise<number> {
  if (typeof busy === "number") return busy >= 0 ? busy : busyAsync
  if (typeof busy === "string") return parseDuration(busy) >= 0 ? parseDuration(busy) : busyAsync
  const Duration = await import("effect/Duration")
  const decoded = Duration.decodeUnknown(busy)
  return decoded._tag === "Some" ? Duration.toMillis(decoded.value) : busyAsync
}

/** The moment by which a call that starts now stops waiting. It leaves time to spool within the busy timeout. */
export const deadlineIn = (busy: number): number => performance.now() + busy - Math.min(busy / 4, 100)

/** The database with the spool behind it. Nothing here throws or rejects. Deadlines are by `performance.now()`. */
export class Sink {
  readonly path: string
  private db: Connection | undefined
  private lostFile = watchFiles()
  private machine: string | undefined
  private last: Promise<unknown> = Promise.resolve()

  constructor(private readonly options: SinkOptions) {
    this.path = ledgerPath(typeof options.path === "string" ? options.path : undefined)
  }

  /** Runs `work` after the work that came before, so that events are stored in order. */
  inTurn<A>(work: () => Promise<A>): Promise<A> {
    const result = this.last.then(work)
    this.last = result.catch(() => undefined)
    return result
  }

  /** Connects, unless it is connected to the file that is at the path now. */
  async open(deadline: number): Promise<void> {
    if (this.lostFile() !== undefined) this.close()
    if (this.db) return
    this.db = await connect(this.path, deadline, false).catch(() => undefined)
    this.lostFile = watchFiles(this.path, `${this.path}-wal`)
  }

  /** Fills the missing fields, and drops the events that cannot be stored. */
  complete(inputs: ReadonlyArray<EventInput>): Array<RecordedEvent> {
    return inputs.flatMap((input) => {
      try {
        this.machine ??= machineId(dirname(this.path))
        return [completeEvent(input, this.machine)]
      } catch (error) {
        this.drop([input], error)
        return []
      }
    })
  }

  async write(given: ReadonlyArray<RecordedEvent>, deadline: number): Promise<void> {
    const events = across(this.options, "store", given)
    const rest = events.slice(await this.store(events, deadline).catch(() => 0))
    await append(this.path, rest).catch((error) => this.drop(rest, error))
  }

  /** Gives how many events it moved from the spool. */
  async replay(deadline: () => number): Promise<number> {
    return this.db ? await replay(this.path, (events) => this.store(events, deadline())).catch(() => 0) : 0
  }

  /** The stored events that match, or none if they cannot be read. */
  async earlier(filter: EventFilter, deadline: number): Promise<Array<FoundEvent>> {
    const { db } = this
    return db ? await patiently(deadline, () => across(this.options, "load", select(db, filter))).catch(() => []) : []
  }

  close(): void {
    this.db?.close()
    this.db = undefined
  }

  drop(events: ReadonlyArray<unknown>, error: unknown): void {
    const tell = async () => this.options.onDrop?.(events, error instanceof Error ? error : new Error(String(error)))
    // The host's callback may throw or reject, and recording still must not.
    tell().catch(() => undefined)
  }

  private async store(events: ReadonlyArray<RecordedEvent>, deadline: number): Promise<number> {
    const { db } = this
    if (db === undefined) throw new Error("The ledger is not open.")
    return await patiently(deadline, () => insert(db, events))
  }
}
