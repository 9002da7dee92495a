import { ENDS, type Event, nameOf, placeOf, type Ref, type RunRecord } from "../record.js"
import type { World } from "../world.js"
import { type Invariants, nodeOf, ofEachRun, wordsOf } from "./invariant.js"

/** The saved results that the run owes a compensation for, should it fail at this event. */
const owed = (world: World, run: RunRecord, end: Event) =>
  run.events.filter(
    (event) =>
      event.kind === "step_finished" &&
      event.seq < end.seq &&
      event.round === end.round &&
      !event.payload.inherited &&
      typeof event.payload.value === "string" &&
      nodeOf(world, event)?.compensate,
  )

/** Each end that calls for compensation, with the results that were not undone by then. */
function leftStanding(world: World, run: RunRecord) {
  return run.lives().flatMap((life) => {
    const end = life.find(({ kind }) => ENDS.has(kind))
    if (!end) return []
    const wasEnding = life.some(({ kind }) => kind === "run_compensating" || kind === "run_cancel_requested")
    if (end.kind !== "run_failed" && end.kind !== "run_cancelled" && !wasEnding) return []
    const isUndone = ({ payload }: Event) =>
      run.calls.some(({ kind, effect, tick }) => kind === "undo" && effect === payload.value && tick < end.tick)
    return owed(world, run, end).flatMap((saved) => (isUndone(saved) ? [] : [{ end, saved }]))
  })
}

const names = (end: Event, saved: Event) =>
  end.kind === "run_needs_human" &&
  (((end.payload.owed ?? []) as Array<Ref>).some(
    (ref) => placeOf(end.round, ref) === saved.step && / more\./.test(wordsOf(end)),
  ) ||
    [`${nameOf(saved.payload)}"`, `compensate:${nameOf(saved.payload)} (`].some((name) => wordsOf(end).includes(name)))

/** The run stopped for another reason, before it could know what it owes, and resuming it will go on from there. */
const isSetAsideFirst = (end: Event) => /was saved as|no longer decodes|process died/.test(wordsOf(end))

export const COMPENSATION: Invariants = {
  "each step that owes a compensation is undone or named": ofEachRun((run, broken, { world }) => {
    for (const { end, saved } of leftStanding(world, run))
      if (!names(end, saved) && !isSetAsideFirst(end)) broken(`${saved.step} stands after ${end.kind}. ${wordsOf(end)}`)
  }),

  "a compensation that the code still has is tried": ofEachRun((run, broken, { world }) => {
    const { releases } = world
    if (releases.editsOf(run.flow).some(({ keepsSteps }) => !keepsSteps)) return
    for (const { end, saved } of leftStanding(world, run)) {
      // During a deploy, a worker with the older code may be the one that ends the run.
      const isNew = releases.deploys.some(({ change }) => change.added.name === saved.payload.node)
      const tried = run.calls.some(({ kind, step }) => kind === "undo" && step === saved.step)
      if (names(end, saved) && !tried && !isNew) broken(`${saved.step} was only named. ${wordsOf(end)}`)
    }
  }),

  "only a run that fails or is cancelled undoes, and only its own steps, newest first": ofEachRun((run, broken) => {
    let last = Number.POSITIVE_INFINITY
    const undone = new Set<string>()
    for (const { kind, step, effect, tick } of run.calls) {
      if (kind !== "undo" || undone.has(step)) continue
      undone.add(step)
      const saved = run.outcomes.get(step)
      if (saved?.kind !== "step_finished" || saved.payload.inherited || (effect && effect !== saved.payload.value))
        broken(`${step} was undone with no result of its own.`)
      else if (saved.seq > last) broken(`${step} was undone after an older step.`)
      else if (!run.events.some((event) => event.kind === "run_compensating" && event.tick < tick))
        broken(`${step} was undone before the run was known to fail.`)
      last = saved?.seq ?? last
    }
    if (undone.size > 0 && (run.end?.kind === "run_finished" || run.end?.kind === "run_skipped"))
      broken(`It undid steps, and has ${run.end.kind}.`)
  }),

  "a fork does not finish on a step that has been undone": ofEachRun((run, broken, { record }) => {
    const { end } = run
    if (end?.kind !== "run_finished" || run.events[0]?.payload.forkedFrom === undefined) return
    for (const { payload, step, round } of run.all("step_finished")) {
      if (!payload.inherited || round !== end.round || typeof payload.value !== "string") continue
      const undo = record.calls.find(({ kind, effect }) => kind === "undo" && effect === payload.value)
      if (undo && undo.tick < end.tick) broken(`It finished after ${undo.run.id} undid ${step}.`)
    }
  }),
}
