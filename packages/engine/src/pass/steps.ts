// Starts, saves and withdraws the steps that have no saved outcome, whatever their kind.
import { randomUUID } from "node:crypto"
import { extend, ulid } from "@stillrun/core"
import { type Decision, openDecision } from "@stillrun/decision"
import type { WorkRequest } from "@stillrun/flow"
import { type NewEvent, newEvent } from "@stillrun/ledger"
import { type SavedFailure, saveFailure } from "../failures.js"
import { shownDigest } from "../history.js"
import { cancelWrite, closeUnanswered, recordOfDecision } from "../writes/end.js"
import { type Entry, joinEntries } from "../writes/entry.js"
import { startChild } from "./children.js"
import type { Pass } from "./pass.js"
import type { Step, StepOf } from "./step.js"

export function finishedEvent({ ref, request }: Step, value: unknown): NewEvent {
  const payload = value === undefined ? ref : extend(ref, { value })
  const compensable = "compensate" in request && request.compensate !== undefined
  return newEvent("step_finished", compensable ? extend(payload, { compensable }) : payload)
}

export class Steps {
  /** Outcomes on their way into the ledger. */
  saving = 0
  /** Steps that would do something when started. They wait for the run's slot, and for overdue waits to settle. */
  private toStart: Array<Step> = []
  private toWatch: Array<Step> = []

  constructor(private readonly pass: Pass) {}

  get anyToStart(): boolean {
    if (this.toStart[0]?.phase === "over") this.toStart = this.toStart.filter((step) => step.phase === "asked")
    return this.toStart.length > 0
  }

  enqueue(step: Step): void {
    const { kind } = step.request
    const saved = this.pass.history.steps.get(step.key)
    step.phase = "asked"
    if (step.asksAgain) this.toStart.push(step)
    else if (kind === "sleep" || kind === "signal" || saved?.news || (saved?.open && this.waitsAlready(step))) {
      this.toWatch.push(step)
    } else this.toStart.push(step)
  }

  /** Opens the waits that were asked for, and takes up those that an earlier pass opened. */
  watchAll(): void {
    if (this.toWatch.length === 0) return
    for (const step of this.toWatch.splice(0)) if (step.phase === "asked") this.pass.waits.watch(step)
  }

  startAll(): void {
    const steps = this.toStart
    this.toStart = []
    for (const step of steps) if (step.phase === "asked" && this.pass.mayStart(step)) this.start(step)
  }

  /** Writes a step's outcome, and with it the start if that has not been written. */
  save(step: Step, outcome: NewEvent, more?: Entry): void {
    const { pass } = this
    if (step.phase !== "over") step.phase = "saving"
    this.saving++
    if (!step.started && !pass.history.steps.get(step.key)?.open) pass.journal.appendLater(this.startEntry(step))
    if (more) pass.journal.appendLater(more)
    pass.journal.append({ events: [outcome], done: this.saved })
  }

  finish(step: Step, value: unknown, more?: Entry): void {
    this.save(step, finishedEvent(step, value), more)
  }

  /** Saves a value that the flow does not wait for. */
  saveImplied(step: Step, value: unknown): void {
    this.pass.journal.appendLater(joinEntries([this.startEntry(step), { events: [finishedEvent(step, value)] }]))
  }

  fail(step: Step, error: unknown, more?: Entry): void {
    const declared = "error" in step.request ? step.request.error : undefined
    const save = (failure: SavedFailure) => this.save(step, newEvent("step_failed", { ...step.ref, ...failure }), more)
    this.pass.whenReady(() => saveFailure(error, declared, this.pass.env.settings.limits), save)
  }

  startEntry(step: Step, fields?: object): Entry {
    const { kind } = step.request
    step.started = true
    return this.pass.startEntry(
      kind === "activity" ? (fields ? { ...step.ref, ...fields } : step.ref) : { ...step.ref, kind, ...fields },
    )
  }

  withdraw(step: Step, phase: Step["phase"]): void {
    const { pass } = this
    const saved = pass.history.steps.get(step.key)
    if (phase === "saving" || phase === "saved") return
    // Without an answer, a replay would take the call for one that has been added since.
    if (step.request.kind === "patched") return this.saveImplied(step, true)
    if (phase === "executing") pass.work.abort(step)
    else pass.slots.releaseNow(step.key)
    if (!step.started && !saved?.open) return
    const decision = step.decision ?? saved?.decision
    if (decision) this.cancelDecision(step, decision)
    const child = saved?.open && !saved.news ? saved.child : undefined
    const runs = child === undefined ? undefined : [cancelWrite(child, { reason: "Its parent withdrew it." })]
    pass.journal.append({ events: [newEvent("step_cancelled", step.ref)], runs })
  }

  private readonly saved = (): void => {
    this.saving--
  }

  private waitsAlready({ key, request }: Step): boolean {
    const until = this.pass.history.steps.get(key)?.until ?? 0
    return request.kind === "decision" || request.kind === "child" || until > this.pass.journal.seenUntil
  }

  private cancelDecision({ key }: Step, decision: Decision): void {
    const { history, journal } = this.pass
    const isUnanswered = () => {
      const news = history.steps.get(key)?.news
      return news?.kind !== "decision_closed" || news.payload.decision !== decision.id
    }
    const closing = closeUnanswered(decision, "cancelled", this.pass.now())
    journal.append({ ...closing, valid: isUnanswered, dependsOn: [recordOfDecision(decision)] })
  }

  private start(step: Step): void {
    switch (step.request.kind) {
      case "now":
        return this.finish(step, this.pass.now())
      case "uuid":
        return this.finish(step, randomUUID())
      case "patched":
        return this.finish(step, true)
      case "decision":
        return this.openDecision(step as StepOf<"decision">)
      case "child":
        return startChild(this.pass, step as StepOf<"child">)
      default:
        return this.pass.work.start(step as Step<WorkRequest>)
    }
  }

  private openDecision(step: StepOf<"decision">): void {
    const { pass } = this
    const { id: runId, owner } = pass.row
    const toolCallId = step.key.replace("\x1f", "/")
    // The store compares an answer's stamp with the expiry, even where stamps are ahead of the clock.
    const now = Math.max(pass.now(), pass.clock.stamp)
    const place = { id: ulid(), runId, owner, shortId: pass.decisions + 1, toolCallId, now }
    const outdated = pass.history.steps.get(step.key)?.decision
    if (outdated && step.asksAgain) this.cancelDecision(step, outdated)
    try {
      const opened = openDecision(step.request.decision, { ...place, policy: pass.env.settings.approvalPolicy })
      if ("outcome" in opened) {
        pass.journal.appendLater(this.startEntry(step, { shown: shownDigest(step.request.decision.toolInput) }))
        return this.finish(step, opened)
      }
      const { decision, records } = opened
      pass.decisions++
      step.decision = decision
      const start = this.startEntry(step, { decision: decision.id, until: decision.expiresAt })
      pass.journal.append(
        joinEntries([
          start,
          { events: [newEvent("decision_opened", { ...step.ref, decision: { ...decision } })], records },
        ]),
      )
      pass.waits.wait(step, decision.expiresAt)
    } catch (error) {
      this.fail(step, error)
    }
  }
}
