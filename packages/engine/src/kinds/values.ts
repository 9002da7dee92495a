// The steps that only save a value, so that every replay gets the same.
import { randomUUID } from "node:crypto"
import { type Kind, succeed } from "./kind.js"

export const now: Kind<"now"> = {
  start: ({ run, writer }, step) => writer.finish(step, run.clock.now()),
  decode: (_pass, _step, value) => succeed(new Date(value as number)),
}

export const uuid: Kind<"uuid"> = {
  start: ({ writer }, step) => writer.finish(step, randomUUID()),
  decode: (_pass, _step, value) => succeed(value),
}

export const patched: Kind<"patched"> = {
  recognise({ run, writer }, step, wasPassed) {
    if (!wasPassed || run.history.steps.get(step.key)?.outcome) return undefined
    if (!step.branch?.hasLost) writer.note(step, false)
    return succeed(false)
  },
  start: ({ writer }, step) => writer.finish(step, true),
  // Without an answer, a replay would take the call for one that has been added since.
  withdraw: ({ writer }, step) => void writer.note(step, true),
  decode: (_pass, _step, value) => succeed(value),
}
