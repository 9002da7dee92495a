import type { AnyFlow } from "stillrun"
import { fixFlow, implementFlow, reviewFlow } from "stillrun/coding"
import { type FakeCodingOptions, fakeCoding, type TestApp } from "stillrun/testing"
import { virtualApp } from "../../../triggers/test/support.js"

export const done = { status: "done", summary: "Done.", title: "A change", body: "Why." }
export const verdict = (verdict: string) => ({ verdict, summary: `I ${verdict}.`, comments: [] })

/** The flows on virtual time, with every service in memory. Only `tick` runs the triggers, for the first hours. */
export async function inMemory(
  options: Partial<FakeCodingOptions>,
  flows: Array<AnyFlow> = [implementFlow, reviewFlow, fixFlow],
) {
  const prompts: Array<string> = []
  const { agent = (_, commit) => commit("src/a.ts") && done } = options
  const fake = fakeCoding({
    ...options,
    now: () => app.now().getTime(),
    agent: (request, commit) => prompts.push(request.prompt) && agent(request, commit),
  })
  const app: TestApp = await virtualApp({ flows, layer: fake.layer, triggers: false })
  const tick = async (flow?: string) => {
    const result = await app.tick(flow)
    await app.idle()
    return result
  }
  const runOf = async (flow: string) => (await app.snapshot((await app.list({ flow })).runs[0]?.id ?? "none")).run
  return { ...fake, app, prompts, tick, runOf }
}
