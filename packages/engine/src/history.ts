// What the engine needs to know of a run, folded from its events. It holds only what has been committed.
import { createHash } from "node:crypto"
import {
  canonicalJson,
  carriedSignals,
  isEnded,
  type KnownEvent,
  type Limit,
  type Payload,
  type QueuedSignal,
  type RunEvent,
  type RunStatus,
  type StepKind,
  type StepRef,
  statusAfter,
  stepKey,
} from "@stillrun/core"
import type { Decision } from "@stillrun/decision"
import type { FlowLimits } from "@stillrun/flow"
import type { RunRow, StoreError, StoreService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"

/** A step as the ledger has it. */
export interface SavedStep {
  readonly key: string
  readonly ref: StepRef
  readonly kind: StepKind
  /** Its row is open. A step that is neither open nor has an outcome was withdrawn, or reopened by `resume`. */
  open: boolean
  startSeq: number
  /** The flow withdrew it, and has not asked for it since. */
  withdrawn: boolean
  /** The number of the attempt that is executing, or of the next. */
  attempt: number
  /** An attempt has started and not ended. */
  executing: boolean
  /** Some attempt has started, ever. */
  begun: boolean
  /** A wait's deadline, or the end of a backoff. */
  until: number | undefined
  /** What the clock said when `until` was set. */
  timerSetAt: number
  child: string | undefined
  /** Its child is on its way to an end that does not count. */
  childEnding: boolean
  /** The digest of the `toolInput` that its decision was about. */
  shown: string | undefined
  /** For a race that has failed: the arm that did, or null if the ledger does not say. It outlasts a `resume`. */
  failedArm: string | null | undefined
  /** The step's decision, while it is pending. */
  decision: Decision | undefined
  /** What an outsider wrote, which the step has yet to finish with. */
  news: KnownEvent<"decision_closed" | "child_ended"> | undefined
  outcome: KnownEvent<"step_finished" | "step_failed"> | undefined
}

/** A place in the queue of a limit, for the run itself or for one of its steps. */
export interface Ticket extends Limit {
  readonly ticket: string
  readonly step?: StepRef | undefined
}

/** A run is a suspect after this many process deaths without progress. */
export const SUSPECT_DEATHS = 2

export const refOf = ({ branch, node, id }: StepRef): StepRef => ({
  ...(branch !== undefined && { branch }),
  node,
  ...(id !== undefined && { id }),
})

/** The key of a saved step. `patched` has names of its own, so that a step may share the name of its guard. */
export const savedKey = (ref: StepRef, kind: StepKind | undefined): string =>
  kind === "patched" ? `\x1e${stepKey(ref)}` : stepKey(ref)

/** What a decision is bound to. */
export const shownDigest = (toolInput: unknown): string =>
  createHash("sha256")
    .update(canonicalJson(toolInput === undefined ? {} : toolInput))
    .digest("base64url")
    .slice(0, 22)

/** Whether the step is an approval whose answer, saved or only heard so far, is not a yes. */
export function isRefusal({ kind, outcome, news }: SavedStep): boolean {
  const decided = kind === "decision" ? (outcome?.payload.value ?? news?.payload) : undefined
  return (decided as { outcome?: { approved?: boolean } } | undefined)?.outcome?.approved === false
}

export class History {
  status: RunStatus = "queued"
  /** The id of the event that this generation began with. */
  origin = ""
  generation = 0
  input: unknown
  limits: FlowLimits = {}
  notBefore: number | undefined
  /** What the clock said when `notBefore` was set. */
  delaySetAt = 0
  deadline: number | undefined
  /** A worker has begun to run the flow. */
  started = false
  /** The runs that wait for this one. */
  parents: Array<string> = []
  cancel: Payload<"run_cancel_requested"> | undefined
  compensating: Payload<"run_compensating"> | undefined
  /** This fork holds a result that its source has undone. */
  undoneInSource: Payload<"source_compensating"> | undefined
  end: RunEvent | undefined
  /** The `seq` of each `run_resumed`. */
  resumes: Array<number> = []
  /** The `seq` of the last event that was not a signal. */
  lastChange = -1
  decisions = 0
  artifacts = new Map<string, number>()
  deaths = 0
  /** Deaths while the run was executed as a suspect. */
  strikes = 0
  readonly steps = new Map<string, SavedStep>()
  readonly openSteps = new Set<SavedStep>()
  /** The items of `forEach` that have ended, and whether they returned. */
  readonly endedBranches = new Map<string, boolean>()
  /** Attached children that have not given their result. One that failed may have been resumed since. */
  readonly children = new Set<string>()
  /** Unread signals by name, oldest first. */
  readonly signals = new Map<string, Map<number, QueuedSignal>>()
  readonly tickets = new Map<string, Ticket>()
  /** The `seq` at which each ticket was granted. */
  readonly granted = new Map<string, number>()
  /** The keys of the steps whose compensation has started. */
  readonly compensated = new Set<string>()
  /** The keys of the work that this fork inherited, by the generation that did it. */
  readonly origins = new Map<string, Array<string>>()
  private readonly awaiting = new Map<string, SavedStep>()
  private readonly aimedAt = new Set<SavedStep>()
  /** The call of `patched` whose answer is the next event. */
  private patch: SavedStep | undefined
  private executingAsSuspect = false

  constructor(public lastSeq: number) {}

  /** Folds the next event in, and returns the step that it is about. */
  apply(next: RunEvent): SavedStep | undefined {
    const event = next as KnownEvent
    this.lastSeq = event.seq
    if (event.kind !== "signal_received") this.lastChange = event.seq
    switch (event.kind) {
      case "step_started":
        return this.start(event)
      case "step_finished":
      case "step_failed":
      case "step_retrying":
      case "step_cancelled":
        return this.settle(event)
      case "decision_opened": {
        const step = this.steps.get(stepKey(event.payload))
        this.decisions++
        const decision = event.payload.decision as unknown as Decision
        return step && Object.assign(step, { decision, shown: shownDigest(decision.toolInput) })
      }
      case "decision_closed":
      case "child_ended": {
        const step = this.awaiting.get(event.kind === "child_ended" ? event.payload.child : event.payload.decision)
        return step && Object.assign(step, { news: event, decision: undefined })
      }
      default:
        this.applyToRun(event)
        return undefined
    }
  }

  /** The signals that no wait has taken, oldest first. */
  unread(): Array<QueuedSignal> {
    return [...this.signals.values()].flatMap((queue) => [...queue.values()]).sort((a, b) => a.seq - b.seq)
  }

  private applyToRun(event: KnownEvent): void {
    switch (event.kind) {
      case "run_launched":
        this.begin(event)
        this.notBefore = event.payload.notBefore
        this.delaySetAt = event.at
        if (event.payload.parent !== undefined && !event.payload.detached) this.parents.push(event.payload.parent)
        break
      case "run_continued":
        this.begin(event)
        this.continueFrom(event.payload)
        break
      case "run_started":
        this.started = true
        break
      case "run_interrupted":
        if (event.payload.reason === "worker_lost") this.countDeath()
        break
      case "run_cancel_requested":
        this.cancel ??= event.payload
        break
      case "run_compensating":
        this.compensating = event.payload
        break
      case "source_compensating":
        if (this.origins.size > 0) this.undoneInSource ??= event.payload
        break
      case "run_resumed":
        this.resumes.push(event.seq)
        this.resume(event.payload)
        break
      case "branch_ended":
        this.endedBranches.set(event.payload.branch, event.payload.error === undefined)
        break
      case "parent_attached":
        this.parents.push(event.payload.parent)
        break
      case "signal_received":
        this.queueSignal({ ...event.payload, seq: event.seq, at: event.at })
        break
      case "artifact_written":
        this.artifacts.set(event.payload.node, event.payload.version)
        break
      case "timer_moved":
        this.moveTimer(event.payload)
        break
      case "slot_requested":
        this.tickets.set(event.payload.ticket, event.payload)
        break
      case "slot_granted":
        this.granted.set(event.payload.ticket, event.seq)
        break
      case "slot_released":
        this.tickets.delete(event.payload.ticket)
        this.granted.delete(event.payload.ticket)
        break
    }
    const status = statusAfter(event.kind)
    if (status === undefined) return
    this.status = status
    this.executingAsSuspect = event.kind === "run_started" && event.payload.suspect === true
    if (!isEnded(status)) return
    this.end = event as RunEvent
    for (const step of this.openSteps) this.close(step)
  }

  private begin({ id, payload }: KnownEvent<"run_launched" | "run_continued">): void {
    this.origin = id
    this.input = payload.input
    this.deadline = payload.deadline
    this.limits = { slot: payload.slot, rate: payload.rate, holdWhileWaiting: payload.holdWhileWaiting }
  }

  private continueFrom(carried: Payload<"run_continued">): void {
    const signals = carriedSignals(carried, this.unread())
    for (const state of [this.steps, this.openSteps, this.signals, this.awaiting, this.compensated]) state.clear()
    for (const state of [this.endedBranches, this.children, this.origins]) state.clear()
    this.undoneInSource = undefined
    this.resumes = []
    this.status = "running"
    this.started = true
    this.generation = carried.generation
    this.parents = [...carried.parents]
    this.decisions = carried.decisions
    this.artifacts = new Map(carried.artifacts)
    for (const signal of signals) this.queueSignal(signal)
  }

  private resume({ reopen, deadline, ending }: Payload<"run_resumed">): void {
    this.end = undefined
    if (!ending) this.cancel = this.compensating = undefined
    for (const [branch, returned] of this.endedBranches) if (!returned && !ending) this.endedBranches.delete(branch)
    this.deadline = deadline
    this.deaths = this.strikes = 0
    for (const ref of reopen) {
      const step = this.steps.get(stepKey(ref))
      for (let path = ref.branch; path; path = path.slice(0, Math.max(0, path.lastIndexOf("/"))))
        this.endedBranches.delete(path)
      if (step) Object.assign(step, { outcome: undefined, news: undefined, attempt: 1 })
      if (step?.child !== undefined) this.awaiting.set(step.child, step)
    }
  }

  private moveTimer({ step, until, clock }: Payload<"timer_moved">): void {
    if (step) Object.assign(this.steps.get(stepKey(step)) ?? {}, { until, timerSetAt: clock })
    else Object.assign(this, { notBefore: until, delaySetAt: clock })
  }

  private countDeath(): void {
    const queuedForSlot = [...this.tickets.values()].some(({ ticket, step }) => !step && !this.granted.has(ticket))
    if (this.executingAsSuspect) this.strikes++
    else if (!queuedForSlot) this.deaths = Math.min(this.deaths + 1, SUSPECT_DEATHS)
  }

  private queueSignal(signal: QueuedSignal): void {
    const aim = signal.to && this.steps.get(stepKey(signal.to))
    if (signal.to && !aim?.open) return
    if (aim) this.aimedAt.add(aim)
    this.signals.set(signal.name, (this.signals.get(signal.name) ?? new Map()).set(signal.seq, signal))
  }

  /** Drops the signal that a wait took, and those that were meant for that wait alone. */
  private dropSignals(step: SavedStep, taken: number | undefined): void {
    for (const [name, queue] of this.signals) {
      if (taken !== undefined) queue.delete(taken)
      if (this.aimedAt.has(step)) {
        for (const { seq, to } of queue.values()) if (to && stepKey(to) === step.key) queue.delete(seq)
      }
      if (queue.size === 0) this.signals.delete(name)
    }
    this.aimedAt.delete(step)
  }

  private start({ seq, at, payload }: KnownEvent<"step_started">): SavedStep {
    const key = savedKey(payload, payload.kind)
    const step = this.steps.get(key) ?? newStep(key, payload)
    this.steps.set(key, step)
    this.openSteps.add(step)
    step.open = true
    step.withdrawn = false
    step.startSeq = seq
    step.attempt = payload.attempt ?? 1
    step.executing = RUNS_CODE.has(step.kind) && payload.queued !== true
    step.begun ||= step.executing
    step.until = payload.until
    step.timerSetAt = at
    step.child = payload.child
    step.childEnding = payload.childEnding === true
    step.shown = payload.shown
    step.news = step.outcome = undefined
    if (step.kind === "patched") this.patch = step
    if (payload.child !== undefined) this.children.add(payload.child)
    const awaited = payload.child ?? payload.decision
    if (awaited !== undefined) this.awaiting.set(awaited, step)
    if (payload.undoes) this.compensated.add(stepKey(payload.undoes))
    return step
  }

  private settle(event: KnownEvent<"step_finished" | "step_failed" | "step_retrying" | "step_cancelled">) {
    const step = this.patch ?? this.steps.get(stepKey(event.payload))
    this.patch = undefined
    if (!step) return undefined
    step.executing = false
    if (event.kind === "step_cancelled") {
      step.withdrawn = true
      this.close(step)
      return step
    }
    if (step.kind !== "for_each" && step.kind !== "race") this.deaths = this.strikes = 0
    if (event.kind === "step_retrying") {
      return Object.assign(step, {
        attempt: event.payload.attempt + 1,
        until: event.payload.until,
        timerSetAt: event.at,
      })
    }
    this.close(step, event.payload.signalSeq)
    step.outcome = event
    step.news = undefined
    if (step.child !== undefined) this.awaiting.delete(step.child)
    if (event.kind === "step_finished") this.noteResult(step, event.payload)
    else if (step.kind === "race") step.failedArm = event.payload.arm ?? null
    return step
  }

  private noteResult(step: SavedStep, { origin }: Payload<"step_finished">): void {
    if (step.child !== undefined) this.children.delete(step.child)
    if (origin === undefined) return
    if (!this.origins.get(origin)?.push(step.key)) this.origins.set(origin, [step.key])
  }

  private close(step: SavedStep, takenSignal?: number): void {
    step.open = step.executing = false
    this.openSteps.delete(step)
    if (step.kind === "signal") this.dropSignals(step, takenSignal)
    // A decision that was cancelled with its step is asked anew if the step is opened again.
    if (step.news?.kind === "decision_closed" && step.news.payload.status === "cancelled") step.news = undefined
  }
}

/** The kinds of step that run the user's code. */
export const RUNS_CODE: ReadonlySet<StepKind> = new Set(["activity", "stage", "transaction", "compensation"])

const newStep = (key: string, payload: Payload<"step_started">): SavedStep => ({
  key,
  ref: payload,
  kind: payload.kind ?? "activity",
  open: true,
  startSeq: 0,
  withdrawn: false,
  attempt: 1,
  executing: false,
  begun: false,
  until: undefined,
  timerSetAt: 0,
  child: undefined,
  childEnding: false,
  shown: undefined,
  failedArm: undefined,
  decision: undefined,
  news: undefined,
  outcome: undefined,
})

/** Small enough that reading and folding one does not hold up the host. */
const PAGE = 1000

/** Gives `each` a run's events from `from` on, a page at a time, letting the event loop turn in between. */
export function readEvents(
  store: StoreService,
  runId: string,
  from: number,
  each: (events: ReadonlyArray<RunEvent>) => void,
): Effect.Effect<void, StoreError> {
  return Effect.flatMap(store.readStream({ runId, from, limit: PAGE }), (events) => {
    each(events)
    if (events.length < PAGE) return Effect.void
    const nextTurn = Effect.async<void>((resume) => void setImmediate(resume, Effect.void))
    return Effect.flatMap(nextTurn, () => readEvents(store, runId, from + PAGE, each))
  })
}

/** The history of a run's present generation, or of its part before the event `before`. */
export const loadHistory = (
  store: StoreService,
  row: RunRow,
  before = Number.POSITIVE_INFINITY,
): Effect.Effect<History, StoreError> =>
  Effect.suspend(() => {
    const history = new History(row.replayFrom - 1)
    const fold = (events: ReadonlyArray<RunEvent>) => {
      for (const event of events) if (event.seq < before) history.apply(event)
    }
    return Effect.as(readEvents(store, row.id, row.replayFrom, fold), history)
  })
