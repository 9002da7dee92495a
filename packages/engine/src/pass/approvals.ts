// A yes is for one `toolInput` and for one effect.
import { NotApproved, stepKey, stepName } from "@stillrun/core"
import type { ApprovalOutcome } from "@stillrun/decision"
import type { Outcome } from "@stillrun/flow"
import { type History, isRefusal, shownDigest } from "../history.js"
import type { StepOf } from "./step.js"

type DecisionStep = StepOf<"decision">

/** What the ledger has of the approval: it `holds`, is `moot` as its step is done, or must be asked again. */
export function standingOf(history: History, step: DecisionStep): "holds" | "moot" | "changed" | "inherited" {
  const { guards, decision } = step.request
  const saved = history.steps.get(step.key)
  const guarded = guards === undefined ? undefined : history.steps.get(stepKey({ ...step.ref, node: guards }))
  if (guarded?.outcome) return saved?.outcome && !isRefusal(saved) ? "holds" : "moot"
  if (!saved || decision.kind !== "approval" || isRefusal(saved)) return "holds"
  // The flow has acted on a free-standing answer in ways that the ledger cannot tell.
  if (saved.outcome && guards === undefined) return "holds"
  if (saved.outcome?.payload.inherited && !guarded?.begun) return "inherited"
  return saved.shown === undefined || saved.shown === shownDigest(decision.toolInput) ? "holds" : "changed"
}

/** What a moot approval gives. */
export const NEEDS_NO_APPROVAL: Outcome = { ok: true, value: { outcome: { approved: true, status: "approved" } } }

/** What a decision's step gives the flow, from its saved value. */
export function decisionOutcome({ request: { guards }, ref }: DecisionStep, value: unknown): Outcome {
  const { approved, status, reason, by } = (value as { outcome: ApprovalOutcome }).outcome
  if (guards === undefined || approved) return { ok: true, value: structuredClone(value) }
  const step = stepName({ ...ref, node: guards })
  const message = `Step "${step}" did not run: its approval was ${status}${reason ? ` (${reason})` : ""}.`
  return { ok: false, error: new NotApproved({ step, status, reason, by, message }) }
}
