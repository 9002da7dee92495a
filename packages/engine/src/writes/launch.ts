import { friendlyName, type Json, type Payload, type Tags } from "@stillrun/core"
import { type AnyFlow, andThen, type FlowLimits, type MaybePromise } from "@stillrun/flow"
import { newEvent, type RecordWrite, type RunWrite } from "@stillrun/ledger"
import type { Limits } from "../settings.js"
import { type Entry, joinEntries, tagLabels } from "./entry.js"
import { joinQueue, newTicket } from "./tickets.js"

/** A flow's input in stored form, with the limits that hold for it. */
export interface PreparedInput {
  readonly input: Json | undefined
  readonly limits: FlowLimits
}

/** Checks and encodes an input. `typed` is false where it may have come from JSON. */
export function prepareInput(
  flow: AnyFlow,
  given: unknown,
  limits: Limits,
  typed: boolean,
): MaybePromise<PreparedInput> {
  const what = `The input of flow "${flow.name}"`
  return andThen(flow.input[typed ? "encode" : "encodeUntyped"](given, what, limits), (input) =>
    andThen(flow.keyed ? flow.input.decode(input, what) : undefined, (decoded) => ({
      input,
      limits: flow.limitsFor(decoded),
    })),
  )
}

/** Everything that a new run is made of. Times are the store's. */
export interface Launch
  extends Pick<Payload<"run_launched">, "owner" | "parent" | "detached" | "forkedFrom" | "by" | "context"> {
  readonly id: string
  readonly flow: Pick<AnyFlow, "name" | "version" | "hash">
  readonly prepared: PreparedInput
  readonly now: number
  readonly tags?: Tags | undefined
  readonly priority?: number | undefined
  readonly notBefore?: number | undefined
  readonly deadline?: number | undefined
  /** A worker that takes the run in this same commit. */
  readonly worker?: string | undefined
  /** More to commit with the launch. */
  readonly also?: Entry | undefined
}

/** Whether a worker could start the run at once. */
export const isStartable = ({ prepared, notBefore }: Pick<Launch, "prepared" | "notBefore">): boolean =>
  notBefore === undefined && !prepared.limits.slot && !prepared.limits.rate

/** The writes that create a run. One with a limit joins its queue at once, so a backlog costs workers nothing. */
export function launchWrites(launch: Launch): { run: RunWrite; records: ReadonlyArray<RecordWrite> | undefined } {
  const { id, flow, prepared, owner, parent, detached, forkedFrom, by, tags, priority, notBefore, deadline, worker } =
    launch
  const name = friendlyName(flow.name, id)
  const { version, hash: flowHash } = flow
  const { input, limits } = prepared
  const { slot, rate, holdWhileWaiting } = limits
  // biome-ignore format: what the run is, where it comes from, and when it may go
  const launched = definedOnly({
    name, flow: flow.name, version, flowHash, input,
    owner, tags, parent, detached, forkedFrom, by, context: launch.context,
    priority, notBefore, deadline, slot, rate, holdWhileWaiting,
  })
  const entries: Array<Entry> = [{ events: [newEvent("run_launched", launched)], labels: tags && tagLabels(tags) }]
  const limit = notBefore === undefined ? (slot ?? rate) : undefined
  if (limit) entries.push(joinQueue(id, newTicket(limit, { begun: false, priority: priority ?? 0 }), launch.now))
  if (launch.also) entries.push(launch.also)
  if (worker !== undefined) entries.push({ events: [newEvent("run_started", { worker })] })
  const { events, records, labels } = joinEntries(entries)
  const dueAt = Math.min(notBefore ?? Number.POSITIVE_INFINITY, deadline ?? Number.POSITIVE_INFINITY)
  const create: RunWrite["create"] = {
    name,
    flow: flow.name,
    version,
    flowHash,
    status: worker === undefined ? "queued" : "running",
    owner: owner ?? null,
    tags: tags ?? [],
    parent: parent ?? null,
    priority: priority ?? 0,
    details: {},
    epoch: worker === undefined ? 0 : 1,
    worker: worker ?? null,
    dueAt: worker === undefined && Number.isFinite(dueAt) ? dueAt : null,
    replayFrom: 0,
    logBytes: 0,
  }
  return { run: { id, create, events, labels, wake: worker === undefined && isStartable(launch) }, records }
}

/** Listeners get an event's payload as it was written, and it should equal the one that is read back. */
export function definedOnly<A extends object>(fields: A): A {
  const defined: Partial<A> = {}
  for (const key in fields) if (fields[key] !== undefined) defined[key] = fields[key]
  return defined as A
}
