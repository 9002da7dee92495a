import { expect, it } from "vitest"
import { onEachStore } from "../support/apps.js"
import { balancesAreExact, limitHolds, noSavedStepRunsAgain } from "../support/kill-scenarios.mjs"

onEachStore("under kill -9", (fresh) => {
  it("ends every run rightly, and runs no saved step again", async () => {
    expect((await noSavedStepRunsAgain({ store: await fresh(), kills: 6 })).runs).toBeGreaterThanOrEqual(30)
  }, 120_000)

  it("never exceeds a limit of 3 on four workers", async () => {
    expect(await limitHolds({ store: await fresh(), kills: 4 })).toMatchObject({ peak: 3 })
  }, 120_000)

  it("keeps balances exact", async () => {
    expect(
      (await balancesAreExact({ store: await fresh(), kills: 4, transfers: 200 })).transfers,
    ).toBeGreaterThanOrEqual(200)
  }, 120_000)
})
