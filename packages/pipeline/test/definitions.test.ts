import { readFileSync } from "node:fs"
import { Ajv } from "ajv"
import * as FastCheck from "effect/FastCheck"
import { open } from "stillrun"
import { defineTool } from "stillrun/pipeline"
import { fakeTool } from "stillrun/testing"
import { expect, it } from "vitest"
import { gate } from "../../../test/support/apps.js"
import { project, writeFiles } from "../../../test/support/projects.js"
import { PARAM_KEYS } from "../src/validation/params.js"
import { KEYS } from "../src/validation/shape.js"
import { echo, failureOf, inMemory, outputOf, start, withoutAudit } from "./support.js"

const say = (value: unknown, more = {}) => ({ tool: "echo", inputs: { value }, ...more })

it("reports every problem at once, with its path and the nearest right name", async () => {
  const app = await inMemory({ tools: [echo, fakeTool("pay", 1, { approval: true })] })
  const definition = {
    ...{ $schema: "x", name: " ", sinks: {}, schedule: "soon", sink: { collection: "", mode: "updat" } },
    params: { city: { type: "strng" }, n: { type: "integer", default: "1" } },
    steps: [
      { tool: "ecko", bind: "geo", input: {} },
      say({ a: [{ $ref: "goe.lat" }], "b c": { $ref: "later" } }, { bind: "geo" }),
      {
        tool: "echo",
        inputs: { city: { $param: "citty" }, item: { $param: "item" }, both: { $ref: "geo", or: 1 } },
        bind: "step0",
      },
      "echo",
      { tool: "", inputs: [], bind: "a.b", forEach: "geo", concurrency: 101 },
      { tool: "slice", inputs: { limt: 1 }, bind: "later", retry: { attempts: 0, dely: 1 }, timeout: "soon" },
      { tool: "pay", retry: { attempts: 2 }, inputs: { at: new Date() } },
      say([{ $param: "item.a" }, { $ref: "step0" }, { $ref: 1, also: { $param: "n" } }], {
        bind: "step7",
        forEach: { $ref: "later" },
      }),
    ],
  }
  const expected = [
    ["sinks", 'mean "sink"'],
    ["name", "not blank"],
    ["params.city.type", 'mean "string"'],
    ["params.n.default", "integer"],
    ["sink.collection", "not blank"],
    ["sink.mode", 'mean "update"'],
    ["schedule", "bad cron"],
    ["steps[0].input", 'mean "inputs"'],
    ["steps[0].tool", 'mean "echo"'],
    ["steps[1].inputs.value.a[0]", 'mean "geo"? These exist: geo, step0.'],
    ['steps[1].inputs.value["b c"]', "a later one"],
    ["steps[1].bind", "already"],
    ["steps[2].inputs.city", 'mean "city"'],
    ["steps[2].inputs.item", "forEach"],
    ["steps[2].inputs.both", "stands alone"],
    ["steps[2].bind", "steps[0] always has"],
    ["steps[3]", "must be an object"],
    ["steps[4].tool", "not blank"],
    ["steps[4].inputs", "must be an object"],
    ["steps[4].forEach", "must be an array"],
    ["steps[4].concurrency", "1 to 100"],
    ["steps[4].bind", "dot"],
    ["steps[5].retry.dely", 'mean "delay"'],
    ["steps[5].retry", "attempts"],
    ["steps[5].timeout", "duration"],
    ["steps[5].inputs.limt", 'mean "limit"'],
    ["steps[6].inputs.at", "a Date"],
    ["steps[6].retry", "at most once"],
  ].map(([path, text]) => ({ path, message: expect.stringContaining(text) }))
  expect(await app.pipelines.validate(definition)).toEqual(expected)
  await expect(app.pipelines.save(definition)).rejects.toMatchObject({ _tag: "PipelineInvalid", problems: expected })
  expect(await app.pipelines.list()).toEqual([])
})

it("never throws from validate, and refuses what is too large or deep", async () => {
  const app = await inMemory({ tools: [echo] })
  const cycle: Record<string, unknown> = {}
  cycle.steps = [cycle]
  const nested = (depth: number) => JSON.parse(`${"[".repeat(depth)}${"]".repeat(depth)}`)
  const big = { name: "p", steps: [say("x".repeat(2 ** 20))] }
  const throwing = Object.defineProperty({}, "name", { enumerable: true, get: () => expect.unreachable() })
  const deep = [150, 100_000].map((depth) => ({ name: "p", steps: [say(nested(depth))] }))
  for (const bad of [undefined, null, "p", [], {}, { name: "p", steps: [] }, 1n, cycle, throwing, big, ...deep]) {
    expect(await app.pipelines.validate(bad)).not.toEqual([])
  }
  await expect(app.pipelines.save(big)).rejects.toMatchObject({ _tag: "LimitExceeded" })
  await expect(open({ store: ":memory:", tools: [echo, { ...echo }] })).rejects.toThrow('name "echo"')
  await expect(open({ store: ":memory:", tools: [{ name: "x" } as never] })).rejects.toThrow("tools[0]")
  expect(() => defineTool({ name: "x", scop: "read" } as never)).toThrow('mean "scope"')
})

it("publishes a JSON Schema that has the same keys, and accepts whatever validation does", async () => {
  const schema = JSON.parse(readFileSync("docs/pipeline.schema.json", "utf8"))
  const { step, sink, param } = schema.definitions
  expect([schema, step, step.properties.retry, sink, param].map(({ properties }) => Object.keys(properties))).toEqual([
    ...[KEYS.pipeline, KEYS.step, KEYS.retry, KEYS.sink, PARAM_KEYS],
  ])
  const app = await inMemory()
  expect(step.properties.tool.examples).toEqual((await app.tools.list()).map(({ name }) => name))
  const fits = new Ajv({ strict: false }).compile(schema)
  const sample = readFileSync("examples/pipeline/.stillrun/pipelines/sweep.json", "utf8")
  expect(fits(JSON.parse(sample))).toBe(true)
  const places = [
    "name",
    "params.api",
    "params.api.type",
    "steps.0",
    "steps.0.bind",
    "steps.0.retry.delay",
    "steps.2.forEach",
    "steps.2.timeout",
    "steps.2.inputs",
    "sink.key",
    "sink.mode",
    "schedule",
  ]
  const changes = FastCheck.tuple(FastCheck.constantFrom(...places), FastCheck.jsonValue({ maxDepth: 1 }))
  const seen = new Set<boolean>()
  for (const [place, value] of FastCheck.sample(changes, { seed: 8, numRuns: 300 })) {
    const [definition, keys] = [JSON.parse(sample), place.split(".")]
    keys.slice(0, -1).reduce((part, key) => part[key], definition)[keys.at(-1) as string] = value
    const problems = await app.pipelines.validate(definition)
    expect(JSON.stringify(problems)).not.toContain("A pipeline is JSON")
    if (problems.length === 0) expect(fits(definition), `${place}: ${JSON.stringify(value)}`).toBe(true)
    seen.add(problems.length === 0)
  }
  expect(seen.size).toBe(2)
})

it("resolves references once, layers parameters, and warns of what is missing", async () => {
  const spoil = defineTool<{ list: Array<unknown> }>({ name: "spoil", run: ({ list }) => list.splice(0).length })
  const app = await inMemory({ tools: [echo, spoil, fakeTool("geo", { results: [{ lat: 0 }], sly: { $param: "a" } })] })
  await app.pipelines.configure({ b: "setting", c: "setting", undeclared: 1 })
  const text = { type: "string", default: "default" }
  const value = {
    params: ["a", "b", "c", "item"].map(($param) => ({ $param })),
    ...{ lat: { $ref: "geo.results.0.lat" }, same: { $ref: "step0.results" }, sly: { $ref: "geo.sly" } },
    ...{ gone: { $ref: "geo.nope.x" }, list: [{ $ref: "geo.toString" }], plain: [{ $ref: 1 }, "$ref geo {{a}}", null] },
  }
  const steps = [{ tool: "geo", bind: "geo" }, { tool: "spoil", inputs: { list: { $ref: "geo.results" } } }, say(value)]
  const run = await start(app, { params: { a: text, b: text, c: text, item: text }, steps }, { c: "caller" })
  expect((await run.result()).output).toStrictEqual({
    params: ["default", "setting", "caller", "default"],
    ...{ lat: 0, same: [{ lat: 0 }], sly: { $param: "a" }, list: [null], plain: [{ $ref: 1 }, "$ref geo {{a}}", null] },
  })
  expect((await app.logs(run.id)).data).toContain('step2: the $ref "geo.nope.x" found nothing')
  expect((await app.pipelines.runs())[0].params).toEqual({ a: "default", b: "setting", c: "caller", item: "default" })
  await expect(app.pipelines.run("p", { a: 1 })).rejects.toThrow('"a" must be of the type string')
  await expect(app.pipelines.run("p", [] as never)).rejects.toMatchObject({ _tag: "InvalidInput" })
  await expect(app.pipelines.run("q")).rejects.toMatchObject({
    _tag: "PipelineNotFound",
    message: expect.stringContaining('mean "p"'),
  })
})

it("keeps forEach in order and within its concurrency, and fails it on what is no array", async () => {
  const [full, finished] = [gate(), [] as Array<unknown>]
  let [open, most] = [0, 0]
  const wait = fakeTool("wait", async ({ n }) => {
    most = Math.max(most, ++open)
    if (n === 5) full.open()
    await (n === 0 ? full.promise.then(() => new Promise(setImmediate)) : undefined)
    open--
    finished.push(n)
    return n
  })
  const app = await inMemory({ tools: [wait] })
  const steps = [{ tool: "wait", forEach: { $param: "item" }, concurrency: 2, inputs: { n: { $param: "item.n" } } }]
  const numbers = [0, 1, 2, 3, 4, 5]
  expect(await outputOf(app, { steps }, { item: numbers.map((n) => ({ n })) })).toEqual(numbers)
  expect([most, finished.at(-1)]).toEqual([2, 0])
  expect([await outputOf(app, { steps }, { item: [] }), wait.calls.length]).toEqual([[], 6])
  expect(await failureOf(await start(app, { steps }, { item: "x" }))).toMatch(
    /step0: Tool "wait" .*forEach needs an array/,
  )
})

it("treats __proto__ in a path or key as plain data", async () => {
  const text = `{ "name": "__proto__", "params": { "__proto__": { "type": "object" } }, "steps": [
    { "tool": "echo", "bind": "__proto__", "inputs": { "value": { "__proto__": { "$param": "__proto__" } } } },
    { "tool": "map", "inputs": { "items": [{ "$ref": "__proto__" }, {}], "keep": true,
      "fields": { "constructor.prototype.polluted": "__proto__.id", "__proto__.polluted": "__proto__.id", "not": "constructor" } } }
  ], "sink": { "collection": "__proto__", "key": "__proto__.id" } }`
  const app = await inMemory({ tools: [echo], dir: project({ "pipelines/p.json": text }) })
  for (const _ of [1, 2])
    await (await app.pipelines.run("__proto__", JSON.parse('{ "__proto__": { "id": 7 } }'))).result()
  expect(JSON.stringify(withoutAudit(await app.pipelines.collection("__proto__")))).toBe(
    '[{"__proto__":{"id":7,"polluted":7},"constructor":{"prototype":{"polluted":7}}}]',
  )
  expect("polluted" in {}).toBe(false)
  expect(
    await app.pipelines.validate(JSON.parse('{ "__proto__": { "name": "p" }, "steps": [{ "tool": "constructor" }] }')),
  ).toMatchObject([...[{ path: "__proto__" }, { path: "name" }, { path: "steps[0].tool" }]])
})

it("reads a file as editors and Windows save it, or names its line and cause", async () => {
  const clean = '{\n  "name": "p",\n  "steps": [{ "tool": "echo", "inputs": { "value": "Zürich" } }]\n}\n'
  const dir = project({ "pipelines/._p.json": "\0", "pipelines/notes.txt": "" })
  const app = await inMemory({ tools: [echo], dir })
  const fine = [
    clean,
    `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    clean.replaceAll("\n", "\r"),
    `// mine\n${clean.replace("]\n", "], /* end */\n")}`,
  ]
  for (const text of fine) {
    writeFiles(dir, { "pipelines/p.json": text })
    expect((await (await app.pipelines.run("p")).result()).output).toBe("Zürich")
  }
  const broken: Array<[string | Buffer, RegExp]> = [
    [Buffer.from(`\ufeff${clean}`, "utf16le"), /UTF-16/],
    [Buffer.from(clean, "latin1"), /Windows-1252/],
    [clean.replace('"p"', "“p”"), /line 2: .*straight quotes/],
    [clean.replace('"p",', '"p"').replaceAll("\n", "\r\n"), /line 3: .*comma expected/],
    [clean.replace("Zürich", "C:\\Users"), /line 3: .*backslash/],
    [clean.replace('"steps"', '"name": "q", "steps"'), /line 3: the key "name" is given twice/],
    ["", /is empty/],
    [" ".repeat(2 ** 20 + 1), /over the limit/],
  ]
  for (const [text, cause] of broken) {
    writeFiles(dir, { "pipelines/p.json": text })
    await expect(app.pipelines.run("p")).rejects.toMatchObject({
      _tag: "PipelineInvalid",
      message: expect.stringMatching(cause),
    })
    expect(await app.pipelines.list()).toMatchObject([
      { name: "p", valid: false, problems: [{ message: expect.stringContaining("p.json") }] },
    ])
  }
  writeFiles(dir, { "pipelines/p.json": clean, "pipelines/p copy.JSON": clean })
  await expect(app.pipelines.run("p")).rejects.toThrow('both define "p"')
  await app.pipelines.save({ name: "p", steps: [say(1)], sink: { collection: "c" } })
  expect(await app.pipelines.list()).toEqual([
    { name: "p", steps: 1, sink: "c", valid: true, problems: [], source: "saved" },
  ])
})
