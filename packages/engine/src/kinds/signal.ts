import { FlowMisuse, type QueuedSignal, stepName, toPlainError } from "@stillrun/core"
import { andThen, type Codec, richCodec } from "@stillrun/flow"
import { newEvent } from "@stillrun/ledger"
import { type Kind, succeed } from "./kind.js"
import { endsAtFixedTime, startTimed } from "./sleep.js"

export const signal: Kind<"signal"> = {
  onlyWaits: true,
  waitsFor: "signal",

  open({ run, waits }, step) {
    const names = [...step.request.signals.keys()]
    for (const name of names) {
      const other = waits.listen(step, name)
      if (!other) continue
      const message = `"${stepName(other.ref)}" and "${stepName(step.ref)}" both wait for the signal "${name}". Promise.race leaves its losers waiting: use ctx.race, or the wait's timeout option.`
      run.fail(new FlowMisuse({ message }))
    }
    return () => {
      for (const name of names) waits.stopListening(step, name)
    }
  },

  start: (pass, step) => startTimed(pass, step, { signals: [...step.request.signals.keys()] }),

  hear({ run, writer }, step, { name, seq: signalSeq, value }: QueuedSignal) {
    const codec = step.request.signals.get(name) as Codec
    const received = value === undefined ? { signal: name } : { signal: name, payload: value }
    step.moveTo("saving")
    run.whenReady(
      () => codec.decode(value, `The payload of signal "${name}"`),
      () => writer.save(step, newEvent("step_finished", { ...step.ref, value: received, signalSeq })),
      (error) => writer.save(step, newEvent("step_failed", { ...step.ref, error: toPlainError(error), signalSeq })),
    )
  },

  expire: ({ writer }, step) => writer.finish(step, { signal: "timeout" }),
  endsAtFixedTime,

  decode(_pass, { request }, value, what) {
    const { signal, payload } = value as { signal: string; payload?: unknown }
    if (signal === "timeout") return succeed({ signal })
    const decoded = (request.signals.get(signal) ?? richCodec).decode(payload, what)
    return andThen(decoded, (payload) => succeed({ signal, payload }))
  },
}
