// Which items may start, and in what order.
import { createHash } from "node:crypto"
import { isEnded, type StoreUnavailable, type WorkItem } from "@stillrun/core"
import type { LedgerService, RecordWrite, RunRow } from "@stillrun/ledger"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { keyOf, type Subject, TRIGGER_KEYS } from "./records.js"

const FIRST_COOLDOWN = 60_000
const LONGEST_COOLDOWN = 3_600_000
const KEYS_PER_READ = 500

/** An item with no active run. */
export interface Candidate {
  readonly item: WorkItem
  /** When its last run was skipped or failed, or 0. */
  readonly setbackAt: number
  readonly coolsUntil: number
  /** The write that makes a run the key's own. It is refused if another tick got there first. */
  readonly claim: (runId: string) => RecordWrite
}

function candidateOf(
  item: WorkItem,
  key: string,
  version: string | null,
  before: number,
  last: RunRow | undefined,
): Candidate {
  const isSetback = last?.status === "skipped" || last?.status === "failed"
  const setbacks = isSetback ? before + 1 : last?.status === "finished" ? 0 : before
  const setbackAt = isSetback ? (last.finishedAt ?? last.updatedAt) : 0
  return {
    item,
    setbackAt,
    coolsUntil: isSetback ? setbackAt + Math.min(FIRST_COOLDOWN * 2 ** before, LONGEST_COOLDOWN) : 0,
    claim: (runId) => TRIGGER_KEYS.put(key, { runId, setbacks }, { expect: version, runId }),
  }
}

/** The items whose last run has ended. Keys that were skipped or failed come last, the longest ago first. */
export const findCandidates = (
  ledger: LedgerService,
  subject: Subject,
  items: ReadonlyArray<WorkItem>,
): Effect.Effect<Array<Candidate>, StoreUnavailable> =>
  Effect.forEach(Arr.chunksOf(items, KEYS_PER_READ), (chunk) =>
    Effect.gen(function* () {
      const keyed = chunk.map((item) => ({
        item,
        key: createHash("sha256")
          .update(`${keyOf(subject)}\x1f${item.key}`)
          .digest("base64url"),
      }))
      const found = yield* ledger.read(TRIGGER_KEYS.read(ledger.store, { keys: keyed.map(({ key }) => key) }))
      const records = new Map(found.map(({ key, version, value }) => [key, { version, ...value }]))
      const ids = [...records.values()].map(({ runId }) => runId)
      const runs = ids.length === 0 ? [] : (yield* ledger.read(ledger.store.queryRuns({ ids, limit: ids.length }))).runs
      const rows = new Map(runs.map((row) => [row.id, row]))
      return keyed.flatMap(({ item, key }) => {
        const record = records.get(key)
        const last = record && rows.get(record.runId)
        return last && !isEnded(last.status)
          ? []
          : [candidateOf(item, key, record?.version ?? null, record?.setbacks ?? 0, last)]
      })
    }),
  ).pipe(Effect.map((chunks) => chunks.flat().sort((a, b) => a.setbackAt - b.setbackAt)))
