import { createServer } from "node:http"
import { buffer } from "node:stream/consumers"
import { defineTool, httpTool } from "stillrun/pipeline"
import { expect, it } from "vitest"
import { listen } from "../../http/test/support.js"
import { inMemory, outputOf } from "./support.js"

it("passes large integers and bytes through the http tool unchanged", async () => {
  const png = Buffer.from("89504e470d0a1a0a00fffe", "hex")
  const got: Array<[unknown, Buffer]> = []
  const url = await listen(
    createServer(async (request, response) => {
      got.push([request.headers["content-type"], await buffer(request)])
      const isImage = request.url === "/image"
      response
        .setHeader("content-type", isImage ? "image/png" : "application/json")
        .end(isImage ? png : '{"id":1874097816571961839,"n":2}')
    }),
  )
  const app = await inMemory({ tools: [httpTool({ hosts: [new URL(url).host] })] })
  const steps = [
    { tool: "http", bind: "image", inputs: { url: `${url}/image` } },
    { tool: "http", inputs: { url, method: "PUT", body: { $ref: "image.body" } } },
  ]
  expect(await outputOf(app, { steps })).toMatchObject({ body: { id: "1874097816571961839", n: 2 } })
  await app.tools.runTool("http", {}, { url, method: "POST", body: { id: -1874097816571961839n, text: "1n" } })
  expect(got.slice(1)).toEqual([
    ["application/octet-stream", png],
    ["application/json", Buffer.from('{"id":-1874097816571961839,"text":"1n"}')],
  ])
})

it.each<[string, string, unknown]>([
  ["application/pdf;charset=UTF-8", "25504446e2e3", Uint8Array.of(0x25, 0x50, 0x44, 0x46, 0xe2, 0xe3)],
  ['image/png; charset="binary"', "8950", Uint8Array.of(0x89, 0x50)],
  ["application/xml; charset=utf-8", "c3a9", "é"],
  ["application/xml; charset=iso-8859-1", "e9", "é"],
])("loses nothing of an answer of the type %s", async (type, hex, body) => {
  const url = await listen(
    createServer((_, response) => response.setHeader("content-type", type).end(Buffer.from(hex, "hex"))),
  )
  const app = await inMemory({ tools: [httpTool({ hosts: [new URL(url).host] })] })
  expect(await outputOf(app, { steps: [{ tool: "http", inputs: { url } }] })).toMatchObject({ body })
})

const DRAFT_04 = "http://json-schema.org/draft-04/schema#"
const PAIR = { type: "array", items: [{ type: "string" }, { type: "number" }], additionalItems: false }

it.each<[string, object, object, unknown, unknown]>([
  ["a pattern that the u flag refuses", {}, { type: "string", pattern: "^[\\w-.]+\\@\\w+$" }, "a.b@c", "a b@c"],
  ["a pattern that needs the u flag", {}, { type: "string", pattern: "^\\p{L}+$" }, "é", "1"],
  [
    "draft 04's id and bounds",
    { $schema: DRAFT_04, id: "urn:tool" },
    { minimum: 0, exclusiveMinimum: true, maximum: 5, exclusiveMaximum: false },
    5,
    0,
  ],
  [
    "a tuple of draft 2019-09",
    { $schema: "https://json-schema.org/draft/2019-09/schema" },
    PAIR,
    ["a", 1],
    ["a", 1, 2],
  ],
  ["a tuple that names no draft", {}, PAIR, ["a", 1], [1, "a"]],
  [
    "nullable beside a reference",
    { $defs: { name: { type: "string" } } },
    { $ref: "#/$defs/name", nullable: true },
    null,
    1,
  ],
  ["nullable beside a type", {}, { type: "string", nullable: true }, null, 1],
  ["nullable that is false", {}, { enum: [1], nullable: false }, 1, null],
  ["required as a flag", {}, { type: "string", required: true }, "a", 1],
  [
    "data that looks like a keyword",
    {},
    { properties: { id: { const: { id: 1, nullable: true } } } },
    { id: { id: 1, nullable: true } },
    { id: {} },
  ],
])("checks a tool's input by a schema with %s", async (_title, root, value, fits, misfits) => {
  const input = { ...root, type: "object", properties: { value } }
  const app = await inMemory({ tools: [defineTool({ name: "t", input, run: () => "ran" })] })
  const said = async (value: unknown) => (await app.tools.runTool("t", {}, { value })).content
  expect([await said(fits), await said(misfits)]).toEqual(["ran", expect.stringContaining("does not fit its schema")])
})
