// Decides when and how each wait ends: by the store's timestamps, the earliest first, so that a run which no worker
// held for a while goes the way it would have gone live.
import { FlowMisuse, type QueuedSignal, stepKey, stepName, toPlainError } from "@stillrun/core"
import type { Decision } from "@stillrun/decision"
import type { Codec } from "@stillrun/flow"
import { newEvent } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { Heap } from "../heap.js"
import type { SavedStep } from "../history.js"
import { closeUnanswered } from "../writes/end.js"
import { finishChild } from "./children.js"
import type { Pass } from "./pass.js"
import type { Step, StepOf } from "./step.js"

type SignalWait = StepOf<"signal">

interface Due {
  readonly step: Step
  readonly at: number
  readonly signal?: QueuedSignal
}

export class Waits {
  /** Open waits for a signal, and open decisions. */
  private readonly forOutsiders = { signal: new Set<Step>(), decision: new Set<Step>() }
  /** By the signal's name, then by branch, oldest first. */
  private readonly signalWaits = new Map<string, Map<string | undefined, SignalWait>>()
  private readonly deadlines = new Heap<Step>()
  /** Steps whose decision or child has ended, by when it did. */
  private readonly withNews = new Heap<Step>()
  /** The store is being asked whether a deadline has passed. */
  confirming = false

  constructor(private readonly pass: Pass) {}

  isWaitingFor(kind: "signal" | "decision"): boolean {
    for (const step of this.forOutsiders[kind]) {
      if (step.phase === "waiting") return true
      this.forOutsiders[kind].delete(step)
    }
    return false
  }

  /** The earliest deadline, or infinity. */
  get nextDeadline(): number {
    while (this.deadlines.size > 0 && !this.isLive(this.deadlines.peek(), this.deadlines.lowestRank))
      this.deadlines.pop()
    return this.deadlines.lowestRank
  }

  /** The steps that wait for a time. */
  withDeadlines(): Set<Step> {
    const steps = new Set<Step>()
    this.deadlines.filter((step) => step.phase === "waiting" && step.until !== undefined && Boolean(steps.add(step)))
    return steps
  }

  noteSignalWait(step: SignalWait): void {
    for (const name of step.request.signals.keys()) {
      const waits = this.signalWaits.get(name) ?? new Map<string | undefined, SignalWait>()
      const other = waits.get(step.ref.branch)
      if (other) {
        const message = `"${stepName(other.ref)}" and "${stepName(step.ref)}" both wait for the signal "${name}". Promise.race leaves its losers waiting: use ctx.race, or the wait's timeout option.`
        return this.pass.fail(new FlowMisuse({ message }))
      }
      this.signalWaits.set(name, waits.set(step.ref.branch, step))
    }
  }

  forgetSignalWait(step: SignalWait): void {
    for (const name of step.request.signals.keys()) {
      const waits = this.signalWaits.get(name)
      if (waits?.delete(step.ref.branch) && waits.size === 0) this.signalWaits.delete(name)
    }
  }

  /** Opens a sleep or a signal wait, or takes up any wait that the ledger has open. */
  watch(step: Step): void {
    const { pass } = this
    const { request } = step
    const saved = pass.history.steps.get(step.key)
    let until = saved?.until
    if ((request.kind === "sleep" || request.kind === "signal") && !saved?.open) {
      const { deadline } = request
      // The time in which a race stood failed must not decide it against the arm that `resume` tries again.
      if (saved?.withdrawn && step.branch?.isRematch && until !== undefined && until <= pass.now())
        until = pass.now() + Math.max(0, until - saved.timerSetAt)
      if (deadline) until ??= "at" in deadline ? deadline.at : pass.now() + deadline.after
      const signals = request.kind === "signal" ? { signals: [...request.signals.keys()] } : undefined
      pass.journal.append(pass.steps.startEntry(step, { ...(until !== undefined && { until }), ...signals }))
      if (until !== undefined && deadline && "after" in deadline)
        pass.clock.timerSet(step, until, saved?.until === undefined ? deadline.after : Number.POSITIVE_INFINITY)
    } else pass.clock.timerFound()
    this.wait(step, until)
    if (saved) this.hear(saved)
  }

  wait(step: Step, until: number | undefined): void {
    const { kind } = step.request
    step.phase = "waiting"
    step.until = until
    if (until !== undefined) this.deadlines.push(until, step)
    if (kind === "signal" || kind === "decision") this.forOutsiders[kind].add(step)
  }

  /** A step's decision or child may have ended. */
  hear({ key, news }: SavedStep): void {
    const step = this.pass.replay.open.get(key)
    const isOutdated = news?.kind === "decision_closed" && step?.decision && step.decision.id !== news.payload.decision
    if (news && step?.phase === "waiting" && !isOutdated) this.withNews.push(news.at, step)
  }

  /** Whether a wait can end now. A deadline counts only once the store's own clock has been seen past it. */
  anyDue(): boolean {
    if (this.earliest()) return true
    if (!this.confirming && this.deadlines.size > 0 && this.nextDeadline <= this.pass.now()) this.confirmTime()
    return false
  }

  /**
   * Ends the waits that are due. While signals are unread it ends one at a time, and only when no other outcome is on
   * its way: that outcome could win a race, whose loser must not take a signal, or open a wait that should come first.
   * Returns true if the flow must first hear of this.
   */
  endDue(): boolean {
    const careful = this.pass.history.signals.size > 0
    if (careful && this.pass.steps.saving > 0) return true
    for (let due = this.earliest(); due; due = this.earliest()) {
      this.end(due)
      if (careful) return true
    }
    return false
  }

  private isLive(step: Step | undefined, until?: number): step is Step {
    return step?.phase === "waiting" && (until === undefined || step.until === until) && this.pass.mayStart(step)
  }

  private hasNews(step: Step | undefined): boolean {
    return this.isLive(step) && this.pass.history.steps.get(step.key)?.news !== undefined
  }

  private earliest(): Due | undefined {
    while (this.withNews.size > 0 && !this.hasNews(this.withNews.peek())) this.withNews.pop()
    const heard = this.withNews.peek()
    let first: Due | undefined = heard && { step: heard, at: this.pass.clock.arrivalOf(this.withNews.lowestRank) }
    const deadline = this.nextDeadline
    if (deadline <= this.pass.journal.seenUntil && deadline <= (first?.at ?? deadline)) {
      first = { step: this.deadlines.peek() as Step, at: deadline }
    }
    if (this.signalWaits.size === 0) return first
    for (const [name, queue] of this.pass.history.signals) {
      const due = this.match(queue.values(), this.signalWaits.get(name))
      if (due && (!first || comesBefore(due, first))) first = due
    }
    return first
  }

  /** The oldest of these signals that one of these waits may take. */
  private match(signals: Iterable<QueuedSignal>, waits: Map<unknown, SignalWait> | undefined): Due | undefined {
    for (const signal of waits ? signals : []) {
      for (const step of waits?.values() ?? []) {
        if (!this.isLive(step) || (signal.to && stepKey(signal.to) !== step.key)) continue
        const saved = this.pass.history.steps.get(step.key)
        // A wait that only looks has its deadline in the very millisecond in which a signal may have come before it.
        const onlyLooks = signal.at === step.until && !(step.request.deadline && "at" in step.request.deadline)
        const cameFirst = onlyLooks && (!saved?.open || signal.seq < saved.startSeq)
        const at = this.pass.clock.arrivalOf(signal.at)
        if (step.until === undefined || at < step.until || cameFirst) return { step, at, signal }
      }
    }
    return undefined
  }

  private confirmTime(): void {
    const { journal, env } = this.pass
    const deadline = this.nextDeadline
    const confirmed = () => {
      this.confirming = false
      this.pass.poke()
    }
    this.confirming = true
    journal.touch(() => {
      if (journal.seenUntil >= deadline) confirmed()
      else env.fork(Effect.ignore(env.ledger.time)).addObserver(confirmed)
    })
  }

  private end({ step, signal }: Due): void {
    const { pass } = this
    const { kind } = step.request
    const saved = pass.history.steps.get(step.key)
    const news = saved?.news
    pass.enter("running")
    if (signal) this.take(step as SignalWait, signal)
    else if (news?.kind === "child_ended") finishChild(pass, step as StepOf<"child">, news.payload)
    else if (news) pass.steps.finish(step, { decision: news.payload.decision, outcome: news.payload.outcome })
    else if (kind === "sleep") pass.steps.finish(step, undefined)
    else if (kind === "signal") pass.steps.finish(step, { signal: "timeout" })
    else if (kind === "decision") {
      // The store's clock is past the expiry, so it refuses every answer from here on.
      const decision = (step.decision ?? saved?.decision) as Decision
      const closing = closeUnanswered(decision, "expired", pass.now())
      pass.steps.finish(step, { decision: decision.id, outcome: closing.outcome }, closing)
    } else pass.steps.enqueue(step)
  }

  private take(step: SignalWait, { name, seq: signalSeq, value }: QueuedSignal): void {
    const { steps } = this.pass
    const codec = step.request.signals.get(name) as Codec
    const received = value === undefined ? { signal: name } : { signal: name, payload: value }
    step.phase = "saving"
    this.pass.whenReady(
      () => codec.decode(value, `The payload of signal "${name}"`),
      () => steps.save(step, newEvent("step_finished", { ...step.ref, value: received, signalSeq })),
      (error) => steps.save(step, newEvent("step_failed", { ...step.ref, error: toPlainError(error), signalSeq })),
    )
  }
}

/** At the same moment a deadline beats a signal, unless that signal is one which its own wait may still take. */
function comesBefore(signal: Due, other: Due): boolean {
  if (signal.at !== other.at) return signal.at < other.at
  return other.signal ? (signal.signal?.seq ?? 0) < other.signal.seq : other.step === signal.step
}
