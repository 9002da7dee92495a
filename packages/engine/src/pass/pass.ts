// One pass over a run: from the claim until the run ends, is evicted, is handed back or is lost. `state.ts` has its states.
//
// Everything happens in turns. A turn comes only when the flow's microtasks are done, and does the first of:
//   1. start the flow's body      3. take the ending further, once there is a verdict
//   2. deliver one saved outcome  4. at rest: end due waits, start steps, or park
// So no step starts while a saved outcome could still be delivered, and a replay sees what the first pass saw.

import { extend, isEvent, type RunEvent, stepKey } from "@stillrun/core"
import type { RegisteredFlow } from "@stillrun/flow"
import { newEvent, type RunRow } from "@stillrun/ledger"
import type { EngineEnv } from "../env.js"
import { timeoutError, undoneVerdict } from "../failures.js"
import { type History, SUSPECT_DEATHS } from "../history/history.js"
import type { SavedStep } from "../history/saved-steps.js"
import type { PassView } from "../kinds/kind.js"
import { released } from "../writes/release.js"
import { limitsInOrder } from "../writes/tickets.js"
import { Attempts } from "./attempts.js"
import { stepsOutOfReach } from "./compensations.js"
import { Ending } from "./ending.js"
import { FlowRunner } from "./flow-runner.js"
import { HeldRun, type RunHolder } from "./held-run.js"
import type { Pending } from "./journal.js"
import { LeftBehind } from "./left-behind.js"

import { PauseGate } from "./pause-gate.js"

import { Replay } from "./replay.js"
import { RUN_ITSELF } from "./slots.js"
import type { HandBack } from "./state.js"
import { StepWriter } from "./step-writer.js"
import { Steps } from "./steps.js"
import { moveDelay } from "./timer-repair.js"
import { Waits } from "./waits.js"

/** What a pass needs of the worker that holds its run. */
export interface PassHost {
  /** Asks for a place among the runs that are executing. If there is none, the pass is poked when there is. */
  activate(pass: Pass): boolean
  /** Asks to be the one suspect that is executing, in the same way. */
  isolate(pass: Pass): boolean
  /** The pass is no longer executing as a suspect. */
  clear(pass: Pass): void
  /**
   * Whether no other worker can have taken this one's runs, as after a freeze or a long outage. If one may have,
   * `retry` is called once a heartbeat has shown that none did.
   */
  isLeased(retry: () => void): boolean
  /** The pass only waits. */
  park(pass: Pass): void
  /** The run is no longer held. */
  forget(pass: Pass): void
  /** The run has continued as new, and needs a new pass with this row. */
  restart(pass: Pass, row: RunRow): void
  /** In a dry replay, this is called where the pass would first start a step or end the run. */
  readonly rehearsed?: ((pass: Pass) => void) | undefined
}

export class Pass implements PassView, RunHolder {
  readonly run: HeldRun
  readonly writer: StepWriter
  readonly waits: Waits
  readonly attempts: Attempts
  readonly steps = new Steps(this)
  readonly replay: Replay
  private readonly flow: FlowRunner
  private readonly leftBehind: LeftBehind
  private readonly pauseGate: PauseGate
  private ending: Ending | undefined
  /** It is the one suspect that is executing. */
  private isolated = false
  /** Waits that fell due while nobody held the run may decide a race, whose loser should then not start. */
  private catchingUp = true
  private alarm: { readonly at: number; readonly cancel: () => void } | undefined

  constructor(
    env: EngineEnv,
    private readonly host: PassHost,
    readonly registered: RegisteredFlow,
    row: RunRow,
    history: History,
    claimedAt: number,
  ) {
    this.run = new HeldRun(env, row, history, claimedAt, this)
    this.writer = new StepWriter(this.run)
    this.waits = new Waits(this.run, registered.flow)
    this.attempts = new Attempts(this.run)
    this.replay = new Replay(this, this.steps)
    this.pauseGate = new PauseGate(this.run)
    this.leftBehind = new LeftBehind(this)
    this.flow = new FlowRunner(this.run, this.replay, this.attempts, registered, () => this.handBack("now"))
  }

  /** Whether the pass will do more without time passing or the user's code returning. */
  get busy(): boolean {
    const { journal, turns } = this.run
    return journal.busy || turns.areHeld || turns.anyErrand
  }

  /** How many pieces of the user's code are at work. */
  get working(): number {
    return this.attempts.executing + Number(this.flow.unsaved.any)
  }

  get isRehearsal(): boolean {
    return this.host.rehearsed !== undefined
  }

  isLeased(retry: () => void): boolean {
    return this.host.isLeased(retry)
  }

  heard(event: RunEvent, saved: SavedStep | undefined): void {
    const holder = isEvent(event, "slot_granted") ? this.run.history.tickets.get(event.payload.ticket)?.step : undefined
    if (isEvent(event, "slot_requested")) this.run.slots.heard(event.payload)
    const key = holder ? stepKey(holder) : saved?.key
    const step = key === undefined ? undefined : this.replay.open.get(key)
    if (isEvent(event, "signal_received")) this.waits.consider(event.payload.name)
    else if (isEvent(event, "message_announced")) this.waits.mailbox?.announced(event.payload)
    else if (step && saved?.outcome) this.replay.offer(step, saved)
    else if (step && saved) this.waits.hear(step)
    else if (step?.phase === "waiting") this.steps.enqueue(step)
  }

  /** The run's row says that it has news. A run that is being given up must keep the `dueAt` that it leaves with. */
  checkIn(): void {
    if (this.run.state.hold === "held") this.run.journal.touch()
  }

  turn(): void {
    const { state } = this.run
    if (state.hold !== "held" || this.waits.mailbox?.look()) return
    if (state.flow.is === "unstarted") return this.begin()
    if (!state.verdict && this.flow.unsaved.any) return void (this.flow.unsaved.deliverNext() || this.whileUnsaved())
    if (!state.verdict && this.replay.deliverNext()) return
    if (this.host.rehearsed) return this.host.rehearsed(this)
    if (!state.verdict && this.mustEnd()) return
    this.replay.caughtUp()
    this.run.survivedWake()
    if (!state.verdict || this.advanceEnding()) this.goOn()
  }

  /** Leaves a waiting run to its row. Returns false if the run cannot be left just now. */
  evict(): boolean {
    const { turns, state, journal, row } = this.run
    if (!turns.allowEviction || state.hold !== "held" || journal.busy) return false
    const dueAt = this.nextAlarm()
    this.leave({ set: { worker: null, epoch: row.epoch + 1, dueAt: Number.isFinite(dueAt) ? dueAt : null } })
    return true
  }

  handBack(when: HandBack): void {
    const { state, turns, journal, row, status } = this.run
    state.askToHandBack(when)
    if (when === "when_idle") return turns.poke()
    if (state.hold !== "held") return
    state.leave()
    this.flow.stop("shutdown")
    this.attempts.abandonAll()
    const events =
      status === "running" ? [newEvent("run_interrupted", { reason: "drain", worker: row.worker ?? "" })] : []
    journal.append({ events, set: released(row, events), wake: true, done: () => this.lose() })
  }

  lose(): void {
    if (this.run.state.hold === "gone") return
    this.shutDown()
    this.host.forget(this)
  }

  /**
   * Makes a commit that gives the run up. It is stored only if the pass has seen every event, so no wake-up is lost.
   * One that has `dependsOn` may miss signals.
   */
  private leave(entry: Pending, next?: RunRow): void {
    const { state, history, journal } = this.run
    const latest = () => (entry.dependsOn ? history.lastChange : history.lastSeq)
    const seen = latest()
    const done = (stored: boolean) => {
      state.stay()
      // Only an eviction leaves with the flow still going.
      if (stored) this.flow.stop("evicted")
      if (stored && next) {
        this.shutDown()
        this.host.restart(this, next)
      } else if (stored) this.lose()
      else if (state.handBack === "now") this.handBack("now")
    }
    state.leave()
    journal.append(extend(entry, { valid: () => latest() === seen, isLast: true, done }))
  }

  private shutDown(): void {
    this.run.state.letGo()
    this.run.journal.close()
    this.alarm?.cancel()
    this.flow.stop("shutdown")
    this.attempts.abandonAll()
  }

  private begin(): void {
    const { run } = this
    const { history } = run
    const { crashes } = run.env.settings.limits
    if (!this.isRehearsal) {
      if (history.strikes >= crashes) {
        return run.setAside(
          `Its process died ${crashes} times in a row while this run was executing. Find out what kills it, then resume the run.`,
        )
      }
      if (history.steps.size === 0 && this.mustEnd()) return
      if (run.state.handBack) return this.handBack("now")
      if (moveDelay(run)) return
      if (!history.cancel && !history.started && (history.notBefore ?? 0) > run.clock.now()) return this.rest()
      if (history.steps.size === 0 && this.pauseGate.isShut()) return this.waitOutPause()
      if (history.gathering) return this.closeInputs(history.gathering.latest)
      if (!this.mayExecute(history.steps.size === 0)) return
    }
    this.flow.start()
  }

  /** A debounced run goes on taking inputs until its key's earlier run has ended. */
  private closeInputs(latest = Number.POSITIVE_INFINITY): void {
    const { history, slots, journal, turns } = this.run
    if (!slots.acquire(RUN_ITSELF, undefined, [history.limits.lock])) return this.rest()
    const { notBefore = 0 } = history
    // Once no input can put the start off, a flood of them must not keep this from being stored.
    const valid = notBefore < latest ? () => history.notBefore === notBefore : undefined
    journal.append({ events: [newEvent("inputs_closed", {})], valid, done: turns.hold() })
  }

  /** Unsaved work yields to a drain, and to an end unless a compensation lies beyond it. */
  private whileUnsaved(): void {
    const { history, state } = this.run
    if (this.isRehearsal) return
    if (this.mustEnd(() => stepsOutOfReach(history, this.replay.compensable).length > 0)) return
    this.setAlarm()
    if (state.handBack && this.attempts.executing === 0 && this.writer.saving === 0) this.handBack("now")
  }

  /** Whether something other than the flow ends the run, and has been acted on. */
  private mustEnd(mayGetFurther = () => this.replay.isBetweenSteps): boolean {
    const { run } = this
    const { cancel, compensating, deadline, undoneInSource } = run.history
    const timedOut = deadline !== undefined && run.clock.now() >= deadline
    if (!cancel && !compensating && !timedOut && !undoneInSource) return false
    // The step that the replay has yet to come to may need compensating.
    if (mayGetFurther()) return true
    if (cancel) return this.flow.cancel(cancel)
    if (undoneInSource && !compensating) run.decide(undoneVerdict(undoneInSource))
    else run.fail(timeoutError("The run did not end within the timeout of its launch. It can be resumed."))
    return true
  }

  /** Returns true while a compensation needs the pass to go on. */
  private advanceEnding(): boolean {
    if (!this.ending) this.flow.stop(this.run.state.verdict?.kind === "run_cancelled" ? "cancelled" : "ended")
    this.ending ??= new Ending(this)
    const progress = this.ending.advance()
    if (typeof progress === "object") this.leave(progress.entry, progress.next)
    return progress === "undoing"
  }

  /** Whether the run has its place in this worker, is alone if it is a suspect, and has its flow's slot if it needs it. */
  private mayExecute(needsSlot: boolean): boolean {
    const { run } = this
    const { history } = run
    const { limits, started } = history
    const rate = started ? undefined : limits.rate
    const isLimited = needsSlot && (limits.lock ?? limits.slot ?? rate ?? limits.fair) !== undefined
    if (isLimited && !run.slots.acquire(RUN_ITSELF, undefined, limitsInOrder(limits, started ? undefined : run.row))) {
      run.enter("queued")
      this.rest()
      return false
    }
    if (!this.host.activate(this)) return false
    if (needsSlot && rate) {
      // Only `run_started`, which follows `queued`, keeps the run from asking for another start.
      run.enter("queued")
      run.enter("running")
      run.journal.append({ done: run.turns.hold() })
      return false
    }
    if (history.deaths < SUSPECT_DEATHS || this.isolated) return true
    this.isolated = this.host.isolate(this)
    if (this.isolated) run.enterAsSuspect()
    return false
  }

  private goOn(): void {
    const { run, steps, writer, replay, ending } = this
    const { history, state, turns } = run
    if (this.isolated && history.deaths < SUSPECT_DEATHS) this.endIsolation()
    if (!state.handBack) {
      // With no open step, an Effect flow has not come to the end of its replay.
      run.slots.tidy(ending ? "ending" : replay.open.size === 0 ? "replaying" : "running", this.needsTickets)
      steps.watchAll()
      const anyDue = this.waits.anyDue()
      if (anyDue || steps.anyToStart) {
        if (steps.anyToStart && this.isQuiet && this.pauseGate.isShut()) return this.waitOutPause()
        if (!this.mayExecute(!ending && !history.cancel)) return
        const flowHearsFirst = anyDue && steps.endDue()
        this.catchingUp &&= anyDue || writer.saving > 0
        if (writer.saving > 0 && (flowHearsFirst || this.catchingUp)) return
        const isShut = steps.anyToStart && this.pauseGate.isShut()
        if (isShut && this.isQuiet) return this.waitOutPause()
        if (!isShut) steps.startAll()
      }
    }
    this.setAlarm()
    if (!this.isQuiet || turns.areHeld) return
    if (state.handBack) return this.handBack("now")
    // With no open step, an Effect flow is busy with something that is not a primitive.
    if (!ending && (replay.open.size === 0 || !state.flowIsLive)) return
    if (!ending && this.flow.awaits !== "anything" && this.leftBehind.withdraw()) return
    const forPerson = !ending && steps.isWaitingFor("person")
    run.enter(forPerson ? "paused_waiting_human" : "waiting")
    if (!history.limits.holdWhileWaiting && (forPerson || steps.isWaitingFor("signal"))) run.slots.releaseForWait()
    this.rest()
  }

  /** No step is executing, being saved or being set going. */
  private get isQuiet(): boolean {
    return this.attempts.executing === 0 && this.writer.saving === 0 && !this.run.turns.anyErrand
  }

  private waitOutPause(): void {
    if (this.pauseGate.join()) this.rest()
  }

  private readonly needsTickets = (key: string): boolean =>
    this.attempts.has(key) || (!this.ending && this.replay.open.has(key))

  private rest(): void {
    if (this.isolated) this.endIsolation()
    this.setAlarm()
    this.run.turns.rest()
    this.host.park(this)
    if (this.run.slots.waitsLong) this.evict()
  }

  private endIsolation(): void {
    this.isolated = false
    this.host.clear(this)
  }

  /** When the run next has something to do if nobody writes to it. A run that queues for its slot only times out. */
  private nextAlarm(): number {
    const { history, slots, state, clock } = this.run
    const { notBefore = 0, deadline = Number.POSITIVE_INFINITY } = history
    if (state.verdict) return this.waits.nextDeadline
    if (slots.isQueued) return deadline
    const isDelayed = state.flow.is === "unstarted" && notBefore > clock.seenUntil
    return Math.min(isDelayed ? notBefore : this.waits.nextDeadline, deadline)
  }

  private setAlarm(): void {
    const { env, clock, turns } = this.run
    const at = this.nextAlarm()
    if (at === (this.alarm?.at ?? Number.POSITIVE_INFINITY)) return
    this.alarm?.cancel()
    const ring = () => {
      this.alarm = undefined
      turns.poke()
    }
    // A wait that is due already is being confirmed with the store, which ends in a turn.
    const ahead = at > clock.seenUntil && !this.waits.confirming
    this.alarm = Number.isFinite(at) && ahead ? { at, cancel: env.timers.at(at, ring) } : undefined
  }
}
