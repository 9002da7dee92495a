import { describeError, FlowMisuse, type JsonObject, type QueuedSignal, stepName, toPlainError } from "@stillrun/core"
import { andThen, type Codec, jsonSchemaIfAny, richCodec } from "@stillrun/flow"
import { newEvent } from "@stillrun/ledger"
import type { Message } from "../pass/channel-reader.js"
import { addressesOf, addressName } from "../pass/mailbox.js"
import type { StepOf } from "../pass/step.js"
import { received, replyEntry } from "../pass/voice.js"
import { type Entry, joinEntries } from "../writes/entry.js"
import { type Kind, type PassView, succeed } from "./kind.js"
import { endsAtFixedTime, startTimed } from "./sleep.js"

type Wait = StepOf<"signal">

const codecOf = ({ request }: Wait, name: string): Codec =>
  request.signals.get(name) ?? request.topics?.find(({ topic }) => topic.name === name)?.topic.codec ?? richCodec

/** Every wait stores it. */
const SHAPE_BYTES = 2048
const knownShapes = new WeakMap<object, ReadonlyArray<JsonObject>>()

/** The JSON Schema of a signal's payload, if it has a short one. */
function shapeOf({ schema }: Codec): ReadonlyArray<JsonObject> {
  if (!schema) return []
  if (!knownShapes.has(schema)) {
    const { $schema: _, ...shape } = jsonSchemaIfAny(schema) ?? {}
    const { length } = JSON.stringify(shape)
    knownShapes.set(schema, length > 2 && length <= SHAPE_BYTES ? [JSON.parse(JSON.stringify(shape))] : [])
  }
  return knownShapes.get(schema) ?? []
}

/** What goes with the end of a wait for topics. */
const leave = ({ waits }: PassView, step: Wait, taken?: Message): Entry | undefined =>
  waits.mailbox && { records: waits.mailbox.remove(step, taken) }

export const signal: Kind<"signal"> = {
  onlyWaits: true,
  waitsFor: ({ request }) => (request.aside ? undefined : "signal"),

  open({ run, waits }, step) {
    const names = [...new Set([...step.request.signals.keys(), ...addressesOf(step).map(addressName)])]
    for (const name of names) {
      const other = waits.listen(step, name)
      if (!other) continue
      const what = step.request.signals.has(name)
        ? `signal "${name}"`
        : `topic "${name.replace("\x1f", '" with the key "')}"`
      const message = `"${stepName(other.ref)}" and "${stepName(step.ref)}" both wait for the ${what}. Promise.race leaves its losers waiting: use ctx.race, or the wait's timeout option.`
      run.fail(new FlowMisuse({ message }))
    }
    return () => {
      for (const name of names) waits.stopListening(step, name)
    }
  },

  start(pass, step) {
    const topics = addressesOf(step)
    const { signals, aside } = step.request
    const shapes = [...signals].flatMap(([name, codec]) => shapeOf(codec).map((shape) => [name, shape]))
    startTimed(pass, step, {
      signals: [...signals.keys()],
      ...(shapes.length > 0 && { shapes: Object.fromEntries(shapes) }),
      ...(topics.length > 0 && { topics }),
      ...(aside && { meta: { aside } }),
    })
  },

  hear(pass, step, news: QueuedSignal | Message) {
    const { run, writer } = pass
    const { value } = news
    const [name, taken, request] =
      "named" in news ? [news.named.topic, { message: news.named }] : [news.name, { signalSeq: news.seq }, news.request]
    const got = value === undefined ? { signal: name } : { signal: name, payload: value }
    const left = leave(pass, step, "named" in news ? news : undefined)
    const fail = (error: unknown) => {
      const refusal = request === undefined ? {} : replyEntry(run.row.id, { request, refused: describeError(error) })
      const failed = newEvent("step_failed", { ...step.ref, error: toPlainError(error), ...taken })
      writer.save(step, failed, joinEntries([left ?? {}, refusal]))
    }
    step.moveTo("saving")
    run.whenReady(
      () =>
        codecOf(step, name).decode(
          value,
          "named" in news ? `The message ${news.named.id} of topic "${name}"` : `The payload of signal "${name}"`,
        ),
      () =>
        writer.save(
          step,
          newEvent("step_finished", { ...step.ref, value: got, ...taken, ...(request && { request }) }),
          left,
        ),
      fail,
    )
  },

  expire: (pass, step) => pass.writer.finish(step, { signal: "timeout" }, leave(pass, step)),
  withdraw: (pass, step) => leave(pass, step),
  endsAtFixedTime,

  decode({ run }, step, value, what) {
    const { signal, payload } = value as { signal: string; payload?: unknown }
    const { outcome } = run.history.steps.get(step.key) ?? {}
    const give = (got: object) => {
      received.set(
        got,
        outcome?.kind === "step_finished" && !outcome.payload.inherited ? outcome.payload.request : undefined,
      )
      return succeed(got)
    }
    if (signal === "timeout") return give({ signal })
    return andThen(codecOf(step, signal).decode(payload, what), (payload) => give({ signal, payload }))
  },
}
