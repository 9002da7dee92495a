import { type App, defineFlow, type OpenOptions } from "stillrun"
import { openApp } from "../../../test/support/apps.js"
import { project } from "../../../test/support/projects.js"

/** Runs the stage that its input names. */
export const caller = defineFlow({
  name: "caller",
  run: (ctx, { stage, input, timeout }: { stage: string; input?: unknown; timeout?: number }) =>
    ctx.step(stage, input, { timeout }),
})

/** An app on a folder with these files under `stages/`. */
export async function withStages(
  stages: Record<string, string>,
  options: OpenOptions = {},
): Promise<{ app: App; dir: string }> {
  const dir = project(Object.fromEntries(Object.entries(stages).map(([name, text]) => [`stages/${name}`, text])))
  return { dir, app: await openApp({ dir, flows: [caller], ...options }) }
}

/** The header of a run of one stage, once it has ended. */
export async function outcome(app: App, stage: string, input?: unknown, timeout?: number) {
  const run = await app.launch(caller, { stage, input, timeout })
  await run.result().catch(() => {})
  return (await app.snapshot(run.id)).run
}

export const shell = (script: string): string => `#!/bin/sh\n${script}\n`

/** A module stage with this `run`. */
export const moduleStage = (name: string, run: string, more = ""): string => `
import { Effect, Schema } from "effect"
import { defineStage, NeedsHuman, Run, RunLog, Skip } from "stillrun"
export default defineStage({ name: "${name}", ${more} run: ${run} })
`
