// Ids come from the ledger, so that every process gives a span the same.
import { createHash } from "node:crypto"

export interface SpanContext {
  readonly traceId: string
  readonly spanId: string
  readonly traceFlags: number
}

const digest = (text: string, length: number): string =>
  createHash("sha256").update(text).digest("hex").slice(0, length)

/** By the id of the launch's event. The run's own would not do: two stores may both have a run "order-42". */
export const traceIdOf = (eventId: string): string => digest(`trace ${eventId}`, 32)

/** By the id of the event that opens the span. */
export const spanIdOf = (eventId: string): string => digest(eventId, 16)

/** The span that a run was launched in, if its context has a valid W3C `traceparent`. */
export function launchingSpan(context: Readonly<Record<string, unknown>> | undefined): SpanContext | undefined {
  const pattern = /^00-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})$/
  const [, traceId, spanId, flags = ""] = pattern.exec(String(context?.traceparent)) ?? []
  return traceId && spanId ? { traceId, spanId, traceFlags: Number.parseInt(flags, 16) } : undefined
}
