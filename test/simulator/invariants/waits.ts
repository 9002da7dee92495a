// Sleeps, signals and children.
import type { Timed } from "../code/primitives.js"
import { ENDS, type Event, placeOf, type Ref, type RunRecord } from "../record.js"
import { errorNameOf, type Invariants, nodeOf, ofEachRun } from "./invariant.js"

/** The child has ended and cannot be resumed. The parent fails once for that, and the next resume launches another. */
const CHILD_IS_GONE = ["RunCompensated", "RunConflict"]

/** Whether the run was going at this tick, with no cancel on its way. */
function isLeftGoing({ events }: RunRecord, tick: number): boolean {
  const turns = events.filter(({ kind }) => ENDS.has(kind) || /^run_(launched|resumed|cancel_requested)/.test(kind))
  const last = turns.findLast((event) => event.tick <= tick)?.kind
  return last === "run_launched" || last === "run_resumed"
}

const startOf = ({ events }: RunRecord, { step, seq }: Event) =>
  events.findLast((event) => event.kind === "step_started" && event.step === step && event.seq < seq)

export const WAITS: Invariants = {
  "no wait ends before its time": ofEachRun((run, broken) => {
    for (const event of run.all("step_finished")) {
      const { kind, until } = startOf(run, event)?.payload ?? {}
      const ranOut = kind === "sleep" || (kind === "signal" && event.payload.signalSeq === undefined)
      if (ranOut && event.at < (until as number)) broken(`${event.step} ended ${Number(until) - event.at} ms early.`)
    }
  }),

  "a sleep that begins by a true clock is no longer than was asked": ofEachRun((run, broken, { world, record }) => {
    for (const event of run.all("step_started")) {
      const node = event.payload.kind === "sleep" ? nodeOf(world, event) : undefined
      // A worker learns of the store's clock at its next poll.
      if (node?.op !== "sleep" || record.troubled(["wrongClock"], event.time - 1500, event.time)) continue
      const excess = (event.payload.until as number) - event.wall - ((node as Timed).millis ?? 0)
      const isFirst = !startOf(run, event)
      if (isFirst && excess > 60_000 && !record.troubled(["freeze", "outage"], event.time - 1500, event.time))
        broken(`${event.step} is ${excess} ms too long.`)
    }
  }),

  "each signal is taken once, in order, and only in time": ofEachRun((run, broken) => {
    const unread = new Map<number, Event>()
    for (const event of run.events) {
      const { kind, payload, step } = event
      if (kind === "signal_received") unread.set(event.seq, event)
      if ((kind !== "step_finished" && kind !== "step_failed") || payload.node !== "signal" || payload.inherited)
        continue
      const start = startOf(run, event)?.payload as { until?: number; signals?: Array<string> }
      const oldest = [...unread.values()].find((signal) => start.signals?.includes(signal.payload.name as string))
      if (payload.signalSeq === undefined) {
        if (oldest && oldest.at < (start.until ?? 0)) broken(`${step} timed out, though a signal had come.`)
      } else if (oldest?.seq !== payload.signalSeq) broken(`${step} took ${payload.signalSeq}, not ${oldest?.seq}.`)
      else if (oldest.at > (start.until ?? oldest.at)) broken(`${step} took a signal that came too late.`)
      unread.delete(payload.signalSeq as number)
    }
  }),

  "no attached child outlives its parent": ofEachRun((run, broken, { record }) => {
    if (run.offspring.length === 0) return
    const children = new Map<string, RunRecord>()
    const attached = new Set<string>()
    const letGo = (step: string, { tick, kind }: Event) => {
      const child = children.get(step)
      if (child && isLeftGoing(child, tick)) broken(`The child ${child.id} of ${step} goes on after ${kind}.`)
    }
    for (const event of run.events) {
      const { kind, payload, step = "" } = event
      const child = kind === "step_started" ? record.runs.get(payload.child as string) : undefined
      if (child && !child.events[0]?.payload.detached) {
        if ((children.get(step) ?? child) !== child) broken(`${step} launched two children.`)
        children.set(step, child)
        attached.add(step)
      } else if (kind === "step_cancelled" && attached.delete(step)) letGo(step, event)
      else if (kind === "step_failed" && CHILD_IS_GONE.includes(errorNameOf(event) ?? "")) children.delete(step)
      else if (kind === "step_finished" || kind === "step_failed") attached.delete(step)
      else if (kind === "run_resumed")
        for (const ref of payload.reopen as Array<Ref>) attached.add(placeOf(event.round, ref))
      else if (ENDS.has(kind) || kind === "run_continued") for (const step of attached) letGo(step, event)
      if (kind === "run_continued") attached.clear()
    }
  }),
}
