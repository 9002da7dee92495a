import { FORK } from "@stillrun/runs"
import { type CliCommand, defineCommand, runArgument } from "../command.js"
import { detachFlag, execute, openFor } from "../execute.js"
import { flagsOf, readFlags } from "../flags.js"

export const fork: CliCommand = defineCommand({
  name: "fork",
  summary: "Start a new run that keeps another's steps up to a point.",
  examples: ["stillrun fork refund-42 --from pay"],
  options: { run: runArgument, ...flagsOf(FORK), detach: detachFlag },
  async run({ run, detach, ...flags }, session) {
    const app = await openFor(session, detach)
    const forked = await app.fork((await app.find(run)).id, await readFlags(FORK, flags))
    return await execute(app, forked.id, 0, detach, session)
  },
})
