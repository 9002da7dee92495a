import * as TestRunner from "@effect/cluster/TestRunner"
import type { Hint } from "@stillrun/broker"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { shardedTransport } from "../src/sharded.js"

it("broadcasts news for watchers without its wake-up, and passes on what others broadcast", async () => {
  const [sent, heard]: Array<Array<Hint>> = [[], []]
  const broadcast = {
    publish: (hints: ReadonlyArray<Hint>) => Effect.sync(() => void sent.push(...hints)),
    subscribe: (listener: (hints: Array<Hint>) => void) =>
      Effect.sync(() => listener([{ runId: "theirs", wake: false }])),
  }
  await Effect.gen(function* () {
    const transport = yield* shardedTransport("default", broadcast)
    yield* transport.subscribe((hints) => void heard.push(...hints))
    yield* transport.publish([{ runId: "ours", wake: true }])
  }).pipe(Effect.scoped, Effect.provide(TestRunner.layer), Effect.runPromise)
  expect(sent).toEqual([{ runId: "ours", wake: false }])
  expect(heard).toContainEqual({ runId: "theirs", wake: false })
})
