import { type Json, statusAfter, ulid } from "@stillrun/core"
import { type FlowRegistryService, handlerName } from "@stillrun/flow"
import type { RunRow } from "@stillrun/ledger"
import type { History } from "../history/history.js"
import type { EndPayload, Verdict } from "./end.js"
import type { Entry } from "./entry.js"
import { definedOnly, launchWrites } from "./launch.js"

/** Launches the run's failure handler, if it has one and this end calls for it. It goes into the commit of that end. */
export function failureHandlerLaunch(
  registry: FlowRegistryService,
  row: RunRow,
  history: History,
  end: Verdict,
  now: number,
): Entry {
  if (end.kind !== "run_failed" && end.kind !== "run_needs_human") return {}
  const flow = registry.get(handlerName(row.flow), row.version)?.flow
  // The app's handler hears of an attached child's failure through its parent's.
  if (!flow || (history.parents.length > 0 && !registry.get(row.flow, row.version)?.flow.onFailure)) return {}
  const { reason, error = { name: "NeedsHuman", message: reason } } = end.payload as EndPayload
  const input = definedOnly({ runId: row.id, input: history.input, status: statusAfter(end.kind), error }) as Json
  const origin = { parent: row.id, detached: true, owner: row.owner ?? undefined, context: history.context }
  return { runs: [launchWrites({ id: ulid(), flow, prepared: { input, limits: {} }, now, ...origin }).run] }
}
