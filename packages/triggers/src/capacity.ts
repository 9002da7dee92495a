// How many more runs a tick may start. The engine enforces a flow's limit by itself; a tick asks first so that an item
// stays with its trigger, in its present order, and does not sit in a queue.
import type { Limit, StoreUnavailable } from "@stillrun/core"
import { HOLDERS, queueOf, WAITERS } from "@stillrun/engine"
import type { FlowRegistryService } from "@stillrun/flow"
import type { LedgerService, RecordWrite } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import type { ActiveRun, ActiveRuns } from "./active-runs.js"
import { TICK_LOCKS } from "./records.js"

/** The slots of a flow during one tick. */
export class Slots {
  private readonly taken = new Map<string, Set<string>>()

  /** `woken` runs are about to ask for their slots again, and go first. */
  constructor(
    private readonly ledger: LedgerService,
    private readonly woken: ReadonlyArray<ActiveRun>,
  ) {}

  /** Whether a run with this limit would start at once. */
  isFree(slot: Limit | undefined): Effect.Effect<boolean, StoreUnavailable> {
    return Effect.gen(this, function* () {
      if (slot === undefined) return true
      let runs = this.taken.get(slot.key)
      if (runs === undefined) {
        runs = new Set(this.woken.flatMap((run) => (run.slot?.key === slot.key ? run.id : [])))
        // In this order, a ticket that is granted between the two reads is seen by one of them.
        for (const collection of [WAITERS, HOLDERS]) {
          const query = { prefix: `${queueOf(slot)}/`, limit: slot.limit }
          for (const { value } of yield* this.ledger.read(collection.read(this.ledger.store, query)))
            runs.add(value.runId)
        }
        this.taken.set(slot.key, runs)
      }
      return runs.size < slot.limit
    })
  }

  /** Counts a run that the tick has started. */
  take(slot: Limit | undefined, runId: string): void {
    if (slot !== undefined) this.taken.get(slot.key)?.add(runId)
  }
}

/** No flow has an empty name, so this key is free. */
const ALL_FLOWS = "\x1f"

/**
 * If fewer than `limit` runs of all triggered flows are working: a write to commit with one more launch. It is refused
 * if any tick has started a run since the count.
 */
export const roomUnder = (
  limit: number,
  {
    ledger,
    registry,
    activeRuns,
  }: { readonly ledger: LedgerService; readonly registry: FlowRegistryService; readonly activeRuns: ActiveRuns },
  woken: ReadonlyArray<string>,
): Effect.Effect<RecordWrite | undefined, StoreUnavailable> =>
  Effect.gen(function* () {
    const guard = yield* ledger.read(TICK_LOCKS.get(ledger.store, ALL_FLOWS))
    const flows = new Set(registry.list().flatMap(({ flow }) => (flow.trigger ? flow.name : [])))
    const runs = (yield* Effect.forEach(flows, (flow) => activeRuns({ flow }))).flat()
    if (runs.filter(({ id, working }) => working || woken.includes(id)).length >= limit) return undefined
    return TICK_LOCKS.put(ALL_FLOWS, null, { expect: guard?.version ?? null })
  })
