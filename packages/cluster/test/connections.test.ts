import { once } from "node:events"
import { type AddressInfo, createServer, type Socket } from "node:net"
import * as RunnerAddress from "@effect/cluster/RunnerAddress"
import { Runners } from "@effect/cluster/Runners"
import * as SqliteClient from "@effect/sql-sqlite-node/SqliteClient"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import { expect, it, onTestFinished } from "vitest"
import { runnerLayer } from "../src/runner.js"

it("ends every connection to a runner with its layer, also one that was replaced while in use", async () => {
  const sockets = new Set<Socket>()
  const mute = createServer((socket) => sockets.add(socket.resume().on("close", () => sockets.delete(socket))))
  await once(mute.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void mute.close())
  const address = RunnerAddress.make("127.0.0.1", (mute.address() as AddressInfo).port)
  const connections = (count: number) => expect.poll(() => sockets.size, { timeout: 10_000 }).toBe(count)

  await Effect.gen(function* () {
    const runners = Context.unsafeGet(yield* Layer.build(runnerLayer({ clientOnly: true })), Runners)
    const first = yield* Effect.fork(runners.ping(address))
    yield* Effect.promise(async () => await connections(1))
    yield* runners.onRunnerUnavailable(address)
    const second = yield* Effect.fork(runners.ping(address))
    yield* Effect.promise(async () => await connections(2))
    yield* Fiber.interruptAll([first, second])
  }).pipe(Effect.scoped, Effect.provide(SqliteClient.layer({ filename: ":memory:" })), Effect.runPromise)
  await connections(0)
})
