import type { RunEvent } from "@stillrun/core"
import { EVENTS } from "@stillrun/runs"
import type { App } from "@stillrun/sdk"
import { type CliCommand, defineCommand, flag, repeated, runArgument } from "../command.js"
import { flagsOf, readFlags } from "../flags.js"
import { out, styled } from "../output.js"
import { preview } from "../view/format.js"

async function* history(app: App, id: string, from: number, to?: number): AsyncGenerator<RunEvent> {
  for (let page = await app.events(id, { from, to }); page.length > 0; ) {
    yield* page
    page = await app.events(id, { from: (page.at(-1)?.seq ?? 0) + 1, to })
  }
}

export const events: CliCommand = defineCommand({
  name: "events",
  summary: "Print a run's events.",
  examples: ["stillrun events refund-42 --kind step_failed", "stillrun events refund-42 --follow --json"],
  options: {
    run: runArgument,
    follow: flag("follow", "Go on printing until the run ends."),
    ...flagsOf(EVENTS),
    kind: repeated("kind", "kind", "Only events of this kind. It may be repeated."),
  },
  async run({ run, follow, kind, ...range }, session) {
    const { from = 0, to } = await readFlags(EVENTS, range)
    const app = await session.client()
    const { id } = await app.find(run)
    for await (const event of follow ? app.subscribe(id, { from }) : history(app, id, from, to)) {
      if (to !== undefined && event.seq >= to) break
      if (kind.length > 0 && !kind.includes(event.kind)) continue
      if (session.json) out.json(event)
      else {
        const start = `${String(event.seq).padStart(4)}  ${new Date(event.at).toISOString()}  `
        out.line(styled("dim", start), styled("cyan", event.kind.padEnd(16)), "  ", preview(event.payload))
      }
      await out.flushed()
    }
  },
})
