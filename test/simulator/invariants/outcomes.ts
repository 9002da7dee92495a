// What has been saved stays, and is what the flow is told.
import { patchName } from "../code/primitives.js"
import { ENDS, type Event, placeOf, type Ref, type RunRecord } from "../record.js"
import { groupBy, type Invariants, ofEachRun, same } from "./invariant.js"

export const OUTCOMES: Invariants = {
  "a step has one outcome, unless resume reopens its failure": ofEachRun((run, broken) => {
    const standing = new Map<string | undefined, Event>()
    for (const event of run.events) {
      const { kind, step } = event
      if (kind === "run_resumed") {
        for (const ref of event.payload.reopen as Array<Ref>) standing.delete(placeOf(event.round, ref))
      } else if (kind === "step_finished" || kind === "step_failed") {
        // An approval is asked again when what it was given for has changed.
        if (standing.has(step) && !event.payload.node?.startsWith("approval:"))
          broken(`${step} has outcomes at ${standing.get(step)?.seq} and ${event.seq}.`)
        standing.set(step, event)
      }
    }
  }),

  "a flow is told only what is saved": ofEachRun((run, broken) => {
    const told = new Map<string, unknown>()
    for (const { heard } of run.passes) {
      for (const { step, node, value, tick } of heard) {
        if (node.op === "race") continue
        const saved = run.outcomes.get(step)
        if (saved?.kind !== "step_finished" || saved.tick > tick) broken(`${step} gave a result that was not saved.`)
        else if (node.op === "activity" && saved.payload.value !== value) broken(`${step} gave ${value}.`)
        else if (told.has(step) && !same(told.get(step), value)) broken(`${step} gave two different results.`)
        told.set(step, value)
      }
    }
  }),

  "a saved winner stays the winner": ofEachRun((run, broken) => {
    for (const pass of run.passes) {
      for (const { step, node, value } of pass.heard) {
        const saved = node.op === "race" ? run.outcomes.get(step) : undefined
        if (saved?.kind !== "step_finished" || saved.tick > pass.tick) continue
        const [won, heard] = [saved.payload.value, value].map((winner) => (winner as { key: string }).key)
        if (won !== heard) broken(`${step} was won by ${won}, and a replay was told ${heard}.`)
      }
    }
  }),

  "a replay is told the same in the same order": ofEachRun((run, broken, { world }) => {
    if (run.passes.length < 2 || world.releases.editsOf(run.flow).length > 0) return
    // A resume changes the outcomes, and the flow may then also be replayed as it was before, for its compensations.
    const resumed = run.all("run_resumed")[0]?.tick ?? Number.POSITIVE_INFINITY
    for (const passes of groupBy(run.passes, ({ round, tick }) => (tick < resumed ? `${round}` : undefined)).values()) {
      const longest = passes.reduce((a, b) => (b.heard.length > a.heard.length ? b : a)).heard
      for (const { heard } of passes) {
        const index = heard.findIndex(({ step }, index) => step !== longest[index]?.step)
        if (index >= 0) broken(`One pass was told of ${heard[index]?.step}, another of ${longest[index]?.step}.`)
      }
    }
  }),

  "patched is false in a branch that had ended": ofEachRun((run, broken, { world }) => {
    for (const { change, tick, flow } of world.releases.deploys) {
      if (flow !== run.flow || change.edit !== "addPatched") continue
      const name = patchName({ op: "patched", name: `${change.added.name}?`, parts: [change.added], ...change })
      for (const { payload, round, step } of run.all("step_finished")) {
        if (payload.value !== true || !payload.node?.endsWith(name) || payload.branch === undefined) continue
        const scope = run.outcomes.get(`${round}:${payload.branch.replace(/\/[^/]*$/, "")}`)
        if (scope?.kind === "step_finished" && scope.tick < tick) broken(`${step} is true, after ${scope.step} ended.`)
      }
    }
  }),

  "a run ends once, with what its flow returned": ofEachRun((run, broken) => {
    for (const life of run.lives()) {
      const index = life.findIndex(({ kind }) => ENDS.has(kind))
      const late = index < 0 ? undefined : life.slice(index + 1).find(({ kind }) => /^(run|step|signal)_/.test(kind))
      if (late) broken(`It has ${late.kind} after its end.`)
    }
    const { end, passes } = run
    if (end?.kind === "run_finished" && !passes.some(({ returned }) => returned?.value === end.payload.output))
      broken("No pass returned its output.")
  }),

  "each failure launches its handler once": ofEachRun((run, broken, { world, record }) => {
    const failures = run.all("run_failed").length + run.all("run_needs_human").length
    const wanted = world.story.flows.some(({ name, onFailure }) => name === run.flow && onFailure) ? failures : 0
    const isHandler = ({ flow, events }: RunRecord) =>
      flow.endsWith(":onFailure") && events[0]?.payload.parent === run.id
    const launched = failures === 0 ? 0 : [...record.runs.values()].filter(isHandler).length
    if (launched !== wanted) broken(`It failed ${failures} times, and has ${launched} handlers.`)
  }),

  "a flow's own emit is stored once": ofEachRun((run, broken) => {
    const emitted = run.all("step_emitted").filter(({ payload }) => payload.node === "")
    const placeOfEmit = ({ round, payload }: Event) => `${round}:${payload.branch}/${payload.name}#${payload.data}`
    for (const [place, events] of groupBy(emitted, placeOfEmit))
      if (events.length > 1) broken(`${place} is there twice.`)
  }),

  "a cancel that was stored wins": ofEachRun((run, broken) => {
    for (const life of run.lives()) {
      const cancel = life.findIndex(({ kind }) => kind === "run_cancel_requested")
      const end = cancel < 0 ? undefined : life.slice(cancel).find(({ kind }) => /^run_(fini|skip|contin)/.test(kind))
      if (end) broken(`It has ${end.kind} after its cancel.`)
    }
  }),
}
