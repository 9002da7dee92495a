// node large-reads.mjs <store>
// Reads the run "r" of large-history.mjs in every way, and prints what each gave.
import { once } from "node:events"
import { createServer } from "node:http"
import { defineFlow, open } from "stillrun"
import { nodeHandler } from "stillrun/http"
import { WebSocket } from "ws"

const app = await open({
  store: process.argv[2],
  flows: [defineFlow({ name: "large", run: async () => {} })],
  worker: false,
})
const handler = nodeHandler(app, { authorize: () => ({ id: "a", admin: true }) })
const server = createServer(handler).on("upgrade", handler.upgrade).listen(0, "127.0.0.1")
await once(server, "listening")
const url = `http://127.0.0.1:${server.address().port}/api/runs/r`
const get = async (path) => (await fetch(url + path)).json()
const refusal = (call) =>
  call.then(
    () => "taken",
    ({ _tag }) => _tag,
  )
const { lastSeq, executions } = await app.snapshot("r", { values: false })

const ways = {
  async subscribe() {
    let count = 0
    for await (const _ of app.subscribe("r")) count++
    return count === lastSeq + 1
  },
  async pages() {
    for (let from = 0; ; ) {
      const { events } = await get(`/events?from=${from}&maxBytes=16000000`)
      if (events.length === 0) return from === lastSeq + 1
      from += events.length
    }
  },
  async sse() {
    let lines = 0
    for await (const chunk of (await fetch(`${url}/stream`)).body)
      for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++
    return lines >= 3 * (lastSeq + 1)
  },
  async socket() {
    const socket = new WebSocket(url.replace("http", "ws").replace("/api/", "/api/ws/"))
    await once(socket, "open")
    socket.send('{"type":"subscribe"}')
    let count = 0
    await new Promise((resolve) => {
      socket.on("close", resolve).on("message", (data) => {
        const { type, payload } = JSON.parse(data)
        if (type === "event" || payload.values === false) count++
        else socket.close()
      })
    })
    return count === lastSeq + 2
  },
  explain: async () => (await get("/explain")).summary,
  verify: async () => (await app.verify()).ok,
  snapshot: async () => (await get("")).error?._tag,
  lean: async () => (await get("?values=false")).executions.length === executions.length,
  events: () => refusal(app.events("r")),
  lateFork: () => refusal(app.fork("r", { from: executions.at(-1).executionId })),
  earlyFork: () => refusal(app.fork("r", { from: "page#1" })),
}

const results = {}
for (const [name, read] of Object.entries(ways)) results[name] = await read()
console.log(JSON.stringify({ results, cpuMillis: Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000 }))
server.closeAllConnections()
server.close()
await app.close()
