import { createHmac } from "node:crypto"
import { fetchHandler } from "stillrun/http"
import { defineTool } from "stillrun/pipeline"
import { openReader } from "stillrun/recorder"
import { expect, it } from "vitest"
import { scratchStore } from "../../../test/support/scratch-app.js"
import { authorize, served } from "./support.js"

const tools = [defineTool({ name: "say", run: (input: { text: unknown }) => input.text })]
const greet = { name: "greet", steps: [{ tool: "say", inputs: { text: { $param: "text" } } }] }

it("saves, lists and runs an instance's pipelines", async () => {
  const store = scratchStore()
  const { app, as, request } = await served({}, { tools, store })
  const [alice, scope] = [as("alice").pipelines, { instance: "shop" }]
  await expect(alice.save(greet, scope)).rejects.toMatchObject({ status: 404 })
  await app.pipelines.allow("say", { ...scope, owner: "alice" })
  expect(await alice.save(greet, scope)).toEqual({ ok: true, name: "greet" })
  expect(await alice.get("greet", scope)).toEqual(greet)
  expect(await alice.list(scope)).toMatchObject([{ name: "greet", steps: 1, valid: true }])
  const run = await alice.run("greet", { text: "hi" }, scope)
  expect((await run.result()).output).toBe("hi")
  expect(await alice.runs({ ...scope, pipeline: "greet", limit: 1 })).toMatchObject([
    { runId: run.id, trigger: "api", params: { text: "hi" }, status: "finished" },
  ])
  expect(JSON.stringify(await app.events(run.id))).toContain("user:alice")

  const at = "/api/instances/shop/pipelines"
  const put = (body: unknown) => request(`${at}/greet`, { as: "alice", method: "PUT", body })
  expect((await put({ steps: [{ tool: "nope" }] })).json.error.problems).toMatchObject([{ path: "steps[0].tool" }])
  for (const body of ["{", "[]", "", { ...greet, name: "other" }]) expect((await put(body)).status).toBe(400)
  expect((await put({ ...greet, description: "x".repeat(2 ** 20) })).status).toBe(413)
  for (const body of ["{", { params: [] }]) expect((await request(`${at}/greet/run`, { body })).status).toBe(400)
  expect((await request(`${at}/other/run`, { body: {} })).status).toBe(404)
  await app.pipelines.disallow("say", scope)
  expect(await request(`${at}/greet/run`, { body: {} })).toMatchObject({ status: 400, tag: "PipelineInvalid" })
  expect(await alice.runs(scope)).toHaveLength(1)
  const reader = await openReader({ path: store })
  expect(await reader.query({ kind: "pipeline_saved" }).finally(() => reader.close())).toMatchObject([
    { payload: { instance: "shop", pipeline: "greet", by: "user:alice" } },
  ])
})

it("lets nobody start a pipeline as a flow, which would pass by its instance's permissions", async () => {
  const { app, as } = await served({}, { tools, flows: [], pipelines: [greet] })
  const { run } = await app.snapshot((await app.pipelines.run("greet", { text: "hi" })).id)
  for (const caller of [as("alice"), as("root")]) {
    expect(await caller.flows()).toEqual([])
    await expect(caller.launch(run.flow, run.input)).rejects.toMatchObject({ status: 404 })
  }
})

it("starts a pipeline from its webhook once for each delivery, signed if that is asked for", async () => {
  const { app, request } = await served({}, { tools, pipelines: [greet] })
  const { id, token } = await app.pipelines.createWebhook("greet")
  const post = (body: string, headers = {}) => request(`/webhook/${token}`, { as: null, body, headers })
  const first = await post('{"text":"json"}', { "webhook-id": "1" })
  expect([first.status, await app.result(first.json.runId)]).toMatchObject([202, { output: "json" }])
  expect((await post('{"text":"again"}', { "webhook-id": "1" })).json).toEqual({ ...first.json, created: false })
  const plain = await post("just text", { "content-type": "text/plain" })
  expect(await app.result(plain.json.runId)).toMatchObject({ output: "just text" })
  expect((await post("{")).status).toBe(400)

  const signed = fetchHandler(app, { authorize, webhooks: { [token]: { verify: { github: "s3cret" } } } })
  const body = '{"text":"signed"}'
  const send = async (secret: string) => {
    const headers = { "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}` }
    return (await signed(new Request(`http://test/webhook/${token}`, { method: "POST", body, headers }))).status
  }
  expect([await send("wrong"), await send("s3cret")]).toEqual([401, 202])

  await app.pipelines.disableWebhook(id)
  const unknown = await request("/webhook/unknown", { as: null, body: "{}" })
  expect([unknown.status, (await post("{}")).text]).toEqual([404, unknown.text])
  expect(await app.pipelines.runs()).toHaveLength(3)
})
