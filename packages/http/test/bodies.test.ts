import { defineFlow } from "stillrun"
import { fetchHandler } from "stillrun/http"
import { expect, it } from "vitest"
import { scratchApp } from "../../../test/support/scratch-app.js"

const TOKEN = "0123456789abcdef0123456789abcdef"
const many = (count: number, item: (n: number) => string) => Array.from({ length: count }, (_, n) => item(n)).join()

async function poster(bodyLimit?: number) {
  const app = await scratchApp({ store: ":memory:", flows: [defineFlow({ name: "f", run: async () => {} })] })
  const webhooks = { [TOKEN]: { handle: () => undefined } }
  const handle = fetchHandler(app, { authorize: () => ({ id: "a", admin: true }), webhooks, bodyLimit })
  return (path: string, body: string) => handle(new Request(`http://localhost/${path}`, { method: "POST", body }))
}

it("refuses a body with too many parts before parsing it, unless bodyLimit is raised", async () => {
  const [post, postMore] = [await poster(), await poster(64 * 1024 * 1024)]
  const keys = `{${many(160_000, (n) => `"k${n}":0`)}}`
  for (const [part, json] of [
    ["values", `[${"0,".repeat(2_100_000)}`],
    ["objects and arrays", "[".repeat(900_000)],
    ["distinct keys", keys],
  ] as const) {
    for (const path of ["api/runs", `webhook/${TOKEN}`]) {
      const response = await post(path, json)
      expect([response.status, (await response.json()).error.message]).toEqual([413, expect.stringContaining(part)])
    }
  }
  expect((await postMore(`webhook/${TOKEN}`, keys)).ok).toBe(true)
})

it("refuses too many long BigInts, and takes many short ones", async () => {
  const post = await poster()
  const launch = async (count: number, digits: number) => {
    const input = many(count, () => `{"$stillrun":"BigInt","value":"${"9".repeat(digits)}"}`)
    return (await post("api/runs", `{"flow":"f","input":[${input}]}`)).status
  }
  expect([await launch(201, 10_000), await launch(2000, 78)]).toEqual([400, 202])
})

it("takes many rows of one shape, and any punctuation in text", async () => {
  const post = await poster()
  const rows = `[${many(50_000, () => '{"a":1,"b":2,"c":3,"d":4}')}]`
  for (const input of [rows, JSON.stringify(`\\"${"[,".repeat(2_100_000)}`)])
    expect((await post("api/runs", `{"flow":"f","input":${input}}`)).status).toBe(202)
  expect((await post(`webhook/${TOKEN}`, "a,".repeat(2_100_000))).ok).toBe(true)
})
