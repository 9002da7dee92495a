import { Ledger } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import { expect, it } from "vitest"
import { onEachStore, openApp } from "../support/apps.js"

onEachStore("many decisions", (fresh) => {
  it("are listed as a scan of all would list them, and pruned with their indexes once they are decided", async () => {
    const app = await openApp({ store: await fresh(), worker: false })
    const ask = (n: number) =>
      app.decisions.create({ title: `${n}`, sessionId: "chat", toolCallId: `${n}`, owner: n % 50 === 49 ? "b" : "a" })
    for (let n = 0; n < 250; n++) {
      const { id } = await ask(n)
      if (n !== 0 && n !== 249) await app.decisions.answer(id, { approved: true })
    }
    const titles = async (filter = {}) => (await app.decisions.list(filter)).map(({ title }) => Number(title))
    expect(await titles()).toEqual(Array.from({ length: 250 }, (_, n) => n))
    expect(await titles({ owner: "b", limit: 3 })).toEqual([49, 99, 149])
    expect(await titles({ status: "pending", limit: 1 })).toEqual([0])
    expect(await titles({ status: "pending", owner: "b" })).toEqual([249])
    await app.decisions.create({ title: "250", sessionId: "other" })
    expect(await titles({ status: "pending", session: "chat" })).toEqual([0, 249])

    await app.prune({ olderThan: "1 hour" })
    expect(await titles()).toHaveLength(251)
    await app.prune({ olderThan: 0 })
    expect(await titles()).toEqual([0, 249, 250])
    const records = await Runtime.runPromise(app.runtime)(Effect.flatMap(Ledger, ({ store }) => store.readRecords({})))
    expect(records.filter(({ collection }) => collection.startsWith("decisions"))).toHaveLength(3 * 4)
    expect((await ask(1)).status).toBe("pending")
  })
})
