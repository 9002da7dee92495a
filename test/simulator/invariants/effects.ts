// How often a step's code has its effect, and with whose consent.
import { isTransaction, runsAtMostOnce, type WorkNode } from "../code/work.js"
import type { RunRecord } from "../record.js"
import { groupBy, type Invariants, nodeOf, ofEachRun } from "./invariant.js"

interface Shown {
  readonly id: string
  readonly toolInput?: { readonly step: string; readonly amount: number }
}

/** What people said yes to for this step, in this very run. */
function yeses(run: RunRecord, step: string): Array<{ readonly tick: number; readonly amount: number }> {
  const shown = run.all("decision_opened").map(({ payload }) => payload.decision as Shown)
  return run.all("decision_closed").flatMap(({ payload, tick }) => {
    const input = shown.find(({ id }) => id === payload.decision)?.toolInput
    return payload.status === "approved" && input?.step === step ? [{ tick, amount: input.amount }] : []
  })
}

const approvedCalls = ({ calls }: RunRecord) =>
  calls.filter(({ kind, node }) => kind === "work" && (node as WorkNode).approval !== undefined)

export const EFFECTS: Invariants = {
  "a saved step never runs again": ofEachRun((run, broken) => {
    for (const { kind, step, tick } of run.calls) {
      const saved = run.outcomes.get(kind === "undo" ? step.replace(/[^:/]*$/, "compensate:$&") : step)
      if (saved?.kind === "step_finished" && saved.tick < tick)
        broken(`${step} was called (${kind}) after it was saved.`)
    }
  }),

  "a step keeps its own idempotency key": ({ world, record, broken }) => {
    const keyed = record.calls.filter(({ kind, node }) => kind === "undo" || !isTransaction(node, world.hasSql))
    const steps = new Map<string, string>()
    const keys = new Map<string, string>()
    for (const { run, step, kind, idempotencyKey } of keyed) {
      const place = `${run.id} ${step}${kind === "undo" ? " undo" : ""}`
      if ((keys.get(place) ?? idempotencyKey) !== idempotencyKey) broken(run, `${place} had two keys.`)
      if ((steps.get(idempotencyKey) ?? place) !== place) broken(run, `${place} has the key of another step.`)
      keys.set(place, idempotencyKey)
      steps.set(idempotencyKey, place)
    }
  },

  "an atMostOnce step starts again only after not-done": ofEachRun((run, broken, { world }) => {
    const begun = new Set<string>()
    for (const { kind, step, node, effect } of run.calls) {
      if (!runsAtMostOnce(node, world.hasSql)) continue
      if (kind === "reconcile" && effect === undefined) begun.delete(step)
      if (kind === "work" && begun.has(step)) broken(`${step} started twice.`)
      if (kind === "work") begun.add(step)
    }
  }),

  "a transaction takes effect exactly once": ({ world, record, committed, broken }) => {
    const rows = groupBy(committed, (id) => id)
    for (const run of world.hasSql ? record.runs.values() : []) {
      for (const event of run.all("step_finished")) {
        if (event.payload.inherited || !nodeOf(world, event)?.transaction || !event.payload.value) continue
        if (rows.get(event.payload.value as string)?.length !== 1) broken(run, `${event.step} has no row, or two.`)
        rows.delete(event.payload.value as string)
      }
    }
    for (const id of rows.keys()) broken(undefined, `The row ${id} belongs to no saved step.`)
  },

  "one yes gives one effect": ofEachRun((run, broken, { world }) => {
    for (const [step, calls] of groupBy(approvedCalls(run), ({ step }) => step)) {
      const given = yeses(run, step)
      if (!given.some(({ tick }) => tick < (calls[0]?.tick ?? 0))) broken(`${step} ran with no yes of its own.`)
      const effects = calls.filter(({ effect, node }) => effect && !isTransaction(node, world.hasSql)).length
      if (given.length > 0 && effects > given.length) broken(`${step} had ${effects} effects for ${given.length}.`)
    }
  }),

  "a yes covers only what the person saw": ofEachRun((run, broken) => {
    for (const { step, node, tick } of approvedCalls(run)) {
      const amounts = yeses(run, step).flatMap((yes) => (yes.tick < tick ? [yes.amount] : []))
      const { approval } = node as WorkNode
      if (amounts.length > 0 && !amounts.includes(approval as number))
        broken(`${step} paid ${approval} after a yes to ${amounts.join(" and ")}.`)
    }
  }),

  "a step has no more attempts than its retry gives": ofEachRun((run, broken) => {
    for (const { kind, step, node, attempt } of run.calls)
      if (attempt > (kind === "undo" ? 10 : ((node as WorkNode).attempts ?? 1)))
        broken(`${step} had attempt ${attempt}.`)
  }),
}
