// Sleeps, signals and children.
import type { Timed } from "../code/primitives.js"
import { ENDS, type Event, placeOf, type Ref, type RunRecord } from "../record.js"
import { type Evidence, errorNameOf, type Invariants, nodeOf, ofEachRun } from "./invariant.js"

/** The child has ended and cannot be resumed. The parent fails once for that, and the next resume launches another. */
const CHILD_IS_GONE = ["RunCompensated", "RunConflict"]

/** Whether the run was going at this tick, with no cancel on its way. */
function isLeftGoing({ events }: RunRecord, tick: number): boolean {
  const turns = events.filter(({ kind }) => ENDS.has(kind) || /^run_(launched|resumed|cancel_requested)/.test(kind))
  const last = turns.findLast((event) => event.tick <= tick)?.kind
  return last === "run_launched" || last === "run_resumed"
}

export const startOf = ({ events }: RunRecord, { step, seq }: Event) =>
  events.findLast((event) => event.kind === "step_started" && event.step === step && event.seq < seq)

/** The deadline of a wait when it ended. It moves if it was set by a clock that was fast. */
export function deadlineOf(run: RunRecord, end: Event): number | undefined {
  const start = startOf(run, end)
  const moves = run.events.slice(start?.seq, end.seq).filter(({ kind }) => kind === "timer_moved")
  const move = moves.findLast(({ payload, round }) => placeOf(round, (payload.step ?? {}) as Ref) === end.step)
  return (move ?? start)?.payload.until as number | undefined
}

/** Whether the run's timestamps say when things happened, which they do not after a clock was set back or a fast one had the run. */
export const hasTrueStamps = ({ events }: RunRecord, { record }: Evidence, { time }: Event) =>
  !record.troubled(["wrongClock"], events[0]?.time ?? 0, time) &&
  !events.some((event) => event.kind === "timer_moved" && event.time <= time)

export const WAITS: Invariants = {
  "no wait ends before its time": ofEachRun((run, broken, { world, record }) => {
    for (const event of run.all("step_finished")) {
      const start = startOf(run, event)
      const { node: name, id } = event.payload
      const node = world.releases.nodes.get(`${name === "signal" ? id : name}`.split(".")[0] as string)
      // A wait of no length cannot be early, whatever deadline a worker with a fast clock in mind gave it.
      if (node && node.op !== "sleepUntil" && (node as Timed).millis === 0) continue
      const kind = start?.payload.kind
      const ranOut =
        kind === "sleep" || (kind === "signal" && (event.payload.signalSeq ?? event.payload.message) === undefined)
      if (!start || !ranOut) continue
      // A deadline that a fast clock has passed stays passed.
      const peaks = record.troubles.map(({ from, to, peak = 0 }) => (from <= event.time && to >= start.time ? peak : 0))
      const early = (deadlineOf(run, event) ?? 0) - Math.max(event.at, ...peaks)
      if (early > 0) broken(`${event.step} ended ${early} ms early.`)
    }
  }),

  "once the clock is right, a sleep takes no longer than was asked": ofEachRun((run, broken, { world, record }) => {
    const rightFrom = Math.max(0, ...record.troubles.map(({ kind, to }) => (kind === "wrongClock" ? to : 0)))
    for (const event of rightFrom > 0 ? run.all("step_finished") : []) {
      const start = startOf(run, event)
      const node = nodeOf(world, event)
      if (!start || node?.op !== "sleep" || start.time <= rightFrom) continue
      // One of no length may end by the run's stamps, which are ahead, and so at once.
      const length = Math.min((deadlineOf(run, event) ?? 0) - start.wall, event.time - start.time)
      const excess = length - ((node as Timed).millis ?? 0)
      // A sleep that is opened again keeps its deadline.
      if (excess > 60_000 && !startOf(run, start)) broken(`${event.step} was ${excess} ms too long.`)
    }
  }),

  "each signal is taken once, in order, and only in time": ofEachRun((run, broken, evidence) => {
    const unread = new Map<number, Event>()
    for (const event of run.events) {
      const { kind, payload, step } = event
      if (kind === "signal_received") unread.set(event.seq, event)
      if (!/^step_(finished|failed)/.test(kind) || payload.node !== "signal" || payload.inherited) continue
      const names = startOf(run, event)?.payload.signals as Array<string> | undefined
      const until = hasTrueStamps(run, evidence, event) ? deadlineOf(run, event) : undefined
      const oldest = [...unread.values()].find((signal) => names?.includes(signal.payload.name as string))
      if (payload.message) continue
      if (payload.signalSeq === undefined) {
        if (oldest && oldest.at < (until ?? 0)) broken(`${step} timed out, though a signal had come.`)
      } else if (oldest?.seq !== payload.signalSeq) broken(`${step} took ${payload.signalSeq}, not ${oldest?.seq}.`)
      else if (oldest.at > (until ?? oldest.at)) broken(`${step} took a signal that came too late.`)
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
