import { describe, expect, it } from "vitest"
import { canStartPostgres } from "../support/postgres.js"
import { chaos, EVERY_FAULT } from "./chaos.mjs"

describe.skipIf(!canStartPostgres)("four machines under faults", { timeout: 300_000 }, () => {
  it.each(["notify", "cluster"])("lose and double nothing, with the %s transport", async (transport) => {
    // Effect Cluster makes no difference to what the database's own faults do.
    const only = transport === "notify" ? EVERY_FAULT : EVERY_FAULT.slice(0, 6)
    const { problems, faults } = await chaos({ transport, runs: 300, faults: only.length, width: 20, only })
    expect(problems).toEqual([])
    expect(faults).toBeGreaterThanOrEqual(only.length)
  })

  it("fail the checker when the fence is switched off", async () => {
    const round = { transport: "notify", runs: 7, faults: 1, width: 1, patience: "5 seconds" }
    const { problems } = await chaos({ ...round, unfenced: true, only: ["freeze in a step"] })
    expect(problems).toContainEqual(expect.stringMatching(/saved freeze 2 times/))
  })
})
