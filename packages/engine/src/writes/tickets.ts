// A limit is four collections of records under the hash of its key:
//   waiters     a record for each ticket in the queue, sorted by rank, priority and age
//   holders     a record for each ticket that has a slot, or a start of a rate limit that it has yet to use
//   admissions  "this queue needs a look", from `dueAt` on
//   limits      the lock that admissions take, and a rate limit's recent starts
// Joining and leaving are unconditional writes, so they never contend. Only admission (worker/admission.ts) does.

import { createHash } from "node:crypto"
import { Limit, type Payload, StepRef, ulid } from "@stillrun/core"
import { type Collection, defineCollection, newEvent, type RecordWrite } from "@stillrun/ledger"
import * as Schema from "effect/Schema"
import type { Entry } from "./entry.js"

const Holder = Schema.Struct({ runId: Schema.String, ticket: Schema.String, step: Schema.optional(StepRef) })

export type TicketHolder = typeof Holder.Type

/** When a rate limit saw how many starts, oldest first. */
export type Starts = ReadonlyArray<readonly [at: number, count: number]>

/** One that waits for its `dueAt` has the time at which that was set. */
export type AdmissionRequest = Limit & { readonly setAt?: number | undefined }

export const WAITERS: Collection<TicketHolder> = defineCollection("waiters", Holder)
export const HOLDERS: Collection<TicketHolder> = defineCollection("holders", Holder)
export const ADMISSIONS: Collection<AdmissionRequest> = defineCollection(
  "admissions",
  Schema.Struct({ ...Limit.fields, setAt: Schema.optional(Schema.Number) }),
)
export const LIMITS: Collection<Starts> = defineCollection(
  "limits",
  Schema.Array(Schema.Tuple(Schema.Number, Schema.Number)),
)

/** A place in the queue of a limit, for the run itself or for one of its steps. */
export type Ticket = Payload<"slot_requested">

/** A limit's key in `admissions` and `limits`. With a slash, it starts the keys of its waiters and holders. */
export const queueOf = ({ key, per }: Pick<Limit, "key" | "per">): string =>
  createHash("sha256")
    .update(`${per === undefined ? "slot" : "rate"} ${key}`)
    .digest("base64url")
    .slice(0, 22)

/** A run that has begun goes ahead of those that have not. */
export function newTicket(
  limit: Limit,
  place: { begun: boolean; priority: number; step?: StepRef | undefined },
): Ticket {
  const rank = `${place.begun ? 0 : 1}${String(2 ** 31 - place.priority).padStart(10, "0")}`
  return { ticket: `${rank}-${ulid()}`, ...limit, step: place.step }
}

const askForAdmission = ({ key, limit, per }: Ticket, now: number): RecordWrite =>
  ADMISSIONS.put(queueOf({ key, per }), { key, limit, per }, { dueAt: now })

export function joinQueue(runId: string, ticket: Ticket, now: number): Entry {
  const holder = { runId, ticket: ticket.ticket, step: ticket.step }
  const waiter = WAITERS.put(`${queueOf(ticket)}/${ticket.ticket}`, holder, { version: "1", runId })
  return { events: [newEvent("slot_requested", ticket)], records: [waiter, askForAdmission(ticket, now)] }
}

/** Right whether or not the ticket has been granted meanwhile. */
export function leaveQueue(ticket: Ticket, now: number): Entry {
  const key = `${queueOf(ticket)}/${ticket.ticket}`
  const records = [WAITERS.delete(key), HOLDERS.delete(key), askForAdmission(ticket, now)]
  return { events: [newEvent("slot_released", { ticket: ticket.ticket })], records }
}
