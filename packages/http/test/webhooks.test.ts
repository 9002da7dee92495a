import { createHmac } from "node:crypto"
import { type Delivery, fetchHandler, type Webhook } from "stillrun/http"
import { describe, expect, it } from "vitest"
import { onEachStore } from "../../../test/support/apps.js"
import { scratchApp } from "../../../test/support/scratch-app.js"
import { authorize, echo, inbox, served, upTo } from "./support.js"

const TOKEN = "a-token-of-twenty-characters"
const KEY = Buffer.from("the key of these tests")
const SECRET = `whsec_${KEY.toString("base64")}`

const start = ({ body }: Delivery) => ({ flow: echo, input: body })

const fromGitHub = (body: string, id: string, secret = "s3cret") => ({
  as: null,
  body,
  headers: {
    "x-github-event": "push",
    "x-github-delivery": id,
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  },
})

function standard(body: string, id: string, age = 0) {
  const timestamp = String(Math.floor(Date.now() / 1000) - age)
  const signature = createHmac("sha256", KEY).update(`${id}.${timestamp}.${body}`).digest("base64")
  const headers = { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,AAAA v1,${signature}` }
  return { as: null, body, headers }
}

onEachStore("a delivery that comes ten times at once, to two servers,", (fresh) => {
  it("starts one run, signals once, or does both once", async () => {
    const verify = { standard: SECRET }
    const webhooks: Record<string, Webhook> = {
      start: { verify, handle: () => ({ flow: echo, input: Math.random(), owner: "alice" }) },
      both: { verify, handle: ({ body }) => ({ flow: inbox, id: "cart", signal: { name: "note", payload: body } }) },
      signal: { verify, handle: ({ body }) => ({ run: "cart", signal: { name: "note", payload: body } }) },
    }
    const store = await fresh()
    const servers = [await served({ webhooks }, { store }), await served({ webhooks }, { store })]
    const [{ app, request }] = servers
    const flood = async (name: string, body: string, id: string) => {
      const answers = await Promise.all(
        upTo(10).map((n) => servers[n % 2].request(`/webhook/${name}`, standard(body, id))),
      )
      expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([202]))
      expect(new Set(answers.map(({ json }) => json.runId)).size).toBe(1)
      return answers.filter(({ json }) => json.created).length
    }
    expect([await flood("start", "1", "a"), await flood("start", "1", "b")]).toEqual([1, 1])
    expect((await app.list({ flow: "echo", owner: "alice" })).runs).toHaveLength(2)
    expect([await flood("both", "1", "a"), await flood("both", "2", "b"), await flood("signal", "3", "a")]).toEqual([
      1, 0, 0,
    ])
    await app.signal("cart", "done")
    expect(await app.result("cart")).toEqual([1, 2, 3])
    expect((await app.events("cart"))[0].payload.by).toBe("webhook")
    expect((await request("/webhook/signal", standard("3", "a"))).status).toBe(202)
    expect((await request("/webhook/signal", standard("4", "late"))).tag).toBe("RunEnded")
  })
})

describe("a webhook", () => {
  it("checks GitHub's signature over the exact bytes, with any of its secrets", async () => {
    const { app, request } = await served({
      webhooks: { gh: { verify: { github: ["new", "s3cret"] }, handle: start } },
    })
    const good = fromGitHub('{ "ref":  "é" }\n', "1")
    const bad = [
      { ...good, body: '{"ref":"é"}' },
      { ...good, body: "" },
      { ...good, headers: { "x-github-delivery": "1" } },
      { ...good, headers: { "x-hub-signature-256": "sha256=1" } },
      fromGitHub(good.body, "1", "other"),
    ]
    for (const one of bad) expect(await request("/webhook/gh", one)).toMatchObject({ status: 401, tag: "BadSignature" })
    expect((await app.list()).runs).toEqual([])
    expect(await app.result((await request("/webhook/gh", good)).json.runId)).toEqual({ ref: "é" })
    expect((await request("/webhook/gh", good)).json.created).toBe(false)
    const form = fromGitHub(`payload=${encodeURIComponent('{"a":"b c"}')}`, "2")
    const headers = { ...form.headers, "content-type": "application/x-www-form-urlencoded" }
    expect(await app.result((await request("/webhook/gh", { ...form, headers })).json.runId)).toEqual({ a: "b c" })
  })

  it("refuses a Standard Webhooks message that is old, early, changed or renamed", async () => {
    const { app, request } = await served({ webhooks: { std: { verify: { standard: SECRET }, handle: start } } })
    const good = standard("{}", "1")
    const renamed = { ...good, headers: { ...good.headers, "webhook-id": "2" } }
    for (const one of [standard("{}", "1", 600), standard("{}", "1", -600), { ...good, body: "[]" }, renamed]) {
      expect((await request("/webhook/std", one)).status).toBe(401)
    }
    expect((await app.list()).runs).toEqual([])
  })

  it("takes text, ignores what its handler ignores, and keeps its token out of the ledger and the log", async () => {
    const logged: Array<string> = []
    const handle = (delivery: Delivery) => {
      if (delivery.body === "throw") throw new Error("a bug")
      if (delivery.body === "typo") return { flow: echo, inptu: 1 }
      return delivery.body === "ignore" ? undefined : start(delivery)
    }
    const options = { webhooks: { [TOKEN]: { handle } }, bodyLimit: 100 }
    const { app, request } = await served(options, { logger: (line) => logged.push(line) })
    const post = (body: string, headers = {}) => request(`/webhook/${TOKEN}`, { as: null, body, headers })
    expect((await post('"ignore"')).json).toEqual({ ok: true })
    const refused = [await post("{"), await post("1".repeat(101)), await post('"throw"'), await post('"typo"')]
    expect(refused.map(({ status }) => status)).toEqual([400, 413, 500, 500])
    expect((await post("1", { origin: "https://other.example" })).status).toBe(403)
    expect((await app.list()).runs).toEqual([])
    const { runId } = (await post("a=b", { "content-type": "text/plain", "idempotency-key": "k" })).json
    expect(await app.result(runId)).toEqual({ text: "a=b" })
    expect((await post("1")).json.runId).not.toBe((await post("1")).json.runId)
    expect(logged).toEqual([expect.stringContaining("a bug"), expect.stringContaining('Did you mean "input"')])
    expect(JSON.stringify([logged, await app.events(runId)])).not.toContain(TOKEN)
  })

  it("is refused at start-up if anyone could call it", async () => {
    const app = await scratchApp()
    const mount = (webhook: unknown) => () => fetchHandler(app, { authorize, webhooks: { short: webhook as Webhook } })
    expect(mount({ handle: start })).toThrow("at least 20 characters")
    expect(mount({ verify: { github: undefined } })).toThrow("environment variable")
    expect(mount({ verify: { github: [] } })).toThrow("empty")
    expect(mount({ verify: {} })).toThrow("{ github: secret }")
    expect(mount({ verify: { standard: "whsec_!" } })).toThrow("not base64")
  })
})
