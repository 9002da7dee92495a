import { InvalidInput } from "@stillrun/core"
import { SIGNAL } from "@stillrun/runs"
import { argument, type CliCommand, defineCommand, option, optionalArgument, runArgument } from "../command.js"
import { flagsOf, readFlags } from "../flags.js"
import { jsonInput } from "../json-input.js"
import { out } from "../output.js"
import { warnIfUnattended } from "../view/unattended.js"

export const signal: CliCommand = defineCommand({
  name: "signal",
  summary: "Send a signal to a run.",
  examples: [`stillrun signal ship-7 delivered --payload '{"at":"door"}' --dedupe scan-981`],
  options: {
    run: runArgument,
    name: argument("signal", "The signal's name."),
    inline: optionalArgument("payload", "The same as --payload."),
    payload: option("payload", "json", "A JSON file, - for stdin, or JSON itself."),
    ...flagsOf(SIGNAL),
  },
  async run({ run, name, inline, payload, ...flags }, session) {
    if (inline !== undefined && payload !== undefined)
      throw new InvalidInput({ message: "The payload is given twice." })
    const value = await jsonInput("The payload", payload ?? inline)
    const app = await session.client()
    const found = await app.find(run)
    await app.signal(found.id, name, value, await readFlags(SIGNAL, flags))
    if (session.json) return out.json({ runId: found.id, signal: name })
    out.line(`Sent ${name} to ${found.name}.`)
    await warnIfUnattended(app, found.id)
  },
})
