// node bench/bodies.mjs [pattern]
// The longest block of the event loop while the worst bodies within the limits are taken, each in a new process. It is
// the CPU time of the main thread between two turns, so other work on the machine adds little. It needs Linux.
import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { defineFlow, open } from "stillrun"
import { fetchHandler } from "stillrun/http"

const BYTES = 16_000_000
const TOKEN = "0123456789abcdef0123456789abcdef"
/** Just within the limits on a body's parts. */
const [VALUES, CONTAINERS, KEYS] = [1_999_000, 799_000, 149_000]

const many = (count, item) => Array.from({ length: count }, (_, n) => item(n)).join()
const tagged = (type, value) => `{"$stillrun":"${type}","value":${value}}`

const values = {
  text: () => `"${"é".repeat(BYTES / 2)}"`,
  rows: () => `[${many(200_000, (n) => `{"id":${n},"name":"Customer ${n}","email":"c${n}@example.com","paid":true}`)}]`,
  strings: () => `[${many(VALUES, (n) => `"${n.toString(36)}"`)}]`,
  keys: () => `{${many(KEYS, (n) => `"k${n}":0`)}}`,
  shapes: () => `[${many(CONTAINERS, (n) => `{"k${n % KEYS}":0}`)}]`,
  arrays: () => `[${many(CONTAINERS, () => "[0,0]")}]`,
  deep: () => "[".repeat(CONTAINERS) + "]".repeat(CONTAINERS),
  map: () => tagged("Map", `[${many(CONTAINERS, (n) => `[${n},0]`)}]`),
  set: () => tagged("Set", `[${many(VALUES, (n) => n)}]`),
  base64: () => tagged("Buffer", `"${"AAAA".repeat(BYTES / 4)}\\n"`),
  bigInts: () => `[${many(200, () => tagged("BigInt", `"${"9".repeat(10_000)}"`))}]`,
  urls: () => `[${many(470_000, () => tagged("URL", '"a:b"'))}]`,
  tooMany: () => `[${many(5_000_000, () => "[]")}]`,
}

const cases = {
  ...Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, () => ["api/runs", `{"flow":"f","input":${value()}}`]]),
  ),
  options: () => ["api/runs", values.keys()],
  tags: () => ["api/runs", `{"flow":"f","tags":[${many(VALUES, () => 0)}]}`],
  webhook: () => [`webhook/${TOKEN}`, values.keys()],
  async answer(app) {
    const { id } = await app.decisions.create({ questions: [{ text: "Which?", kind: "text" }] })
    return [`api/decisions/${id}/answer`, `{"responseId":"r","answers":${values.keys()}}`]
  },
  pipeline: () => ["api/instances/i/pipelines/p", `{"name":"p","steps":[${many(340_000, () => "{}")}]}`, "PUT"],
}

const threadMillis = () => Number(readFileSync("/proc/thread-self/schedstat", "utf8").split(" ")[0]) / 1e6

async function measure(name) {
  const app = await open({ store: ":memory:", flows: [defineFlow({ name: "f", run: async () => {} })] })
  const handle = fetchHandler(app, {
    authorize: () => ({ id: "a", admin: true }),
    webhooks: { [TOKEN]: { handle: ({ body }) => ({ flow: "f", input: body }) } },
  })
  await handle(new Request("http://localhost/api/runs"))
  const [path, body, method = "POST"] = await cases[name](app)
  const request = new Request(`http://localhost/${path}`, { method, body: Buffer.from(body) })
  let [last, longest] = [threadMillis(), 0]
  const turn = () => {
    longest = Math.max(longest, threadMillis() - last)
    last = threadMillis()
  }
  const timer = setInterval(turn, 1)
  const response = await handle(request)
  const { runId, error } = await response.json()
  if (runId) await app.result(runId)
  turn()
  clearInterval(timer)
  await app.close()
  return `${Math.round(longest)} ms, ${response.status} ${error?.message.slice(0, 70) ?? ""}`
}

const [, script, first = "", name] = process.argv
if (first === "--one") console.log(await measure(name))
else {
  for (const name of Object.keys(cases).filter((name) => new RegExp(first).test(name))) {
    console.log(name, String(execFileSync(process.execPath, [script, "--one", name])).trim())
  }
}
