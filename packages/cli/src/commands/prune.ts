import { PRUNE } from "@stillrun/runs"
import { type CliCommand, defineCommand } from "../command.js"
import { flagsOf, readFlags } from "../flags.js"
import { out } from "../output.js"
import { count } from "../view/format.js"

export const prune: CliCommand = defineCommand({
  name: "prune",
  summary: "Delete whole ended runs, with their events, logs and decisions.",
  examples: ["stillrun prune --older-than 30d"],
  options: flagsOf(PRUNE),
  async run(flags, session) {
    const options = await readFlags(PRUNE, flags)
    const result = await (await session.client()).prune(options)
    if (session.json) out.json(result)
    else out.line(`Pruned ${count(result.pruned, "run")}.`)
  },
})
