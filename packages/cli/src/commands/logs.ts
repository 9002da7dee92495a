import { InvalidInput } from "@stillrun/core"
import { LOGS } from "@stillrun/runs"
import { type CliCommand, defineCommand, flag, runArgument } from "../command.js"
import { flagsOf, readFlags } from "../flags.js"
import { out } from "../output.js"

const { from, ...filters } = flagsOf(LOGS)

export const logs: CliCommand = defineCommand({
  name: "logs",
  summary: "Print a run's log.",
  examples: ["stillrun logs refund-42 --follow", "stillrun logs refund-42 --execution pay --tail 20"],
  options: {
    run: runArgument,
    follow: flag("follow", "Go on printing until the run ends."),
    ...filters,
    from,
  },
  async run({ run, follow, ...flags }, session) {
    const { from, execution, tail } = await readFlags(LOGS, flags)
    if (follow && execution !== undefined)
      throw new InvalidInput({ message: "--follow shows the whole run, so it cannot take --execution." })
    const app = await session.client()
    const { id } = await app.find(run)
    if (!follow) {
      const log = await app.logs(id, { from, execution, tail })
      return session.json ? out.json(log) : out.text(log.data)
    }
    const start = tail === undefined ? from : (await app.logs(id, { from, tail })).offset
    for await (const chunk of app.followLogs(id, { from: start })) {
      if (session.json) out.json(chunk)
      else out.text(chunk.text)
      await out.flushed()
    }
  },
})
