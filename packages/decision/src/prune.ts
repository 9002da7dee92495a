import type { CommitUnknown, StoreUnavailable } from "@stillrun/core"
import type { LedgerService, RecordOf, RecordWrite } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { BY_CALL, callKey } from "./create.js"
import { asOf, pageAfter } from "./find.js"
import { BY_SESSION, DECISIONS, type DecisionRecord, PENDING, sessionKey } from "./records.js"

const deletes = ({ key, version, value: { decision } }: RecordOf<DecisionRecord>): Array<RecordWrite> => [
  DECISIONS.delete(key, version),
  PENDING.delete(key),
  BY_SESSION.delete(sessionKey(decision.sessionId, decision.shortId)),
  BY_CALL.delete(callKey(decision)),
]

/** Deletes the decisions that belong to no run, and that were decided or expired before `before`. */
export function pruneDecisions(
  ledger: LedgerService,
  before: number,
  now: number,
): Effect.Effect<void, StoreUnavailable | CommitUnknown> {
  return Effect.gen(function* () {
    let page = yield* pageAfter(ledger, DECISIONS)
    // Ids are in order of time, so the first page that is all too young ends the search.
    while (page.some(({ value }) => value.decision.createdAt < before)) {
      const old = page.filter(({ runId, value }) => !runId && (asOf(value.decision, now).decidedAt ?? before) < before)
      yield* Effect.forEach(old, (record) => ledger.commit({ records: deletes(record) }), { concurrency: "unbounded" })
      page = yield* pageAfter(ledger, DECISIONS, page.at(-1))
    }
  })
}
