import type { StepOf } from "../pass/step.js"
import { timerSet } from "../pass/timer-repair.js"
import { type Kind, type PassView, succeed } from "./kind.js"

type TimedStep = StepOf<"sleep" | "signal">

/** Opens a wait that may have a deadline. One that was open before keeps it. */
export function startTimed(pass: PassView, step: TimedStep, fields?: object): void {
  const { run, writer, waits } = pass
  const { deadline } = step.request
  const saved = run.history.steps.get(step.key)
  const now = run.clock.now()
  let until = saved?.until
  // The time in which a race stood failed must not decide it against the arm that `resume` tries again.
  if (saved?.withdrawn && step.branch?.isRematch && until !== undefined && until <= now)
    until = now + Math.max(0, until - saved.timerSetAt)
  if (deadline) until ??= "at" in deadline ? deadline.at : now + deadline.after
  run.journal.append(writer.startEntry(step, { ...(until !== undefined && { until }), ...fields }))
  if (until !== undefined && deadline && "after" in deadline)
    timerSet(pass, step, until, saved?.until === undefined ? deadline.after : Number.POSITIVE_INFINITY)
  waits.wait(step, until)
}

export const endsAtFixedTime = ({ request: { deadline } }: TimedStep): boolean =>
  deadline !== undefined && "at" in deadline

export const sleep: Kind<"sleep"> = {
  onlyWaits: true,
  start: startTimed,
  expire: ({ writer }, step) => writer.finish(step, undefined),
  endsAtFixedTime,
  decode: () => succeed(undefined),
}
