import type { RunHeader } from "stillrun/core"
import { type TestApp, type TestAppOptions, testApp } from "stillrun/testing"
import { expect, onTestFinished } from "vitest"

/** A test app that replays after every wait, and whose ledger must be sound when the test ends. */
export async function virtualApp(options: TestAppOptions): Promise<TestApp> {
  const app = await testApp({ park: { for: 0 }, ...options })
  onTestFinished(async () => {
    const { problems } = await app.verify()
    await app.close()
    expect(problems).toEqual([])
  })
  return app
}

/** A run's header, once nothing more happens without time passing. */
export async function settled(app: TestApp, id: string): Promise<RunHeader> {
  await app.idle()
  return (await app.snapshot(id)).run
}
