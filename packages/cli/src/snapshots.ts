import { hasTag, type Snapshot } from "@stillrun/core"
import type { App } from "@stillrun/sdk"

/** The run's snapshot. Of one that is too large to be held, the only value is its output. */
export async function fittingSnapshot(app: App, id: string, at?: number): Promise<Snapshot> {
  try {
    return await app.snapshot(id, { at })
  } catch (error) {
    if (!hasTag(error, "LimitExceeded")) throw error
  }
  const lean = await app.snapshot(id, { at, values: false })
  if (lean.run.status !== "finished") return lean
  for await (const { payload } of app.subscribe(id, { kinds: ["run_finished"] }))
    return { ...lean, run: { ...lean.run, output: payload.output } }
  return lean
}
