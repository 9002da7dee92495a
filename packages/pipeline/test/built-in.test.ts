import { text } from "node:stream/consumers"
import { httpTool } from "stillrun/pipeline"
import { fakeConnector, fakeTool } from "stillrun/testing"
import { expect, it } from "vitest"
import { failureOf, inMemory, serve, start, withoutAudit } from "./support.js"

it("reshapes lists", async () => {
  const app = await inMemory()
  const call = async (name: string, input: object) => (await app.tools.runTool(name, {}, input)).content
  const items = [
    { id: 0, v: 0 },
    { id: 1, v: "12" },
    { id: 2, v: null },
    { id: 3 },
    { id: 4, v: [{ a: 1 }] },
    { id: 5, v: "" },
  ]
  const kept = async (where: unknown, any?: boolean) =>
    (await call("map", { items: await call("filter", { items, where, any }), pluck: "id" })) as Array<number>
  const cases: Array<[string, unknown, string]> = [
    ["exists", undefined, "0145"],
    ["missing", undefined, "23"],
    ["truthy", undefined, "14"],
    ["falsy", undefined, "0235"],
    ["eq", [{ a: 1 }], "4"],
    ["eq", null, "2"],
    ["ne", 0, "12345"],
    ["in", [0, "12"], "01"],
    ["contains", "2", "1"],
    ["contains", { a: 1 }, "4"],
    ["gt", 9, "1"],
    ["gte", 0, "01"],
    ["lt", 1, "0"],
    ["lte", "12", "01"],
  ]
  for (const [op, value, ids] of cases) expect((await kept({ field: "v", op, value })).join(""), op).toBe(ids)
  const two = [
    { field: "id", op: "gt", value: 3 },
    { field: "v", op: "truthy" },
  ]
  expect([await kept(two), await kept(two, true)]).toEqual([[4], [1, 4, 5]])
  expect(await call("filter", { items, where: { op: "gt" } })).toContain("needs a number")
  expect(await call("filter", { items, where: [{ op: "is", feild: "v" }] })).toMatch(/mean "field".*one of exists/)

  expect(
    await call("map", { items: [{ a: { b: 1 }, c: 2 }], fields: { "x.y": "a.b", z: "no" }, set: { k: 1 } }),
  ).toEqual([{ x: { y: 1 }, k: 1 }])
  expect(await call("flatten", { items: [{ l: [1, [2]] }, { l: [3] }], field: "l" })).toEqual([1, [2], 3])
  expect(await app.tools.runTool("slice", {}, { items: [1, 2, 3, 4], offset: 1, limit: 1 })).toMatchObject({
    content: [2],
    report: { skipped: 3 },
  })
  const fenced = [
    '{"a":"```"}',
    '```json\n{"a":"```"}\n```',
    'Here:\r\n```\r\n{"a":"```"}\r\n```\r\nOr ```this```.',
    '```{"a":"```"}```',
  ]
  for (const text of fenced) expect(await call("parseJson", { text })).toEqual({ a: "```" })
  expect(
    await app.tools.runTool("parseJson", {}, { items: [{ t: "[1]" }, { t: "no" }], field: "t", as: "v" }),
  ).toMatchObject({
    content: [{ t: "[1]", v: [1] }, { t: "no" }],
    report: { errors: 1, detail: expect.stringContaining("first for record 1") },
  })
})

it("shows failed records and capped sweeps in the run's record", async () => {
  const page = fakeTool("page", ({ cursor = 0 }) => ({ items: [{ id: cursor }], next: cursor < 6 ? cursor + 1 : null }))
  let [open, most] = [0, 0]
  const keys = new Set<string>()
  const rate = fakeTool("rate", async ({ n }, { idempotencyKey }) => {
    keys.add(idempotencyKey)
    most = Math.max(most, ++open)
    await expect.poll(() => most, { interval: 1, timeout: 30_000 }).toBeGreaterThanOrEqual(4)
    open--
    if (n === 1) throw new Error("no rating")
    return { stars: n }
  })
  const app = await inMemory({ tools: [page, rate, fakeTool("stuck", { items: [], next: "a" })] })
  const steps = [
    { tool: "fanOut", inputs: { tool: "page" }, bind: "all" },
    {
      tool: "enrich",
      inputs: { items: { $ref: "all.items" }, tool: "rate", fields: { n: "id" }, pick: "stars", as: "r.stars" },
    },
    { tool: "slice", inputs: { items: { $ref: "step1" }, limit: 3 } },
  ]
  const { output } = await (await start(app, { steps })).result()
  expect([output, most, keys.size]).toEqual([[{ id: 0, r: { stars: 0 } }, { id: 1 }, { id: 2, r: { stars: 2 } }], 4, 5])
  expect((await app.pipelines.runs())[0]).toMatchObject({
    ...{ status: "finished", seen: 3, errors: 1, skipped: 2, capped: true },
    detail: expect.stringMatching(/cap of 5 pages.*1 of 5 records.*no rating.*dropped 2/),
  })
  const whole = await start(app, {
    steps: [{ tool: "fanOut", inputs: { tool: "page", maxPages: 7 } }],
    sink: { collection: "c" },
  })
  expect(await whole.result()).toMatchObject({ output: { pages: 7, hasMore: false }, sunk: { added: 7 } })
  expect((await app.pipelines.runs({ limit: 1 })).map(({ capped }) => capped)).toEqual([undefined])
  const said = async (name: string, input: object) => (await app.tools.runTool(name, {}, input)).content
  expect(await said("fanOut", { tool: "page", maxPages: 1 })).toMatchObject({ hasMore: true, cursor: 1 })
  expect(await said("fanOut", { tool: "page", maxPages: 51 })).toContain("<= 50")
  expect(await said("fanOut", { tool: "stuck" })).toContain("twice")
  expect(await said("fanOut", { tool: "page", items: "rows" })).toContain("not an array")
  expect(await said("enrich", { items: [], tool: "rate", as: "r", concurrency: 21 })).toContain("<= 20")
  expect(await said("enrich", { items: [{}], tool: "rat", as: "r" })).toContain('mean "rate"')
})

it("emits only new and changed records from dedupeUpsert, for which the sink stands down", async () => {
  const app = await inMemory()
  const steps = [
    { tool: "dedupeUpsert", inputs: { items: { $param: "items" }, collection: "c", key: "id", emit: "lead" } },
  ]
  const sweep = async (items: Array<object>) => {
    const run = await start(app, { steps, sink: { collection: "c" } }, { items })
    await run.result()
    const emitted = (await app.events(run.id)).filter(({ kind }) => kind === "step_emitted")
    return emitted.map(({ payload: { name, data } }) => `${name} ${data.change} ${data.record.id}`)
  }
  expect(await sweep([{ id: 1 }, { id: 2 }])).toEqual(["lead added 1", "lead added 2"])
  expect(await sweep([{ id: 1 }, { id: 2, hot: true }, { id: 3 }])).toEqual(["lead updated 2", "lead added 3"])
  expect(withoutAudit(await app.pipelines.collection("c"))).toEqual([{ id: 1 }, { id: 2, hot: true }, { id: 3 }])
  expect((await app.pipelines.runs())[0]).toMatchObject({
    seen: 3,
    added: 1,
    updated: 2,
    detail: expect.stringContaining("stood down"),
  })
})

it("reaches only the allowed hosts with http, redirects included", async () => {
  const forbidden = await serve((_, response) => response.end("private"))
  const partner = await serve((_, response) => response.end("partner"))
  const api = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost")
    if (pathname === "/go") return response.writeHead(302, { location: searchParams.get("to") ?? request.url }).end()
    if (pathname === "/big") return response.end("x".repeat(5000))
    if (pathname === "/hang") return
    const { method, url, headers } = request
    response.writeHead(pathname === "/fail" ? 401 : 200, { "content-type": "application/json", "set-cookie": "a=b" })
    response.end(JSON.stringify({ method, url, body: await text(request), auth: headers.authorization }))
  })
  const crm = fakeConnector("crm")
  const hosts = [api.host, partner.host]
  const app = await inMemory({
    tools: [
      crm,
      httpTool({ hosts, connector: "crm", maxBytes: 1000 }),
      httpTool({ name: "get", hosts: [api.host, "127.0.0.1"], methods: ["GET"], timeout: 300 }),
    ],
  })
  const said = async (url: string, more = {}, name = "http") =>
    (await app.tools.runTool(name, {}, { url, ...more })).content
  expect(await said(api.url)).toContain("no write consent")
  await app.pipelines.consent("crm")

  const answer = await said(`${api.url}/x?a=1`, { method: "POST", query: { b: ["&", 2] }, body: { n: 1 } })
  expect(answer).toMatchObject({
    status: 200,
    body: { method: "POST", url: "/x?a=1&b=%26&b=2", body: '{"n":1}', auth: "Bearer [redacted]" },
  })
  expect(answer).not.toHaveProperty("headers.set-cookie")
  expect(api.requests[0].headers).toMatchObject({
    authorization: `Bearer ${crm.minted[0]}`,
    "idempotency-key": expect.any(String),
  })
  expect(await said(`${api.url}/go?to=/x`, { method: "POST", body: "x" })).toMatchObject({
    body: { method: "GET", body: "", auth: "Bearer [redacted]" },
  })
  expect(await said(`${api.url}/go`, { query: { to: partner.url }, headers: { "x-key": "k" } })).toMatchObject({
    body: "partner",
  })
  expect(Object.keys(partner.requests[0].headers).filter((name) => /auth|x-key/.test(name))).toEqual([])

  const refused = `httpTool({ hosts: ["${forbidden.host}"] })`
  expect(await said(forbidden.url)).toContain(refused)
  expect(await said(forbidden.url, {}, "get")).toContain(refused)
  for (const to of [forbidden.url, `//${forbidden.host}/`, `/go?to=${forbidden.url}`])
    expect(await said(`${api.url}/go`, { query: { to } })).toContain(refused)
  expect(await said(`http://${api.host}@${forbidden.host}/`)).toContain("credentials")
  expect(await said(`${api.url}/go`, { query: { to: "data:,x" } })).toContain("not to http(s)")
  const bare = await inMemory()
  expect(await failureOf(await start(bare, { steps: [{ tool: "http", inputs: { url: forbidden.url } }] }))).toContain(
    refused,
  )
  expect(forbidden.requests).toEqual([])

  expect(await said(`${api.url}/fail?key=k`)).toMatch(
    /^GET http:[^?]*\/fail failed: it answered 401 .*Bearer \[redacted\]/,
  )
  expect(await said(`${api.url}/go`)).toContain("more than 5 times")
  expect(await said(`${api.url}/big`)).toContain("limit of 1000 bytes")
  expect(await said(`${api.url}/hang`, {}, "get")).toContain("took over 300 ms")
  expect(await said(api.url, { method: "DELETE" }, "get")).toContain("one of GET")
  expect(await said(api.url, { headers: { a: "b\r\nc: d" } })).toContain("invalid header")
  expect(() => httpTool({ hosts: [api.url] })).toThrow("no scheme or path")
})
