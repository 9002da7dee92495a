// A step or flow that calls the app gets the app's own troubles as errors. They are no failure of the run's.
import { hasTag } from "@stillrun/core"
import { isFaultOf, type LedgerService } from "@stillrun/ledger"
import * as Cause from "effect/Cause"
import * as Runtime from "effect/Runtime"

const MAX_CAUSES = 10

/** An error, and those that it wraps. */
function* chainOf(error: unknown): Generator<unknown> {
  for (let depth = 0, link = error; depth < MAX_CAUSES && typeof link === "object" && link !== null; depth++) {
    yield link
    link = Runtime.isFiberFailure(link) ? Cause.squash(link[Runtime.FiberFailureCauseId]) : (link as Error).cause
  }
}

/**
 * Whether the error says only that this worker is stopping, or that its store was out. The same errors from an app that
 * stays closed, or whose store is another, are failures: running the code again would never end.
 */
export function isInterruption(error: unknown, ledger: LedgerService, stopping: boolean, since: number): boolean {
  for (const link of chainOf(error)) {
    const ofStore = hasTag(link, "StoreUnavailable") || hasTag(link, "CommitUnknown")
    if (stopping && (ofStore || hasTag(link, "Draining"))) return true
    if (ofStore && (isFaultOf(ledger.store, link) || ledger.healthyFor() <= performance.now() - since)) return true
  }
  return false
}
