// Runs whose data this worker cannot decrypt. It leaves them to one that can, and adds nothing to their events.
import {
  type Collection,
  defineCollection,
  isUnreadable,
  type LedgerService,
  type RunRow,
  type StoreError,
} from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { released } from "../writes/release.js"

/** Why a worker last left a run, by the run's id. `explain` says it. */
export const UNREADABLE: Collection<string> = defineCollection("unreadable", Schema.String)

const LEFT_MILLIS = 3000
/** A claim looks past only so many runs that it turns down. Further ones are put off, so that they hide no others. */
const MOST_LEFT = 500
const PUT_OFF_MILLIS = 60_000

/** A pass that cannot read its run's news stops, as if it had lost the run. */
export const unlessUnreadable = <A>(read: Effect.Effect<A, StoreError>): Effect.Effect<A, StoreError> =>
  Effect.catchIf(read, isUnreadable, () => Effect.interrupt)

export class UnreadableRuns {
  /** By `performance.now()`, the earliest first. */
  private readonly leftUntil = new Map<string, number>()
  private warned = false

  constructor(private readonly ledger: LedgerService) {}

  /** The runs that a claim should pass over for now. */
  get left(): ReadonlyMap<string, unknown> {
    for (const [id, until] of this.leftUntil) if (until > performance.now() || !this.leftUntil.delete(id)) break
    return this.leftUntil
  }

  /** Gives a claimed run back if `load` cannot decrypt it, and is then interrupted. */
  orLeave<A>(row: RunRow, load: Effect.Effect<A, StoreError>): Effect.Effect<A, StoreError> {
    const { id, epoch } = row
    const { ledger } = this
    return Effect.catchIf(load, isUnreadable, ({ message }) => {
      if (!this.warned) ledger.warn(`This worker leaves runs to others. ${message}`)
      this.warned = true
      const isPutOff = this.left.size >= MOST_LEFT
      if (!isPutOff) this.leftUntil.set(id, performance.now() + LEFT_MILLIS)
      const set = { ...released(row, []), ...(isPutOff && { dueAt: ledger.now() + PUT_OFF_MILLIS }) }
      const unit = {
        runs: [{ id, expect: { epoch }, set, wake: !isPutOff }],
        records: [UNREADABLE.put(id, message, { runId: id })],
      }
      return Effect.zipRight(Effect.ignore(ledger.commit(unit)), Effect.interrupt)
    })
  }
}
