import { describe, expect, it } from "vitest"
import { canStartPostgres } from "../support/postgres.js"
import { chaos, EVERY_FAULT } from "./chaos.mjs"

describe.skipIf(!canStartPostgres)("four machines under faults", { timeout: 300_000 }, () => {
  it.each(["notify", "cluster"])("lose and double nothing, with the %s transport", async (transport) => {
    const { problems, faults } = await chaos({ transport, runs: 300, faults: 6, width: 20, only: EVERY_FAULT })
    expect(problems).toEqual([])
    expect(faults).toBeGreaterThanOrEqual(6)
  })

  it("fail the checker when the fence is switched off", async () => {
    const round = { transport: "notify", runs: 7, faults: 1, width: 1, patience: "5 seconds" }
    const { problems } = await chaos({ ...round, unfenced: true, only: ["freeze in a step"] })
    expect(problems).toContainEqual(expect.stringMatching(/saved freeze 2 times/))
  })
})
