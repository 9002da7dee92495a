import { type TestApp, type TestAppOptions, testApp } from "stillrun/testing"
import { onTestFinished } from "vitest"

/** Never comes within a test, so that only `tick` runs the trigger. */
export const NEVER = "0 0 1 1 *"

export async function virtualApp(options: TestAppOptions): Promise<TestApp> {
  const app = await testApp({ now: "2026-06-01T12:00:00Z", ...options })
  onTestFinished(() => app.close())
  return app
}

export const items = (...keys: Array<string>) => keys.map((key) => ({ key, data: key }))

/** Ticks, lets the runs go as far as they can, and gives keys in place of run ids. */
export async function tick(app: TestApp, ...args: Parameters<TestApp["tick"]>) {
  const { started, woken, skipped } = await app.tick(...args)
  await app.idle()
  const keys = (ids: ReadonlyArray<string>) =>
    Promise.all(ids.map(async (id) => ((await app.snapshot(id)).run.input as { key: string }).key))
  return { started: await keys(started), woken: await keys(woken), skipped }
}
