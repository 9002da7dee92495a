// Starts each timer again that a fast clock had set, once that clock has been put right.
import type { StepRef } from "@stillrun/core"
import { newEvent } from "@stillrun/ledger"
import type { HeldRun } from "./held-run.js"
import { CLOCK_SLACK } from "./run-clock.js"
import type { Step } from "./step.js"
import type { Waits } from "./waits.js"

interface Timed {
  readonly run: HeldRun
  readonly waits: Waits
}

function saveTimer({ clock, journal }: HeldRun, step: StepRef | undefined, until: number): void {
  const setAt = clock.ahead ? clock.read() : clock.seenUntil
  journal.append({ events: [newEvent("timer_moved", { ...(step && { step }), until, clock: setAt })] })
}

function move({ run, waits }: Timed, step: Step, until: number): void {
  saveTimer(run, step.ref, until)
  waits.wait(step, until)
}

/** Follows the write that sets a step's timer `after` milliseconds from now. */
export function timerSet(pass: Timed, step: Step, until: number, after: number): void {
  const { clock, journal } = pass.run
  if (clock.ahead) saveTimer(pass.run, step.ref, until)
  // This process's own clock may have been fast, which the commit shows.
  const check = () => {
    if (step.phase === "waiting" && until > clock.seenUntil + after + CLOCK_SLACK)
      move(pass, step, clock.seenUntil + after)
  }
  journal.append({ done: check })
}

/** Gives each sleep, backoff and timeout that was set in the future its whole length again, from now. */
export function moveTimers(pass: Timed, endsAtFixedTime: (step: Step) => boolean): void {
  const { history, journal, clock } = pass.run
  if (!clock.timersInDoubt || !journal.empty) return
  clock.timersChecked()
  const now = clock.read()
  for (const step of pass.waits.withDeadlines()) {
    if (endsAtFixedTime(step)) continue
    const saved = history.steps.get(step.key)
    if (saved?.until === undefined) pass.waits.wait(step, now)
    else if (saved.timerSetAt > now + CLOCK_SLACK) move(pass, step, now + Math.max(0, saved.until - saved.timerSetAt))
  }
}

/** The same for the `delay` of the launch. Gives whether the pass must wait for that commit. */
export function moveDelay(run: HeldRun): boolean {
  const { notBefore, delaySetAt, started } = run.history
  if (!run.clock.ahead || started || notBefore === undefined) return false
  const now = run.clock.read()
  if (delaySetAt <= now + CLOCK_SLACK) return false
  saveTimer(run, undefined, now + Math.max(0, notBefore - delaySetAt))
  run.journal.append({ done: run.turns.hold() })
  return true
}
