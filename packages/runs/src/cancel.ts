import { type CommitUnknown, checkOptions, InvalidInput, isEnded, quote } from "@stillrun/core"
import { cancelWrite, definedOnly, endEntry, interrupt, loadHistory, unitOf } from "@stillrun/engine"
import * as Effect from "effect/Effect"
import { checked, findRow, type Parts, type ReadError } from "./parts.js"
import { checkBy } from "./signal.js"

/** Options of `cancel`. */
export interface CancelOptions {
  readonly reason?: string | undefined
  /** Who cancelled, for the record. */
  readonly by?: string | undefined
}

const MAX_REASON = 10_000

export function cancel(
  parts: Parts,
  id: string,
  options: CancelOptions = {},
): Effect.Effect<void, ReadError | CommitUnknown> {
  const { ledger } = parts
  return Effect.gen(function* () {
    const payload = yield* checked(() => {
      checkOptions("cancel", options, ["reason", "by"])
      const { reason } = options
      if (reason === undefined || (typeof reason === "string" && reason.length <= MAX_REASON)) {
        return definedOnly({ reason, by: checkBy(options.by) })
      }
      throw new InvalidInput({
        message: `The reason of cancel must be a string of up to ${MAX_REASON} characters, but it is ${quote(reason)}.`,
      })
    })
    const row = yield* findRow(parts, id)
    if (isEnded(row.status)) return
    // A run that no worker has begun has nothing to abort or compensate, so it need not wait for one.
    if (row.status === "queued" && row.worker === null) {
      const history = yield* ledger.read(loadHistory(ledger.store, row))
      if (!history.started) {
        const end = endEntry(history, row, { kind: "run_cancelled", payload }, ledger.now())
        const result = yield* ledger.commit(
          unitOf(id, { epoch: row.epoch, ended: false, lastSeq: history.lastSeq }, end),
        )
        if (result.ok) return
      }
    }
    // If the run has ended meanwhile, this is refused, and there is nothing more to do.
    yield* ledger.commit({ runs: [{ ...cancelWrite(id, payload), optional: false }], records: [interrupt(id)] })
  })
}
