import { existsSync } from "node:fs"
import {
  checkInteger,
  checkOneOf,
  checkOptions,
  describeError,
  EventSource,
  InvalidInput,
  quote,
  recogniseByTag,
  StoreUnavailable,
  toTime,
} from "@stillrun/core"
import type { FoundEvent } from "@stillrun/ledger"
import * as Schema from "effect/Schema"
import { across } from "./behind.js"
import { connect, count, patiently, select } from "./database.js"
import type { EventFilter } from "./event.js"
import { ledgerPath } from "./paths.js"
import { busyAsync } from "./sink.js"

/** There is no ledger at this path: nothing has been recorded there. */
export class LedgerNotFound extends Schema.TaggedError<LedgerNotFound>()("LedgerNotFound", {
  path: Schema.String,
  message: Schema.String,
}) {}
recogniseByTag(LedgerNotFound)

/** Reads a ledger's events, those of runs too. Its calls reject with `InvalidInput` or `StoreUnavailable`. */
export interface OpenReader extends AsyncDisposable {
  /** Oldest first, by id. Spooled events are not among them until `sync` has run. */
  query(filter?: EventFilter): Promise<Array<FoundEvent>>
  count(filter?: EventFilter): Promise<number>
  close(): Promise<void>
}

function checkFilter(filter: EventFilter): EventFilter {
  checkOptions("query", filter, ["project", "task", "session", "kind", "source", "since", "limit"])
  for (const key of ["project", "task", "session", "kind"] as const) {
    if (filter[key] === undefined || typeof filter[key] === "string") continue
    throw new InvalidInput({ message: `${key} must be a string, but it is ${quote(filter[key])}.` })
  }
  if (filter.source !== undefined) checkOneOf("source", filter.source, EventSource.literals)
  if (filter.limit !== undefined) checkInteger("limit", filter.limit, 0)
  return { ...filter, since: filter.since === undefined ? undefined : toTime("since", filter.since) }
}

/** Opens a ledger without creating, upgrading or replaying anything. Rejects with `LedgerNotFound` or `StoreUnavailable`. */
export async function openReader(options: { readonly path?: string | undefined } = {}): Promise<OpenReader> {
  checkOptions("openReader", options, ["path"])
  const path = ledgerPath(options.path)
  if (!existsSync(path))
    throw new LedgerNotFound({ path, message: `There is no ledger at ${path}: nothing has been recorded there.` })
  const unavailable = (error: unknown): never => {
    throw new StoreUnavailable({ message: `Cannot read ${path}: ${describeError(error)}` })
  }
  const db = await connect(path, performance.now() + busyAsync, true).catch(unavailable)
  const reading =
    <A>(read: (connection: typeof db, filter: EventFilter) => A) =>
    async (filter: EventFilter = {}): Promise<A> => {
      const checked = checkFilter(filter)
      return await patiently(performance.now() + busyAsync, () => read(db, checked)).catch(unavailable)
    }
  const close = async () => void db.close()
  return {
    query: reading((...query) => across(options, "load", select(...query))),
    count: reading(count),
    close,
    [Symbol.asyncDispose]: close,
  }
}
