// A run in the hands of this worker: what the ledger has of it, and the ways to write to it. The rest of a pass stands on this.
import { isEnded, type Payload, type RunEvent, type RunStatus, statusAfter, type WorkItem } from "@stillrun/core"
import type { MaybePromise, RunWithContext } from "@stillrun/flow"
import { newEvent, type RunRow } from "@stillrun/ledger"
import type { EngineEnv } from "../env.js"
import { setAside, verdictFor } from "../failures.js"
import type { History } from "../history/history.js"
import type { SavedStep } from "../history/saved-steps.js"
import type { Verdict } from "../writes/end.js"
import { type Entry, nodeLabel } from "../writes/entry.js"
import { Blame } from "./blame.js"
import { isInterruption } from "./interruptions.js"
import { Journal, type JournalOwner } from "./journal.js"
import { RunClock } from "./run-clock.js"
import { RunLogWriter } from "./run-log.js"
import { Slots } from "./slots.js"
import { type Continuation, PassState } from "./state.js"
import { Turns } from "./turns.js"

/** The pass, as its run sees it. */
export interface RunHolder {
  readonly isRehearsal: boolean
  turn(): void
  /** An event has been folded into the history. */
  heard(event: RunEvent, step: SavedStep | undefined): void
  lose(): void
  isLeased(retry: () => void): boolean
}

const ENTERED_BY = { waiting: "run_waiting", queued: "run_queued", paused_waiting_human: "run_paused" } as const

export class HeldRun implements JournalOwner {
  readonly state = new PassState()
  readonly blame = new Blame()
  readonly journal = new Journal(this)
  readonly turns: Turns
  readonly clock: RunClock
  readonly slots: Slots
  readonly log: RunLogWriter
  /** These run ahead of the history by what is not committed yet. */
  status: RunStatus
  decisions: number
  readonly artifacts: Map<string, number>
  private info: RunWithContext | undefined
  private readonly labelled = new Set<string>()

  constructor(
    readonly env: EngineEnv,
    public row: RunRow,
    readonly history: History,
    claimedAt: number,
    private readonly holder: RunHolder,
  ) {
    this.turns = new Turns(
      env.ticker,
      () => holder.turn(),
      (reason) => this.setAside(reason),
    )
    this.clock = new RunClock(env.ledger.now, claimedAt, row.updatedAt)
    this.slots = new Slots(this)
    this.log = new RunLogWriter(this.journal, env.settings.limits.logBytes, row.logBytes)
    this.status = history.status
    this.decisions = history.decisions
    this.artifacts = new Map(history.artifacts)
  }

  get isRehearsal(): boolean {
    return this.holder.isRehearsal
  }

  /** The run as its flow, its steps and the middleware see it. `item` is its input, if its flow has a trigger. */
  describe(item?: WorkItem): RunWithContext {
    const { id: runId, flow, name, version, owner, tags } = this.row
    if (this.info) return this.info
    const context = this.history.context ? structuredClone(this.history.context) : {}
    this.info = { flow, version, runId, executionId: runId, name, owner: owner ?? undefined, tags, item, context }
    return this.info
  }

  /** The `value` of a step's outcome, which may have been left in the store. */
  savedValue({ outcome, unloaded }: SavedStep): MaybePromise<unknown> {
    if (!unloaded || !outcome) return outcome?.payload.value
    const { ledger, fork } = this.env
    const read = ledger.store.readStream({ runId: this.row.id, from: outcome.seq, limit: 1 })
    return new Promise((resolve) =>
      fork(ledger.persist(read)).addObserver((exit) => {
        const [event] = exit._tag === "Success" ? exit.value : []
        if (!event) this.lose()
        resolve(event?.payload.value)
      }),
    )
  }

  /** The run has been replayed, so it is not what killed its last worker. */
  survivedWake(): void {
    if (!this.row.details.lostWaiting) return
    const { lostWaiting: _lost, ...details } = this.row.details
    this.row = { ...this.row, details }
    this.journal.appendLater({ set: { details } })
  }

  /** Takes in the run's next event. */
  learn(event: RunEvent): void {
    // Only the run's holder ends it or gives it up, so a pass that hears of either has been replaced.
    const isHandover = event.kind === "run_interrupted" || isEnded(statusAfter(event.kind))
    if (isHandover && this.state.hold === "held") this.lose()
    const saved = this.history.apply(event)
    if (saved) this.labelled.add(saved.ref.node)
    this.holder.heard(event, saved)
    this.turns.poke()
  }

  /** The run is no longer this worker's. Nothing more is written. */
  lose(): void {
    this.holder.lose()
  }

  /** Whether no other worker can have taken the run. If one may have, `retry` is called once it is known that none did. */
  isLeased(retry: () => void): boolean {
    return this.holder.isLeased(retry)
  }

  /** Whether code that began at `since`, by `performance.now()`, threw only because the app stops or its store is out. */
  isInterruption(error: unknown, since = Number.POSITIVE_INFINITY): boolean {
    return isInterruption(error, this.env.ledger, this.state.handBack !== undefined, since)
  }

  /** Goes on with a value that a schema gives at once or later. No turn comes in between. */
  whenReady<A>(
    make: () => MaybePromise<A>,
    next: (value: A) => void,
    failed = (error: unknown) => this.fail(error),
  ): void {
    let value: MaybePromise<A>
    try {
      value = make()
    } catch (error) {
      return failed(error)
    }
    if (!(value instanceof Promise)) return next(value)
    const release = this.turns.hold()
    const unlessGone = (use: (value: never) => void) => (result: unknown) => {
      release()
      if (this.state.hold !== "gone" && this.state.handBack !== "now") use(result as never)
    }
    value.then(unlessGone(next), unlessGone(failed))
  }

  decide(verdict: Verdict | Continuation): void {
    this.state.decide(verdict)
    this.turns.poke()
  }

  fail(error: unknown): void {
    if (!this.state.verdict) this.decide(verdictFor(error, this.blame.stepsBehind(error)))
  }

  setAside(reason: string): void {
    if (this.state.verdict) this.state.overrule(setAside(reason))
    else this.decide(setAside(reason))
  }

  startEntry(payload: Payload<"step_started">): Entry {
    const events = [newEvent("step_started", payload)]
    return this.labelled.has(payload.node) ? { events } : { events, labels: [nodeLabel(payload.node)] }
  }

  /** Writes the event that gives the run this status, unless it has it. */
  enter(status: "running" | keyof typeof ENTERED_BY): void {
    const from = this.status
    if (status === from) return
    this.status = status
    if (status !== "running") return this.journal.append({ events: [newEvent(ENTERED_BY[status], {})] })
    const event =
      from === "queued" ? newEvent("run_started", { worker: this.row.worker ?? "" }) : newEvent("run_woken", {})
    this.journal.appendLater({ events: [event] })
  }

  /** Nothing starts before the ledger shows that a death from here on is this run's doing. */
  enterAsSuspect(): void {
    this.status = "running"
    const events = [newEvent("run_started", { worker: this.row.worker ?? "", suspect: true })]
    this.journal.append({ events, done: this.turns.hold() })
  }

  annotate(fields: Payload<"run_annotated">): void {
    const { details } = this.row
    if (Object.entries(fields).every(([key, value]) => details[key as keyof typeof fields] === value)) return
    this.row = { ...this.row, details: { ...details, ...fields } }
    this.journal.appendLater({ events: [newEvent("run_annotated", fields)], set: { details: this.row.details } })
  }

  countDecision(): void {
    this.decisions++
  }

  /** Takes the next version of a node's artifacts. */
  countArtifact(node: string): number {
    const version = (this.artifacts.get(node) ?? 0) + 1
    this.artifacts.set(node, version)
    return version
  }
}
