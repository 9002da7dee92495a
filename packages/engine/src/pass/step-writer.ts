// Writes the starts and outcomes of steps, whatever their kind.
import { extend, type Payload } from "@stillrun/core"
import { type NewEvent, newEvent } from "@stillrun/ledger"
import { type SavedFailure, saveFailure } from "../failures.js"
import { type Entry, joinEntries } from "../writes/entry.js"
import type { HeldRun } from "./held-run.js"
import type { Step } from "./step.js"

export function finishedEvent({ ref, request }: Step, value: unknown): NewEvent {
  const payload = value === undefined ? ref : extend(ref, { value })
  const compensable = "compensate" in request && request.compensate !== undefined
  return newEvent("step_finished", compensable ? extend(payload, { compensable }) : payload)
}

export class StepWriter {
  /** Outcomes on their way into the ledger. */
  saving = 0

  constructor(private readonly run: HeldRun) {}

  /** Whether the step's start is in the ledger or on its way there. */
  isOpen(step: Step): boolean {
    return step.started || this.run.history.steps.get(step.key)?.open === true
  }

  startEntry(step: Step, fields?: object): Entry {
    const { kind } = step.request
    step.markStarted()
    return this.run.startEntry(
      kind === "activity" ? (fields ? { ...step.ref, ...fields } : step.ref) : { ...step.ref, kind, ...fields },
    )
  }

  /** Writes a step's outcome, and with it the start if that has not been written. */
  save(step: Step, outcome: NewEvent, more?: Entry): void {
    const { journal } = this.run
    step.moveTo("saving")
    this.saving++
    if (!this.isOpen(step)) journal.appendLater(this.startEntry(step))
    if (more) journal.appendLater(more)
    journal.append({ events: [outcome], done: this.saved })
  }

  finish(step: Step, value: unknown, more?: Entry): void {
    this.save(step, finishedEvent(step, value), more)
  }

  /** Saves a value that the flow does not wait for. */
  note(step: Step, value: unknown): void {
    this.run.journal.appendLater(joinEntries([this.startEntry(step), { events: [finishedEvent(step, value)] }]))
  }

  fail(
    step: Step,
    error: unknown,
    more?: Entry,
    facts?: Pick<Payload<"step_failed">, "tookEffect" | "compensable">,
  ): void {
    const declared = "error" in step.request ? step.request.error : undefined
    const save = (failure: SavedFailure) =>
      this.save(step, newEvent("step_failed", { ...step.ref, ...failure, ...facts }), more)
    this.run.whenReady(() => saveFailure(error, declared, this.run.env.settings.limits), save)
  }

  private readonly saved = (): void => {
    this.saving--
  }
}
