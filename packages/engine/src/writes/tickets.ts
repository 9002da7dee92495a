// A limit is four collections of records under the hash of its key:
//   waiters     a record for each ticket in the queue, sorted by rank, priority and age
//   holders     a record for each ticket that has a slot, or a start of a rate limit that it has yet to use
//   admissions  "this queue needs a look", from `dueAt` on
//   limits      the lock that admissions take, and a rate limit's recent starts
// Joining and leaving are unconditional writes, so they never contend. Only admission (worker/admission.ts) does.
import { createHash } from "node:crypto"
import { type Limit, type Payload, type StepRef, ulid } from "@stillrun/core"
import { newEvent, type RecordWrite } from "@stillrun/ledger"
import type { Entry } from "./entry.js"

export const WAITERS = "waiters"
export const HOLDERS = "holders"
export const ADMISSIONS = "admissions"
export const LIMITS = "limits"

/** A place in the queue of a limit, for the run itself or for one of its steps. */
export type Ticket = Payload<"slot_requested">

/** The value of a record in `waiters` or `holders`. */
export interface TicketHolder {
  readonly runId: string
  readonly ticket: string
  readonly step?: StepRef | undefined
}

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

const askForAdmission = ({ key, limit, per }: Ticket, now: number): RecordWrite => ({
  collection: ADMISSIONS,
  key: queueOf({ key, per }),
  put: { version: ulid(), value: { key, limit, per }, dueAt: now },
})

export function joinQueue(runId: string, ticket: Ticket, now: number): Entry {
  const value: TicketHolder = { runId, ticket: ticket.ticket, step: ticket.step }
  const waiter = {
    collection: WAITERS,
    key: `${queueOf(ticket)}/${ticket.ticket}`,
    put: { version: "1", value, runId },
  }
  return { events: [newEvent("slot_requested", ticket)], records: [waiter, askForAdmission(ticket, now)] }
}

/** Right whether or not the ticket has been granted meanwhile. */
export function leaveQueue(ticket: Ticket, now: number): Entry {
  const key = `${queueOf(ticket)}/${ticket.ticket}`
  const records: Array<RecordWrite> = [
    { collection: WAITERS, key, delete: true },
    { collection: HOLDERS, key, delete: true },
    askForAdmission(ticket, now),
  ]
  return { events: [newEvent("slot_released", { ticket: ticket.ticket })], records }
}
