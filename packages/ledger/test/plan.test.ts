import { planCommit, recordId, splitAtDrops, type Unit } from "@stillrun/ledger"
import { expect, it } from "vitest"

const head = {
  num: 1,
  epoch: 3,
  status: "running",
  lastSeq: 4,
  createdAt: 10,
  updatedAt: 200,
  dueAt: null,
  finishedAt: null,
} as const
const slot = { collection: "slots", key: "a" }
const locked = { now: 100, runs: new Map([["r", head]]), versions: new Map([[recordId(slot), "v1"]]) }
const event = (id: string, payload: object = {}) => ({ id, kind: "step_emitted", source: "observed", payload }) as never

it("keeps nothing of a refused unit, and lets the next see the ones before it", () => {
  const { results, changes } = planCommit(
    [
      { runs: [{ id: "r", events: [event("a")] }], records: [{ ...slot, expect: "v0", delete: true }] },
      { runs: [{ id: "r", expect: { epoch: 2 }, events: [event("b")] }] },
      { runs: [{ id: "r", events: [event("c", { amount: 1n })] }] },
      { runs: [{ id: "r", expect: { lastSeq: 4 }, events: [event("d")] }] },
      { runs: [{ id: "r", expect: { lastSeq: 4 } }] },
    ],
    locked,
  )
  expect(results.map((result) => result.ok || result.reason)).toEqual(["record", "epoch", "value", true, "seq"])
  // The store's clock is behind the run's last event, and the new one is not stamped before that.
  expect(changes).toMatchObject({ runs: [{ events: [{ id: "d", seq: 5, at: 200 }] }], records: [] })
})

it("cuts a batch after each unit that drops something", () => {
  const [plain, drop]: Array<Unit> = [{}, { drop: ["r"] }]
  expect(splitAtDrops([plain, drop, plain, plain])).toEqual([
    [plain, drop],
    [plain, plain],
  ])
})
