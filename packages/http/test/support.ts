import { once } from "node:events"
import { createServer, type Server } from "node:http"
import type { AddressInfo } from "node:net"
import { defineFlow, type OpenOptions } from "stillrun"
import { type Caller, client, type HttpOptions, nodeHandler } from "stillrun/http"
import { onTestFinished } from "vitest"
import { WebSocket } from "ws"
import { eventually } from "../../../test/support/apps.js"
import { scratchApp } from "../../../test/support/scratch-app.js"

/** The header `authorization` is the caller's name. `root` is the admin, and anyone else owns what has their name. */
export function authorize(request: Request): Caller | undefined {
  const id = request.headers.get("authorization")
  if (id === null) return undefined
  return id === "root" ? { id, admin: true } : { id: `user:${id}`, owner: id }
}

export const echo = defineFlow({ name: "echo", run: (ctx, input: unknown) => ctx.activity("echo", () => input) })

export const review = defineFlow({
  name: "review",
  async run(ctx) {
    await ctx.activity("draft", ({ log, artifact }) => {
      log("héllo")
      artifact({ at: new Date(0) })
    })
    return (await ctx.approve("manager", { title: "Ship it?" })).by
  },
})

/** Gives the payloads of its `note` signals once `done` comes. */
export const inbox = defineFlow({
  name: "inbox",
  async run(ctx) {
    const notes: Array<unknown> = []
    for (let id = 0; ; id++) {
      const received = await ctx.receive(["note", "done"], { id })
      if (received.signal !== "note") return notes
      notes.push(received.payload)
    }
  },
})

export const files = {
  read: async (path: string) =>
    /^(index\.html|assets\/app\.js)$/.test(path) ? { type: "text/html", body: Buffer.from(`file ${path}`) } : undefined,
}

/** Listens on loopback until the test ends, and gives the origin. */
export async function listen(server: Server, port = 0): Promise<string> {
  await once(server.listen(port, "127.0.0.1"), "listening")
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

interface Sending {
  readonly as?: string | null
  readonly method?: string
  readonly body?: unknown
  readonly headers?: Record<string, string>
}

/** Sends requests below `url`, as the admin unless `as` says otherwise. A body that is text or bytes goes as it is. */
export const requester =
  (url: string) =>
  async (path: string, { as = "root", body, method = body === undefined ? "GET" : "POST", headers }: Sending = {}) => {
    const response = await fetch(url + path, {
      method,
      redirect: "manual",
      headers: { ...(as !== null && { authorization: as }), "content-type": "application/json", ...headers },
      body: typeof body === "string" || body instanceof Uint8Array ? (body as string) : JSON.stringify(body),
    })
    const text = await response.text()
    const json = response.headers.get("content-type")?.includes("json") && text ? JSON.parse(text) : undefined
    return { status: response.status, headers: response.headers, text, json, tag: json?.error?._tag }
  }

/** An app behind `node:http` at `/base`. */
export async function served(options: Partial<HttpOptions> = {}, opening: OpenOptions = {}, port = 0) {
  const app = await scratchApp({ flows: [echo, review, inbox], ...opening })
  const handler = nodeHandler(app, { authorize, basePath: "/base", ...options })
  const server = createServer(handler).on("upgrade", handler.upgrade)
  const url = `${await listen(server, port)}/base`
  onTestFinished(handler.close)
  const as = (authorization: string) => client(url, { headers: { authorization } })
  return { app, handler, server, url, as, request: requester(url) }
}

/** A WebSocket to a run. It rejects if the upgrade is refused. */
export async function connect(url: string, id: string, headers: object = { authorization: "root" }, options = {}) {
  const address = `${url.replace("http", "ws")}/api/ws/runs/${encodeURIComponent(id)}`
  const socket = new WebSocket(address, { headers: { ...headers }, ...options })
  const seen: Array<{ type: string; ackId?: unknown; payload: Record<string, unknown> }> = []
  socket.on("message", (data) => seen.push(JSON.parse(String(data))))
  const closed = new Promise<number>((resolve) => socket.on("close", resolve))
  await once(socket, "open")
  socket.on("error", () => {})
  onTestFinished(() => socket.terminate())
  const all = (type: string) => seen.filter((message) => message.type === type)
  const until = (type: string) => eventually(() => all(type).length > 0)
  let acks = 0
  /** Sends a message and gives its reply. */
  async function ask(type: string, payload?: unknown) {
    const ackId = `ack-${acks++}`
    socket.send(JSON.stringify({ type, payload, ackId }))
    await eventually(() => seen.some((message) => message.ackId === ackId))
    return seen.find((message) => message.ackId === ackId)
  }
  return { socket, seen, closed, all, until, ask }
}

export const upTo = (count: number, from = 0): Array<number> => Array.from({ length: count - from }, (_, i) => from + i)
