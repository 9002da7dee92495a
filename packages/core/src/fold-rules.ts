// Rules that the engine's history and the reducer must both follow.
import type { Payload, QueuedSignal } from "./events.js"

/** The signals that a new generation starts with, given those that were unread just before it. */
export function carriedSignals(
  { signals, asOf = Number.POSITIVE_INFINITY }: Payload<"run_continued">,
  unread: Iterable<QueuedSignal>,
): Array<QueuedSignal> {
  return [...signals, ...[...unread].filter(({ seq, to }) => seq > asOf && !to)]
}
