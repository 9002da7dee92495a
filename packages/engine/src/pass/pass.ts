// One pass over a run: from the claim until the run ends, is evicted, is handed back or is lost.
//
// Everything happens in turns. A turn comes only when the flow's microtasks are done, and does the first of:
//   1. start the flow's body      3. take the ending further, once there is a verdict
//   2. deliver one saved outcome  4. at rest: end due waits, start steps, or park
// So no step starts while a saved outcome could still be delivered, and a replay sees what the first pass saw.
import {
  describeError,
  extend,
  isEnded,
  type Payload,
  type RunEvent,
  type RunStatus,
  statusAfter,
  stepKey,
  type WorkItem,
} from "@stillrun/core"
import type { FlowBody, MaybePromise, Outcome, RegisteredFlow } from "@stillrun/flow"
import { newEvent, type RunRow } from "@stillrun/ledger"
import { setAside, timeoutError, undoneVerdict, verdictFor } from "../failures.js"
import { type History, SUSPECT_DEATHS } from "../history.js"
import type { Verdict } from "../writes/end.js"
import { type Entry, nodeLabel } from "../writes/entry.js"
import { prepareInput } from "../writes/launch.js"
import { Branch, Scope } from "./branch.js"
import { type Continuation, Ending } from "./ending.js"
import type { PassHost, Surroundings } from "./host.js"
import { isInterruption } from "./interruptions.js"
import { Journal, type Pending } from "./journal.js"
import { LeftBehind } from "./left-behind.js"
import { Replay } from "./replay.js"
import { RunClock } from "./run-clock.js"
import { RunLogWriter } from "./run-log.js"
import { RUN_ITSELF, Slots } from "./slots.js"
import type { Step } from "./step.js"
import { Steps } from "./steps.js"
import { Waits } from "./waits.js"
import { Workload } from "./work.js"

export class Pass {
  readonly clock: RunClock
  readonly journal: Journal
  readonly replay: Replay
  readonly slots: Slots
  readonly log: RunLogWriter
  readonly steps = new Steps(this)
  readonly waits = new Waits(this)
  readonly work = new Workload(this)
  /** Counters that run ahead of the history by what is not committed yet. */
  readonly artifacts: Map<string, number>
  decisions: number
  /** Whether the flow's code still counts. */
  flowIsLive = true
  /** The flow has just been started or given an outcome, and its microtasks are running. */
  flowHasTurn = false
  /** The flow is going over what an earlier pass did. */
  replaying: boolean
  /** Children that are being launched. */
  launching = 0
  /** Reasons not to evict the run. */
  pins = 0
  /** Nothing has happened since the pass found that it only waits. */
  atRest = false
  ending: Ending | undefined
  private state: "held" | "leaving" | "gone" = "held"
  private status: RunStatus
  private readonly leftBehind: LeftBehind
  private main: Branch | undefined
  private body: FlowBody | undefined
  private holds = 0
  private handingBack: "when_idle" | "now" | undefined
  private isolated = false
  private catchingUp = true
  private cancelPassedOn = false
  private alarm: { readonly at: number; readonly cancel: () => void } | undefined
  private readonly labelled = new Set<string>()

  constructor(
    readonly env: Surroundings,
    readonly host: PassHost,
    readonly registered: RegisteredFlow,
    public row: RunRow,
    readonly history: History,
    claimedAt: number,
  ) {
    this.clock = new RunClock(this, claimedAt)
    this.journal = new Journal(this)
    this.replay = new Replay(this)
    this.slots = new Slots(this)
    this.leftBehind = new LeftBehind(this)
    this.log = new RunLogWriter(this)
    this.artifacts = new Map(history.artifacts)
    this.decisions = history.decisions
    this.status = history.status
    this.replaying = history.steps.size > 0
  }

  /** Whether the pass will do more without time passing or the user's code returning. */
  get busy(): boolean {
    return this.journal.busy || this.holds > 0 || this.launching > 0
  }

  now(): number {
    return Math.max(this.env.ledger.now(), this.journal.seenUntil)
  }

  poke(): void {
    this.atRest = false
    this.env.ticker.poke(this)
  }

  giveTurnToFlow(): void {
    this.flowHasTurn = true
    this.poke()
  }

  /** Stops the turns until the returned function is called. */
  hold(): () => void {
    this.holds++
    return () => {
      this.holds--
      this.poke()
    }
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
    const release = this.hold()
    const unlessGone = (use: (value: never) => void) => (result: unknown) => {
      release()
      if (this.state !== "gone" && this.handingBack !== "now") use(result as never)
    }
    value.then(unlessGone(next), unlessGone(failed))
  }

  startEntry(payload: Payload<"step_started">): Entry {
    const events = [newEvent("step_started", payload)]
    return this.labelled.has(payload.node) ? { events } : { events, labels: [nodeLabel(payload.node)] }
  }

  /** Writes the event that gives the run this status, unless it has it. */
  enter(status: "running" | "waiting" | "paused_waiting_human" | "queued"): void {
    const from = this.status
    if (status === from) return
    this.status = status
    if (status !== "running") {
      const kind = status === "waiting" ? "run_waiting" : status === "queued" ? "run_queued" : "run_paused"
      return this.journal.append({ events: [newEvent(kind, {})] })
    }
    const event =
      from === "queued" ? newEvent("run_started", { worker: this.row.worker ?? "" }) : newEvent("run_woken", {})
    this.journal.appendLater({ events: [event] })
  }

  /** Takes in the run's next event. */
  learn(event: RunEvent): void {
    // Only the run's holder ends it or gives it up, so a pass that hears of either has been replaced.
    const isHandover = event.kind === "run_interrupted" || isEnded(statusAfter(event.kind))
    if (isHandover && this.state === "held") this.lose()
    const saved = this.history.apply(event)
    if (saved) this.labelled.add(saved.ref.node)
    if (saved?.outcome) this.replay.offer(saved)
    else if (saved?.news) this.waits.hear(saved)
    else if (event.kind === "slot_granted") {
      const holder = this.history.tickets.get((event.payload as Payload<"slot_granted">).ticket)?.step
      const step = holder && this.replay.open.get(stepKey(holder))
      if (step?.phase === "waiting") this.steps.enqueue(step)
    }
    this.poke()
  }

  /** The run's row says that it has news. A run that is being given up must keep the `dueAt` that it leaves with. */
  checkIn(): void {
    if (this.state === "held") this.journal.touch()
  }

  mayStart(step: Step): boolean {
    return this.flowIsLive || this.ending?.owns(step) === true
  }

  fail(error: unknown): void {
    if (!this.ending) this.decide(verdictFor(error, this.replay.blame.stepsBehind(error)))
  }

  /** Whether code that began at `since`, by `performance.now()`, threw only because the app stops or its store is out. */
  isInterruption(error: unknown, since = Number.POSITIVE_INFINITY): boolean {
    return isInterruption(error, this.env.ledger, this.handingBack !== undefined, since)
  }

  setAside(reason: string): void {
    if (this.ending) this.ending.verdict = setAside(reason)
    else this.decide(setAside(reason))
  }

  continueAsNew(input: unknown): void {
    const { flow } = this.env.registry.get(this.row.flow) ?? this.registered
    this.flowIsLive = false
    const prepare = () => prepareInput(flow, input, this.env.settings.limits, true)
    this.whenReady(prepare, (prepared) => this.decide({ kind: "run_continued", flow, prepared }))
  }

  turn(): void {
    this.flowHasTurn = false
    if (this.state !== "held" || this.holds > 0) return
    if (!this.ending && !this.main) return this.begin()
    if (!this.ending && this.replay.deliverNext()) return
    if (this.host.rehearsed) return this.host.rehearsed(this)
    if (!this.ending && this.mustEnd()) return
    this.replaying = false
    if (this.ending && !this.ending.advance()) return
    this.goOn()
  }

  /**
   * Makes a commit that gives the run up. It is stored only if the pass has seen every event, so no wake-up is lost.
   * One that has `dependsOn` may miss signals.
   */
  leave(entry: Pending, then = () => this.host.forget(this)): void {
    const latest = () => (entry.dependsOn ? this.history.lastChange : this.history.lastSeq)
    const seen = latest()
    this.state = "leaving"
    const done = (stored: boolean) => {
      this.state = "held"
      if (stored) {
        this.shutDown()
        then()
      } else if (this.handingBack === "now") this.handBack("now")
    }
    this.journal.append(extend(entry, { valid: () => latest() === seen, done }))
  }

  /** Leaves a waiting run to its row. Returns false if the run cannot be left just now. */
  evict(): boolean {
    if (!this.atRest || this.pins > 0 || this.state !== "held" || this.journal.busy) return false
    const dueAt = this.nextAlarm()
    this.leave({ set: { worker: null, epoch: this.row.epoch + 1, dueAt: Number.isFinite(dueAt) ? dueAt : null } })
    return true
  }

  /** Gives the run to whoever takes it next: at once, or when none of its steps is executing. */
  handBack(when: "when_idle" | "now"): void {
    if (this.handingBack !== "now") this.handingBack = when
    if (when === "when_idle") return this.poke()
    if (this.state !== "held") return
    this.state = "leaving"
    this.stopFlow()
    this.work.abandonAll()
    const events =
      this.status === "running" ? [newEvent("run_interrupted", { reason: "drain", worker: this.row.worker ?? "" })] : []
    this.journal.append({
      events,
      set: { worker: null, epoch: this.row.epoch + 1 },
      wake: true,
      done: () => this.lose(),
    })
  }

  /** The run is no longer this worker's. Nothing more is written. */
  lose(): void {
    if (this.state === "gone") return
    this.shutDown()
    this.host.forget(this)
  }

  /** Closes the flow's gate first, so that nothing from a `catch`, `finally` or finalizer is saved. */
  stopFlow(): void {
    const { body, main } = this
    this.flowIsLive = false
    this.body = undefined
    body?.stop()
    for (const member of main?.members ?? []) if (!(member instanceof Scope)) member.settle(undefined)
    main?.members.clear()
  }

  private shutDown(): void {
    this.state = "gone"
    this.journal.close()
    this.alarm?.cancel()
    this.stopFlow()
    this.work.abandonAll()
  }

  private decide(verdict: Verdict | Continuation): void {
    this.flowIsLive = false
    this.ending ??= new Ending(this, verdict)
    this.poke()
  }

  private begin(): void {
    const { history, row } = this
    const { crashes } = this.env.settings.limits
    if (!this.host.rehearsed) {
      if (history.strikes >= crashes) {
        return this.setAside(
          `Its process died ${crashes} times in a row while this run was executing. Find out what kills it, then resume the run.`,
        )
      }
      if (history.steps.size === 0 && this.mustEnd()) return
      if (this.handingBack) return this.handBack("now")
      if (this.clock.moveDelay()) return
      if (!history.cancel && !history.started && (history.notBefore ?? 0) > this.now()) return this.rest()
      if (!this.mayExecute(history.steps.size === 0)) return
    }
    const { flow, runtime } = this.registered
    this.whenReady(
      () => flow.input.decode(history.input, "Its saved input"),
      (input) => {
        const item = flow.trigger ? (input as WorkItem) : undefined
        const { id: runId, name, version } = row
        this.main = new Branch(this, {
          flow: row.flow,
          version,
          runId,
          executionId: runId,
          name,
          owner: row.owner ?? undefined,
          tags: row.tags,
          item,
        })
        if (history.steps.size === 0) this.enter("running")
        this.giveTurnToFlow()
        this.body = flow.start(this.main, input, runtime, (outcome) => this.returned(outcome))
      },
      (error) => this.setAside(`${describeError(error)} Mend the flow's input schema, then resume the run.`),
    )
  }

  private returned(outcome: Outcome): void {
    if (!this.flowIsLive) return
    if (!outcome.ok) return this.isInterruption(outcome.error) ? this.handBack("now") : this.fail(outcome.error)
    const { output, name } = this.registered.flow
    this.flowIsLive = false
    this.whenReady(
      () => output.encode(outcome.value, `The output of flow "${name}"`, this.env.settings.limits),
      (output) => this.decide({ kind: "run_finished", payload: output === undefined ? {} : { output } }),
    )
  }

  /** Whether something other than the flow ends the run, and has been acted on. */
  private mustEnd(): boolean {
    const { cancel, compensating, deadline, undoneInSource } = this.history
    if (undoneInSource && !cancel && !compensating && (this.replay.open.size > 0 || this.replay.unseen.size === 0)) {
      this.decide(undoneVerdict(undoneInSource))
      return true
    }
    if (!cancel && !compensating && (deadline === undefined || this.now() < deadline)) return false
    // An Effect flow may be between two steps of its replay, and the later one may need compensating.
    if (this.main && this.replay.open.size === 0 && this.replay.unseen.size > 0) return true
    if (cancel && this.body?.cancel) {
      if (this.cancelPassedOn) return false
      this.cancelPassedOn = true
      this.giveTurnToFlow()
      this.body.cancel()
    } else if (cancel) this.decide({ kind: "run_cancelled", payload: cancel })
    else this.fail(timeoutError("The run did not end within the timeout of its launch. It can be resumed."))
    return true
  }

  /** Whether the run has its place in this worker, is alone if it is a suspect, and has its flow's slot if it needs it. */
  private mayExecute(needsSlot: boolean): boolean {
    const { history } = this
    const { slot } = history.limits
    const rate = history.started ? undefined : history.limits.rate
    if (needsSlot && (slot || rate) && !this.slots.acquire(RUN_ITSELF, undefined, slot, rate)) {
      this.enter("queued")
      this.rest()
      return false
    }
    if (!this.host.activate(this)) return false
    if (needsSlot && rate) {
      // Only `run_started`, which follows `queued`, keeps the run from asking for another start.
      this.enter("queued")
      this.enter("running")
      this.journal.append({ done: this.hold() })
      return false
    }
    if (history.deaths < SUSPECT_DEATHS || this.isolated) return true
    if (!this.host.isolate(this)) return false
    this.isolated = true
    this.status = "running"
    this.journal.append({
      events: [newEvent("run_started", { worker: this.row.worker ?? "", suspect: true })],
      done: this.hold(),
    })
    return false
  }

  private goOn(): void {
    const { steps, waits, history } = this
    if (this.isolated && history.deaths < SUSPECT_DEATHS) this.endIsolation()
    if (!this.handingBack) {
      this.slots.tidy()
      steps.watchAll()
      this.clock.moveTimers()
      const anyDue = waits.anyDue()
      if (anyDue || steps.anyToStart) {
        if (!this.mayExecute(!this.ending && !history.cancel)) return
        const flowHearsFirst = anyDue && waits.endDue()
        // Waits that fell due while nobody held the run may decide a race, whose loser should then not start.
        this.catchingUp &&= anyDue || steps.saving > 0
        if (steps.saving > 0 && (flowHearsFirst || this.catchingUp)) return
        if (this.holds === 0) steps.startAll()
      }
    }
    this.setAlarm()
    if (this.work.executing > 0 || steps.saving > 0 || this.launching > 0 || this.holds > 0) return
    if (this.handingBack) return this.handBack("now")
    // With no open step, an Effect flow is busy with something that is not a primitive.
    if (!this.ending && (this.replay.open.size === 0 || !this.flowIsLive)) return
    if (!this.ending && this.leftBehind.withdraw()) return
    const forPerson = !this.ending && waits.isWaitingFor("decision")
    this.enter(forPerson ? "paused_waiting_human" : "waiting")
    if (!history.limits.holdWhileWaiting && (forPerson || waits.isWaitingFor("signal"))) this.slots.releaseForWait()
    this.rest()
  }

  private rest(): void {
    if (this.isolated) this.endIsolation()
    this.setAlarm()
    this.atRest = true
    this.host.park(this)
  }

  private endIsolation(): void {
    this.isolated = false
    this.host.clear(this)
  }

  /** When the run next has something to do if nobody writes to it. A run that queues for its slot only times out. */
  private nextAlarm(): number {
    const { notBefore = 0, deadline = Number.POSITIVE_INFINITY } = this.history
    const own = this.slots.isQueued && !this.ending ? Number.POSITIVE_INFINITY : this.waits.nextDeadline
    const start = !this.main && notBefore > this.journal.seenUntil && !this.slots.isQueued ? notBefore : own
    return this.ending ? own : Math.min(start, deadline)
  }

  private setAlarm(): void {
    const at = this.nextAlarm()
    if (at === (this.alarm?.at ?? Number.POSITIVE_INFINITY)) return
    this.alarm?.cancel()
    const ring = () => {
      this.alarm = undefined
      this.poke()
    }
    // A wait that is due already is being confirmed with the store, which ends in a turn.
    const ahead = at > this.journal.seenUntil && !this.waits.confirming
    this.alarm = Number.isFinite(at) && ahead ? { at, cancel: this.env.timers.at(at, ring) } : undefined
  }
}
