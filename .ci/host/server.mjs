// node server.mjs <store>
// To be bundled: an app that asks its own HTTP API for everything that stillrun loads on demand.
import assert from "node:assert/strict"
import { once } from "node:events"
import { mkdirSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { defineFlow, open } from "stillrun"
import { webConsole } from "stillrun/console"
import { client, nodeHandler } from "stillrun/http"
import { defineTool } from "stillrun/pipeline"

const select = defineFlow({
  name: "select",
  schedule: "0 3 * * *",
  run: (ctx) => ctx.transaction("select", (sql) => sql`SELECT 42 AS n`),
})
const shout = defineTool({ name: "shout", description: "Shouts", input: { type: "object" }, run: () => "HEY" })

async function main() {
  mkdirSync("folder/flows", { recursive: true })
  writeFileSync("folder/flows/one.js", "")
  const app = await open({ store: process.argv[2], flows: [select], tools: [shout] })
  const handler = nodeHandler(app, { console: webConsole, authorize: () => ({ id: "root", admin: true }) })
  const server = createServer(handler).on("upgrade", handler.upgrade).listen(0, "127.0.0.1")
  await once(server, "listening")
  const origin = `http://127.0.0.1:${server.address().port}`

  const run = await client(origin).launch("select")
  assert.deepEqual(await run.result(), [{ n: 42 }])
  assert.match(await (await fetch(origin)).text(), /console\.js/)
  assert.ok((await (await fetch(`${origin}/assets/console.js`)).text()).length > 100_000)
  assert.match(JSON.stringify(await app.tools.runTool("shout", {}, {})), /HEY/)
  await assert.rejects(open({ store: ":memory:", dir: "folder" }), /Keep stillrun out of the bundle/)
  const socket = new WebSocket(`${origin.replace("http", "ws")}/api/ws/runs/${run.id}`)
  await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }))
  socket.close()

  await app.close()
  await handler.close()
  server.close().closeAllConnections()
  console.log("served")
}

main()
