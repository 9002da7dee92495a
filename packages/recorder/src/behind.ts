import { crossEvent, type DataBoundary } from "@stillrun/core/boundary"
import type { FoundEvent } from "@stillrun/ledger"

/** The key under which the layers add the boundary for users' data to the options of a recorder or a reader. */
export const BOUNDARY: unique symbol = Symbol.for("stillrun/boundary")

/** The events as they are on the other side of the boundary of these options, if they have one. */
export function across<Event extends FoundEvent>(
  options: object,
  way: keyof DataBoundary,
  events: ReadonlyArray<Event>,
): Array<Event> {
  const boundary = (options as { readonly [BOUNDARY]?: DataBoundary })[BOUNDARY]
  return events.map((event) => (boundary ? crossEvent(boundary[way], event.runId, event) : event))
}
