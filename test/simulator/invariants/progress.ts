// Runs fail only for a reason in the story, and go on when they are told to.
import { THROWN } from "../code/primitives.js"
import { PLANNED } from "../code/work.js"
import { ENDS, type Event } from "../record.js"
import { errorNameOf, type Invariants, nodeOf, ofEachRun, wordsOf } from "./invariant.js"

const PLANNED_ERRORS = ["TimeoutError", "OutcomeUnknown", "NotApproved"]
/** A few may cross the run's last commit. */
const SIGNALS_AFTER_RETURN = 40

const endOf = (life: ReadonlyArray<Event>) => life.find(({ kind }) => ENDS.has(kind))

const isStepsFailure = (end: Event | undefined): end is Event =>
  end?.kind === "run_failed" && errorNameOf(end) !== "TimeoutError" && wordsOf(end) !== THROWN

export const PROGRESS: Invariants = {
  "stopping is not failing, and neither is a store fault": ofEachRun((run, broken, { world }) => {
    for (const event of run.events) {
      const node = nodeOf(world, event)
      if ((event.kind !== "step_failed" && event.kind !== "step_retrying") || node?.op !== "activity") continue
      // A step that runs again repeats its launch, and that run may have been pruned meanwhile.
      if (node.launches && errorNameOf(event) === "RunPruned") continue
      if (!JSON.stringify(event.payload).includes(PLANNED) && !PLANNED_ERRORS.includes(errorNameOf(event) ?? ""))
        broken(`${event.step} failed with ${errorNameOf(event)}: ${wordsOf(event)}`)
    }
  }),

  "sound code is no misuse": ofEachRun((run, broken) => {
    for (const end of run.all("run_failed"))
      if (/^(FlowMisuse|InvalidInput|TypeError)$/.test(errorNameOf(end) ?? "") && !/ancestors hold/.test(wordsOf(end)))
        broken(wordsOf(end))
  }),

  "a run is set aside only as the manual says": ofEachRun((run, broken, { world }) => {
    for (const end of run.all("run_needs_human")) {
      if (!end.payload.setAside) continue
      const words = wordsOf(end)
      const edits = world.releases.editsOf(run.flow)
      const hasReason = /was saved as|no longer decodes/.test(words)
        ? edits.some(({ setsAside }) => setsAside)
        : /process died/.test(words)
          ? world.poisoned.has(run.id)
          : !/engine failed|store refused/.test(words) &&
            (edits.length > 0 || run.events[0]?.payload.forkedFrom !== undefined)
      if (!hasReason) broken(words)
    }
  }),

  "resume tries again what ended the run": ofEachRun((run, broken, { world }) => {
    if (world.releases.editsOf(run.flow).length > 0) return
    const lives = run.lives()
    for (const [index, life] of lives.entries()) {
      const end = endOf(life)
      if (!isStepsFailure(endOf(lives[index - 1] ?? [])) || !isStepsFailure(end)) continue
      if (!life.some(({ kind, payload }) => kind === "step_started" && !/race|for_each/.test(`${payload.kind}`)))
        broken(`It failed again, and tried nothing: ${wordsOf(end)}`)
    }
  }),

  "a resumed race is not won by a timer that ran out while the run had ended": ofEachRun((run, broken, { world }) => {
    if (world.releases.editsOf(run.flow).length > 0) return
    for (const life of run.lives().slice(1)) {
      const resumed = life[0] as Event
      for (const { kind, step, payload, round, seq } of life) {
        const failed = run.events.find((event) => event.kind === "step_failed" && event.step === step)
        if (kind !== "step_finished" || nodeOf(world, failed ?? resumed)?.op !== "race" || !failed) continue
        const { key } = payload.value as { key: string }
        const timer = run.events.findLast((event) => event.step === `${step}/${key}/${key}` && event.payload.until)
        const tried = run.calls.some((call) => call.tick > resumed.tick && call.step.startsWith(`${step}/`))
        const until = timer?.payload.until as number
        if (world.releases.nodes.get(key)?.op === "sleep" && until > failed.at && until < resumed.at && !tried)
          broken(`${step} went to ${key} at ${seq}, in round ${round}, and its failed work was not tried.`)
      }
    }
  }),

  "signals do not keep a run from ending": ofEachRun((run, broken, { record }) => {
    const signals = run.all("signal_received")
    if (signals.length < SIGNALS_AFTER_RETURN) return
    for (const { returned, process } of run.passes) {
      if (!returned) continue
      const left = run.released.find((tick) => tick > returned.tick) ?? Number.POSITIVE_INFINITY
      const late = signals.filter(({ tick }) => tick > returned.tick && tick < left)
      const until = late.at(-1)?.time ?? 0
      const isHeldUp =
        !process.alive ||
        record.troubled(["freeze", "outage"], returned.time - 2000, until, process) ||
        record.troubled(["lostReply"], returned.time, until, process) ||
        run.calls.some(({ over }) => !over || over.tick > returned.tick)
      if (late.length >= SIGNALS_AFTER_RETURN && !isHeldUp)
        broken(`It took ${late.length} after its flow had returned.`)
    }
  }),
}
