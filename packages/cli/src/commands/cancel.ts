import { CANCEL } from "@stillrun/runs"
import { type CliCommand, defineCommand, runArgument } from "../command.js"
import { flagsOf, readFlags } from "../flags.js"
import { out } from "../output.js"

export const cancel: CliCommand = defineCommand({
  name: "cancel",
  summary: "Cancel a run: abort its steps and run its compensations.",
  examples: [`stillrun cancel refund-42 --reason "The customer withdrew it"`],
  options: { run: runArgument, ...flagsOf(CANCEL) },
  async run({ run, ...flags }, session) {
    const app = await session.client()
    const { id } = await app.find(run)
    await app.cancel(id, await readFlags(CANCEL, flags))
    const { name, status, ended } = await app.find(id)
    if (session.json) out.json({ runId: id, status })
    else
      out.line(
        ended ? `${name} is ${status}.` : `${name} will end as cancelled once a worker has stopped and compensated it.`,
      )
  },
})
