import assert from "node:assert/strict"
import { once } from "node:events"
import { Project } from "./project.mjs"

/** Builds .ci/host/next with no settings, and takes a run on each store through a `kill -9` of its server. */
export async function checkNext(host, stores) {
  const app = new Project(host.path("next"), host.env)
  const next = host.path("node_modules/next/dist/bin/next")
  await app.run("node", next, "build")

  async function serve(store, use) {
    const server = app.with({ STORE: store }).start("node", next, "start", "--hostname", "127.0.0.1", "--port", "0")
    const exited = once(server, "exit")
    let output = ""
    try {
      await new Promise((resolve, reject) => {
        server.stderr.on("data", (text) => (output += text))
        server.stdout.on("data", (text) => {
          output += text
          if (output.includes("Ready")) resolve()
        })
        exited.then(() => reject(new Error("Next.js ended.")))
      })
      const origin = /http:\/\/127\.0\.0\.1:\d+/.exec(output)[0]
      await use(async (path, body) => {
        const post = body && {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify(body),
        }
        const response = await fetch(`${origin}/stillrun${path}`, post)
        assert.ok(response.ok, `${path} gave ${response.status}.`)
        return response.text()
      })
    } catch (error) {
      throw new Error(output, { cause: error })
    } finally {
      server.kill("SIGKILL")
      await exited
    }
  }

  for (const store of stores) {
    await serve(store, async (request) => {
      assert.match(await request("/"), /console\.js/)
      assert.ok((await request("/assets/console.js")).length > 100_000)
      await request("/api/runs", { flow: "inbox", id: "next" })
    })
    await serve(store, async (request) => {
      await request("/api/runs/next/signals/done", {})
      // The stream ends when the run does.
      await request("/api/runs/next/stream")
      assert.equal(JSON.parse(await request("/api/runs/next")).run.status, "finished")
    })
  }
}
