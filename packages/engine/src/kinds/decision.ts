// Approvals and questions. A yes is for one `toolInput` and for one effect.
import { type KnownEvent, NotApproved, stepKey, stepName, ulid } from "@stillrun/core"
import { type ApprovalOutcome, type Decision, openDecision } from "@stillrun/decision"
import { newEvent } from "@stillrun/ledger"
import { isRefusal, shownDigest } from "../history/saved-steps.js"
import type { HeldRun } from "../pass/held-run.js"
import type { Step } from "../pass/step.js"
import { closeUnanswered, recordOfDecision } from "../writes/end.js"
import { joinEntries } from "../writes/entry.js"
import { type Kind, succeed } from "./kind.js"

/** The decisions that this pass has opened, which may not be committed yet. */
const opened = new WeakMap<Step, Decision>()

const pendingOf = (run: HeldRun, step: Step) => opened.get(step) ?? run.history.steps.get(step.key)?.decision

function cancelPending(run: HeldRun, step: Step): undefined {
  const pending = pendingOf(run, step)
  if (!pending) return
  const isUnanswered = () => {
    const news = run.history.steps.get(step.key)?.news
    return news?.kind !== "decision_closed" || news.payload.decision !== pending.id
  }
  const closing = closeUnanswered(pending, "cancelled", run.clock.now())
  run.journal.append({ ...closing, valid: isUnanswered, dependsOn: [recordOfDecision(pending)] })
}

export const decision: Kind<"decision"> = {
  waitsFor: () => "person",

  recognise({ run: { history } }, { key, ref, request }) {
    const { guards, decision } = request
    const saved = history.steps.get(key)
    const guarded = guards === undefined ? undefined : history.steps.get(stepKey({ ...ref, node: guards }))
    // A step that has run needs no approval any more.
    if (guarded?.outcome && !(saved?.outcome && !isRefusal(saved)))
      return succeed({ outcome: { approved: true, status: "approved" } })
    if (!saved || guarded?.outcome || decision.kind !== "approval" || isRefusal(saved)) return undefined
    // The flow has acted on a free-standing answer in ways that the ledger cannot tell.
    if (saved.outcome && guards === undefined) return undefined
    if (saved.outcome?.payload.inherited && !guarded?.begun) return "outdated"
    return saved.shown === undefined || saved.shown === shownDigest(decision.toolInput) ? undefined : "outdated"
  },

  start({ run, writer, waits }, step) {
    const { row, clock, journal, env } = run
    if (step.outdated) {
      cancelPending(run, step)
      // Until the new start is committed, the history still has the old answer.
      journal.append({ done: run.turns.hold() })
    }
    // The store compares an answer's stamp with the expiry, even where stamps are ahead of the clock.
    const now = Math.max(clock.now(), clock.stamp)
    const toolCallId = step.key.replace("\x1f", "/")
    const place = { id: ulid(), runId: row.id, owner: row.owner, shortId: run.decisions + 1, toolCallId, now }
    try {
      const result = openDecision(step.request.decision, { ...place, policy: env.settings.approvalPolicy })
      if ("outcome" in result) {
        journal.appendLater(writer.startEntry(step, { shown: shownDigest(step.request.decision.toolInput) }))
        return writer.finish(step, result)
      }
      const { decision, records } = result
      run.countDecision()
      opened.set(step, decision)
      const start = writer.startEntry(step, { decision: decision.id, until: decision.expiresAt })
      const events = [newEvent("decision_opened", { ...step.ref, decision: { ...decision } })]
      journal.append(joinEntries([start, { events, records }]))
      waits.wait(step, decision.expiresAt)
    } catch (error) {
      writer.fail(step, error)
    }
  },

  hear: ({ writer }, step, { payload }: KnownEvent<"decision_closed">) =>
    writer.finish(step, { decision: payload.decision, outcome: payload.outcome }),

  expire({ run, writer }, step) {
    // The store's clock is past the expiry, so it refuses every answer from here on.
    const pending = pendingOf(run, step) as Decision
    const closing = closeUnanswered(pending, "expired", run.clock.now())
    writer.finish(step, { decision: pending.id, outcome: closing.outcome }, closing)
  },

  endsAtFixedTime: () => true,

  withdraw: ({ run, writer }, step) => (writer.isOpen(step) ? cancelPending(run, step) : undefined),

  decode(_pass, { request: { guards }, ref }, value) {
    const { approved, status, reason, by } = (value as { outcome: ApprovalOutcome }).outcome
    if (guards === undefined || approved) return succeed(structuredClone(value))
    const step = stepName({ ...ref, node: guards })
    const message = `Step "${step}" did not run: its approval was ${status}${reason ? ` (${reason})` : ""}.`
    return { ok: false, error: new NotApproved({ step, status, reason, by, message }) }
  },

  hasFailed: ({ request }, saved) => request.guards !== undefined && isRefusal(saved),
}
