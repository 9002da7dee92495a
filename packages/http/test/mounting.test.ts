import { execFile, spawn } from "node:child_process"
import { createHmac } from "node:crypto"
import { once } from "node:events"
import { cpSync, symlinkSync } from "node:fs"
import { createServer, type Server } from "node:http"
import { join } from "node:path"
import { promisify } from "node:util"
import { createAdaptorServer } from "@hono/node-server"
import express from "express"
import Fastify from "fastify"
import { Hono } from "hono"
import type { App } from "stillrun"
import { client, fetchHandler, type HttpOptions, nodeHandler } from "stillrun/http"
import { expect, it, onTestFinished } from "vitest"
import { WebSocketServer } from "ws"
import { scratchApp, scratchFolder } from "../../../test/support/scratch-app.js"
import { authorize, connect, files, inbox, listen, requester, upTo } from "./support.js"

const basePath = "/ops/stillrun"
const webhooks = { gh: { verify: { github: "s3cret" }, handle: () => undefined } }
const options: HttpOptions = { authorize, basePath, console: files, webhooks, bodyLimit: 1000 }

const body = '{ "spaced": true }'
const signed = {
  as: null,
  body,
  headers: { "x-hub-signature-256": `sha256=${createHmac("sha256", "s3cret").update(body).digest("hex")}` },
}

/** What must hold in every server. */
async function checkMounted(url: string) {
  const [root, request] = [client(url, { headers: { authorization: "root" } }), requester(url)]
  expect((await request("/api/runs", { as: null })).status).toBe(401)
  const run = await root.launch("inbox", undefined, { id: "a/b é%41" })
  // The run ends only if the stream's first event comes while the response is still open.
  const seqs: Array<number> = []
  for await (const { seq } of root.subscribe(run.id)) if (seqs.push(seq) === 1) await root.signal(run.id, "done")
  expect(seqs).toEqual(upTo((await root.snapshot(run.id)).lastSeq + 1))
  expect((await root.list({ status: "finished" })).runs).toMatchObject([{ id: run.id }])

  const cancel = async (sending: object) =>
    (await request(`/api/runs/${encodeURIComponent(run.id)}/cancel`, { method: "POST", ...sending })).status
  expect(await cancel({ headers: { origin: new URL(url).origin } })).toBe(202)
  expect(await cancel({ headers: { origin: "https://other.example" } })).toBe(403)
  expect(await cancel({ body: "{" })).toBe(400)
  expect(await cancel({ body: { reason: "x".repeat(200_000) } })).toBe(413)
  expect((await request("/webhook/gh", signed)).status).toBe(202)

  const headers = { authorization: "root" }
  for (const address of [url, `${url}/`]) {
    const page = await fetch(address, { headers })
    expect(await page.text()).toBe("file index.html")
    expect(await (await fetch(new URL("assets/app.js", page.url), { headers })).text()).toBe("file assets/app.js")
    expect((await fetch(new URL("api/me", page.url), { headers })).status).toBe(200)
  }
}

const servers: Record<string, (app: App) => Server | Promise<Server>> = {
  "node:http"(app) {
    const handler = nodeHandler(app, options)
    return createServer((request, response) => handler(request, response, () => response.end("host")))
  },
  Express: (app) =>
    createServer(
      express()
        .use(nodeHandler(app, options))
        .use((_, response) => void response.send("host")),
    ),
  "Express, by the path of use": (app) =>
    createServer(
      express()
        .use("/ops", express.Router().use("/stillrun", nodeHandler(app, { ...options, basePath: undefined })))
        .use((_, response) => void response.send("host")),
    ),
  "Express, by both": (app) =>
    createServer(
      express()
        .use(basePath, nodeHandler(app, options))
        .use((_, response) => void response.send("host")),
    ),
  async Fastify(app) {
    const handler = nodeHandler(app, options)
    const fastify = Fastify().addHook("onRequest", (request, reply, done) => handler(request.raw, reply.raw, done))
    await fastify.get("/ops/stillrunner", () => "host").ready()
    return fastify.server
  },
  Hono(app) {
    const handler = fetchHandler(app, options)
    const hono = new Hono().all(`${basePath}/*`, (c) => handler(c.req.raw)).get("*", (c) => c.text("host"))
    return createAdaptorServer({ fetch: hono.fetch }) as Server
  },
}

it.each(Object.keys(servers))("mounts in %s, beside the host's own routes", async (name) => {
  const app = await scratchApp({ flows: [inbox] })
  const server = await servers[name](app)
  const origin = await listen(server)
  await checkMounted(origin + basePath)
  expect(await (await fetch(`${origin}/ops/stillrunner`)).text()).toBe("host")
  server.on("upgrade", nodeHandler(app, options).upgrade)
  const { ask } = await connect(origin + basePath, (await app.launch(inbox)).id)
  expect((await ask("subscribe"))?.type).toBe("snapshot")
})

it("takes the body and the user from Express middleware, and says so if a signature's bytes are gone", async () => {
  const logged: Array<string> = []
  const app = await scratchApp({ flows: [inbox], logger: (line) => logged.push(line) })
  const handler = nodeHandler(app, { webhooks, authorize: (_, message) => (message as { user?: never }).user })
  const host = express()
    .use((request, _, next) => void next(void Object.assign(request, { user: { id: "ada", owner: "acme" } })))
    .use("/raw", express.json({ verify: (request, _, rawBody) => void Object.assign(request, { rawBody }) }), handler)
    .use(express.json(), handler)
    .get("/", (_, response) => void response.send("host"))
  const request = requester(await listen(createServer(host)))
  const { runId } = (await request("/api/runs", { body: { flow: "inbox" } })).json
  expect((await app.snapshot(runId)).run.owner).toBe("acme")
  expect((await request(`/api/runs/${runId}/cancel`, { method: "POST" })).status).toBe(202)
  expect((await request("/raw/webhook/gh", signed)).status).toBe(202)
  expect((await request("/webhook/gh", signed)).status).toBe(500)
  expect(logged).toEqual([expect.stringContaining("before any body parser")])
  expect((await request("/")).text).toBe("host")
})

it("leaves the host's own WebSockets to it, and refuses those that nobody takes", async () => {
  const server = createServer().on("upgrade", nodeHandler(await scratchApp(), options).upgrade)
  const origin = await listen(server)
  await expect(connect(origin, "chat")).rejects.toThrow("404")
  const own = new WebSocketServer({ noServer: true })
  server.on("upgrade", (request, socket, head) =>
    own.handleUpgrade(request, socket, head, (ws) => ws.send('{"type":"own"}')),
  )
  await (await connect(origin, "chat")).until("own")
})

it("mounts in a production build of Next.js", { timeout: 240_000 }, async () => {
  const [cwd, repo] = [scratchFolder(), join(import.meta.dirname, "../../..")]
  cpSync(join(import.meta.dirname, "next-app"), cwd, { recursive: true })
  // A copy, because Next.js leaves a package out of its bundle only if it really lies in node_modules.
  const modules = join(cwd, "node_modules")
  for (const name of ["package.json", "dist"])
    cpSync(join(repo, name), join(modules, "stillrun", name), { recursive: true })
  symlinkSync(join(repo, "node_modules"), join(modules, "stillrun/node_modules"))
  for (const name of ["next", "react", "react-dom"]) symlinkSync(join(repo, "node_modules", name), join(modules, name))
  const env = { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1", STILLRUN_LEDGER: "", HOME: cwd }
  const next = join(repo, "node_modules/next/dist/bin/next")
  await promisify(execFile)(process.execPath, [next, "build", "--no-lint", "--experimental-build-mode", "compile"], {
    cwd,
    env,
  })

  const server = spawn(process.execPath, [next, "start", "--hostname", "127.0.0.1", "--port", "0"], { cwd, env })
  onTestFinished(async () => void (server.kill("SIGKILL") && (await once(server, "close"))))
  let output = ""
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (output += text))
  await expect.poll(() => output, { timeout: 60_000 }).toContain("Ready")
  await checkMounted(`${/http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0]}${basePath}`)
})
