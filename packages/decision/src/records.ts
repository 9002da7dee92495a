// The stored form of decisions: one record each, and two indexes that are written in the same commit.

import type { Json } from "@stillrun/core"
import { type Collection, defineCollection, objectWith, type PutOptions, type RecordWrite } from "@stillrun/ledger"
import * as Schema from "effect/Schema"
import type { Decision } from "./model.js"
import { runOfTools } from "./tool-session.js"

/** By id. */
export const DECISIONS: Collection<DecisionRecord> = defineCollection(
  "decisions",
  objectWith<DecisionRecord>("decision"),
)
/** Decisions' ids, by `sessionKey`. */
export const BY_SESSION: Collection<string> = defineCollection("decisions_by_session", Schema.String)
/** By id, while the decision is pending. */
export const PENDING: Collection<{ readonly owner: string | null }> = defineCollection(
  "decisions_pending",
  Schema.Struct({ owner: Schema.NullOr(Schema.String) }),
)

/** A decision, with what clients never see. */
export interface DecisionRecord {
  readonly decision: Decision
  readonly providerMetadata?: Json | undefined
  /** The client's retry key, and the hash of the answer that came with it. */
  readonly response?: { readonly id: string; readonly hash: string } | undefined
}

/** What all the keys of a session's index start with. */
export const sessionPrefix = (sessionId: string): string => `${sessionId}\x1f`

/** Padded, so that keys sort by short id. */
export const sessionKey = (sessionId: string, shortId: number): string =>
  sessionPrefix(sessionId) + String(shortId).padStart(12, "0")

/** Has a record pruned with the decision's run. */
export const withItsRun = ({ runId, sessionId }: Decision): PutOptions => ({
  runId: runId ?? runOfTools(sessionId) ?? null,
})

/** The writes that store a new decision. */
export function openingWrites(record: DecisionRecord): Array<RecordWrite> {
  const { id, sessionId, shortId, owner = null } = record.decision
  const options = withItsRun(record.decision)
  return [
    DECISIONS.put(id, record, options),
    BY_SESSION.put(sessionKey(sessionId, shortId), id, options),
    PENDING.put(id, { owner }, options),
  ]
}

/** The writes that take a decision out of `pending`, conditional on `expect` if that is given. */
export function closingWrites(record: DecisionRecord, expect?: string): Array<RecordWrite> {
  const { id } = record.decision
  return [DECISIONS.put(id, record, { ...withItsRun(record.decision), expect }), PENDING.delete(id)]
}
