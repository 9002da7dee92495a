import { RESUME } from "@stillrun/runs"
import { type CliCommand, defineCommand, runArgument } from "../command.js"
import { detachFlag, execute, openFor } from "../execute.js"
import { flagsOf, readFlags } from "../flags.js"

export const resume: CliCommand = defineCommand({
  name: "resume",
  summary: "Take a failed, cancelled, paused or needs_human run up again where it stopped.",
  examples: [
    "stillrun resume refund-42",
    `stillrun resume refund-42 --answers '{"manager":{"approved":true}}' --detach`,
  ],
  options: { run: runArgument, ...flagsOf(RESUME), detach: detachFlag },
  async run({ run, detach, ...flags }, session) {
    const options = await readFlags(RESUME, flags)
    const app = await openFor(session, detach)
    const { id } = await app.find(run)
    const { lastSeq } = await app.snapshot(id, { values: false })
    await app.resume(id, options)
    return await execute(app, id, lastSeq + 1, detach, session)
  },
})
