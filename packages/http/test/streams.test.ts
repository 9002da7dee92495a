import { once } from "node:events"
import { get, type ServerResponse } from "node:http"
import { defineFlow } from "stillrun"
import { fetchHandler } from "stillrun/http"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { eventually, onEachStore, reaches } from "../../../test/support/apps.js"
import { scratchApp, scratchStore } from "../../../test/support/scratch-app.js"
import { authorize, connect, echo, inbox, review, served, upTo } from "./support.js"

/** Once told to `go`, it writes `count` events of `bytes` each. */
const chatter = defineFlow({
  name: "chatter",
  async run(ctx, { count, bytes }: { count: number; bytes: number }) {
    await ctx.awaitSignal(["go"], { id: "go" })
    await ctx.activity("talk", ({ emit }) => {
      for (let sent = 0; sent < count; sent++) emit("text", "é\n\n".padEnd(bytes, "x"))
    })
  },
})

const idsOf = (text: string) => [...text.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id))

async function seqsOf(events: AsyncIterable<{ seq: number }>, seqs: Array<number> = []) {
  for await (const { seq } of events) seqs.push(seq)
  return seqs
}

function fakeTimers() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval"] })
  onTestFinished(() => void vi.useRealTimers())
}

onEachStore("server-sent events", (fresh) => {
  it("reach 25 readers whole, from a run in another app and past one page", async () => {
    const store = await fresh()
    const worker = await scratchApp({ store, flows: [chatter] })
    const { as } = await served({}, { store, worker: false, flows: [chatter] })
    const { id } = await as("alice").launch(chatter, { count: 1200, bytes: 10 })
    const seen = upTo(25).map((): Array<number> => [])
    const reading = Promise.all(seen.map((seqs) => seqsOf(as("alice").subscribe(id), seqs)))
    await eventually(() => seen.every((seqs) => seqs.length > 0))
    await as("alice").signal(id, "go")
    await reading
    const { lastSeq } = await worker.snapshot(id)
    expect(lastSeq).toBeGreaterThan(1200)
    expect(new Set(seen.map(String))).toEqual(new Set([String(upTo(lastSeq + 1))]))
  })
})

describe("server-sent events", () => {
  it("resume by Last-Event-ID, and always end with terminated", async () => {
    const { app, request } = await served()
    await (await app.launch(echo, "a\n\ndata: b", { id: "r" })).result()
    const events = await app.events("r")
    const stream = async (query: string, last?: number) =>
      (
        await request(`/api/runs/r/stream${query}`, {
          headers: last === undefined ? {} : { "last-event-id": `${last}` },
        })
      ).text
    const messages = events.map((event) => `id: ${event.seq}\ndata: ${JSON.stringify(event)}\n\n`)
    const end = 'event: terminated\ndata: {"runId":"r"}\n\n'
    expect(await stream("")).toBe(`retry: 1000\n\n${messages.join("")}${end}`)
    expect(idsOf(await stream("?from=2"))).toEqual(upTo(events.length, 2))
    expect(idsOf(await stream("?from=3", 0))).toEqual(upTo(events.length, 1))
    expect(await stream("", events.length - 1)).toBe(`retry: 1000\n\n${end}`)
  })

  it("go on in the client through a restart of the server, with no gap, repeat or false end", async () => {
    const store = scratchStore()
    const first = await served({}, { store })
    const run = await first.as("root").launch(inbox)
    const seqs: Array<number> = []
    const [reading, result] = [seqsOf(first.as("root").subscribe(run.id), seqs), run.result()]
    const raw = await fetch(`${first.url}/api/runs/${run.id}/stream`, { headers: { authorization: "root" } })
    await first.app.signal(run.id, "note", 1)
    await eventually(() => seqs.length > 4)
    await first.app.close()
    expect(await raw.text()).not.toContain("terminated")
    first.server.close().closeAllConnections()
    const { app } = await served({}, { store }, Number(new URL(first.url).port))
    await app.signal(run.id, "done")
    expect(await result).toEqual([1])
    expect(await reading).toEqual(upTo((await app.snapshot(run.id)).lastSeq + 1))
  })

  it("buffer little for a client that stops reading, which later gets everything", async () => {
    const { app, url, server } = await served({}, { flows: [chatter] })
    const run = await app.launch(chatter, { count: 3000, bytes: 10_000 })
    const answering = once(server, "request")
    const [response] = await once(
      get(`${url}/api/runs/${run.id}/stream`, { headers: { authorization: "root" } }),
      "response",
    )
    const target: ServerResponse = (await answering)[1]
    await app.signal(run.id, "go")
    await run.result()
    await eventually(() => target.writableNeedDrain)
    // A second reader takes all 30 MB meanwhile, which is time enough for the first to have been sent them too.
    const all = await seqsOf(app.subscribe(run.id))
    expect(target.writableLength).toBeLessThan(256 * 1024)
    expect(target.writableEnded).toBe(false)
    expect(idsOf((await response.setEncoding("utf8").toArray()).join(""))).toEqual(all)
  })

  it("keep a quiet stream alive, and let go of it when the client leaves or only asks for its head", async () => {
    const app = await scratchApp({ flows: [inbox], worker: false })
    const { id } = await app.launch(inbox)
    const handler = fetchHandler(app, { authorize })
    const open = (init: RequestInit) =>
      handler(new Request(`http://test/api/runs/${id}/stream`, { headers: { authorization: "root" }, ...init }))
    fakeTimers()
    const leaving = new AbortController()
    const [cancelled, aborted] = [await open({}), await open({ signal: leaving.signal })]
    expect((await open({ method: "HEAD" })).status).toBe(200)
    vi.advanceTimersByTime(15_000)
    await cancelled.body?.cancel()
    leaving.abort()
    expect(await aborted.text()).toContain("\n: still here\n\n")
    while (vi.getTimerCount() > 0) await new Promise(setImmediate)
  })
})

describe("the WebSocket", () => {
  it("gives a snapshot, events and logs, takes an answer, and ends both feeds with the run", async () => {
    const { app, url } = await served()
    const { id } = await app.launch(review, undefined, { id: "a/é", owner: "alice" })
    await reaches(app, id, "paused_waiting_human")
    const { ask, all, until } = await connect(url, id, { authorization: "alice" })
    expect(await ask("subscribe")).toMatchObject({ type: "snapshot", payload: { run: { id } } })
    expect(await ask("subscribe")).toMatchObject({ type: "ack" })
    expect(await ask("subscribeLogs", { fromOffset: 1 })).toMatchObject({ type: "ack" })
    expect(await ask("answer", { answers: { manager: { approved: true } } })).toMatchObject({ type: "ack" })
    await Promise.all([until("terminated"), until("logTerminated")])
    expect(await app.result(id)).toBe("user:alice")
    const events = await app.events(id)
    expect(all("event").map(({ payload }) => payload)).toEqual(events)
    expect(all("logChunk")).toMatchObject([{ payload: { offset: 1, text: "éllo\n", total: 7 } }])
    expect(all("terminated")).toEqual([{ type: "terminated", payload: { runId: id } }])

    const late = await connect(url, id)
    await late.ask("subscribe", { fromSeq: events.length - 1 })
    await late.until("terminated")
    expect(late.seen.map(({ type }) => type)).toEqual(["snapshot", "event", "terminated"])
  })

  it("says nothing more after unsubscribing, and cancels as its caller", async () => {
    const { app, url } = await served()
    const { id } = await app.launch(inbox)
    await reaches(app, id, "waiting")
    const { ask, seen } = await connect(url, id)
    for (const type of ["subscribe", "subscribeLogs", "unsubscribe", "unsubscribeLogs"]) await ask(type)
    const count = seen.length
    await ask("cancel", { reason: "enough" })
    await reaches(app, id, "cancelled")
    await ask("unsubscribe")
    expect(seen.slice(count).map(({ type }) => type)).toEqual(["ack", "ack"])
    expect((await app.events(id)).at(-1)?.payload).toMatchObject({ reason: "enough", by: "root" })
  })

  it("names each error and stays open, but closes on a message past 1 MiB", async () => {
    const { app, url } = await served()
    const { id } = await app.launch(inbox)
    const { socket, ask, all, closed } = await connect(url, id)
    for (const text of ["{", "null", '{"type":1}']) socket.send(text)
    await ask("subscribe", { fromSeq: "3x" })
    await ask("subscribeLogs", [])
    await ask("constructor")
    await ask("answer", { answers: {} })
    await ask("answer", { answers: { approved: true } })
    await ask("cancel", { reason: 1 })
    await app.signal(id, "done")
    await app.result(id)
    await eventually(async () => (await app.prune({ olderThan: 0 })).pruned)
    await ask("subscribe")
    expect(all("error").map(({ payload }) => payload.code)).toEqual([
      ...["badEnvelope", "badEnvelope", "badEnvelope", "badPayload", "badPayload", "unknownType"],
      ...["noAnswers", "resumeFailed", "cancelFailed", "runNotFound"],
    ])
    socket.send("x".repeat(2 ** 20 + 1))
    expect(await closed).toBe(1009)
  })

  it("goes away, with no terminated, when the app or the handler closes", async () => {
    const { app, url, handler } = await served()
    const { id } = await app.launch(inbox)
    const [following, idle] = [await connect(url, id), await connect(url, id)]
    await following.ask("subscribe")
    await following.until("event")
    await app.close()
    expect([await following.closed, following.all("terminated")]).toEqual([1001, []])
    expect((await idle.ask("subscribe"))?.payload.code).toBe("snapshotFailed")
    handler.close()
    expect(await idle.closed).toBe(1001)
  })

  it("pings after 54 seconds, and cuts off a peer that is silent for 60", async () => {
    const { app, url } = await served({}, { worker: false })
    const { id } = await app.launch(inbox)
    fakeTimers()
    const [alive, silent] = [await connect(url, id), await connect(url, id, undefined, { autoPong: false })]
    const roundTrip = () => Promise.all([once(alive.socket, "pong"), alive.socket.ping()])
    await Promise.all([once(alive.socket, "ping"), vi.advanceTimersByTime(54_000)])
    await roundTrip()
    vi.advanceTimersByTime(6000)
    expect(await silent.closed).toBe(1006)
    await roundTrip()
  })

  it("buffers little for a peer that stops reading, and cuts it off after 10 seconds", async () => {
    const store = scratchStore()
    const worker = await scratchApp({ store, flows: [chatter] })
    const run = await worker.launch(chatter, { count: 3000, bytes: 10_000 }, { signal: { name: "go" } })
    await run.result()
    await worker.close()
    const { url, server } = await served({}, { store, worker: false })
    fakeTimers()
    const [[wire], { socket }] = await Promise.all([once(server, "connection"), connect(url, run.id)])
    socket.send('{"type":"subscribe"}')
    socket.pause()
    let [buffered, waited] = [0, 0]
    while (!wire.destroyed) {
      await new Promise(setImmediate)
      buffered = Math.max(buffered, wire.writableLength)
      if (wire.writableLength > 0) vi.advanceTimersByTime(Math.sign(++waited) * 1000)
    }
    expect(buffered).toBeLessThan(20_000)
    expect(waited).toBeGreaterThanOrEqual(10)
    expect(waited).toBeLessThan(54)
  })
})
