// The one boundary between users' data and whatever stores it. This file says which parts of a write or a read are such
// data. It imports nothing, so that the recorder's hook can load it.

/** Where a value is kept: a field of an event, a run's `details`, a record's value or a piece of a log. */
export interface DataPlace {
  readonly runId: string | null | undefined
  /** Tells it from the other places of that run. */
  readonly at: string
}

/** Turns a JSON value into the form that is stored, and back. For a string, that form is a string too. */
export interface DataBoundary {
  store(value: unknown, place: DataPlace): unknown
  load(stored: unknown, place: DataPlace): unknown
}

/** One way across the boundary. */
export type Crossing = DataBoundary["store"]

/** Names, ids, numbers and times, which documented queries read. Every other field crosses, a new one included. */
const STRUCTURE: ReadonlySet<string> = new Set([
  ...["name", "flow", "version", "flowHash", "owner", "tags", "priority", "parent", "detached", "forkedFrom", "by"],
  ...["branch", "node", "id", "kind", "attempt", "until", "worker", "child", "status", "generation", "ticket"],
])

/** An event outside a run has a payload of its writer's own, so all of it crosses. */
export function crossEvent<Event extends { readonly id: string; readonly payload: Readonly<Record<string, unknown>> }>(
  cross: Crossing,
  runId: string | undefined,
  event: Event,
): Event {
  const fields = Object.entries(event.payload).map(([field, value]) => {
    const stays = value === undefined || (runId !== undefined && STRUCTURE.has(field))
    return [field, stays ? value : cross(value, { runId, at: `event/${event.id}/${field}` })]
  })
  return { ...event, payload: Object.fromEntries(fields) }
}
