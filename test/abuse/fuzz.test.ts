// Seeded fuzzing of the parsers that stillrun has of its own. SEED and RUNS go further than CI does.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import * as fc from "effect/FastCheck"
import { InvalidInput } from "stillrun"
import { decodeValue, encodeValue, makeExecutionId, parseExecutionId } from "stillrun/core"
import { normalizeRemote, openRecorder } from "stillrun/recorder"
import { expect, it } from "vitest"
import { resolve } from "../../packages/pipeline/src/resolve.js"
import { stored } from "../../packages/recorder/test/support.js"
import { outcome, shell, withStages } from "../../packages/stage/test/support.js"
import { tempDir } from "../support/apps.js"

const seed = Number(process.env.SEED ?? 1)
const many = { seed, numRuns: Number(process.env.RUNS ?? 500) }
const few = { seed, numRuns: Math.ceil(many.numRuns / 25) }

/** Text made of a parser's own punctuation, which random characters would hardly ever hit. */
const textOf = (...pieces: Array<string>) =>
  fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "binary", maxLength: 2 }))).map((all) => all.join(""))

const key = fc.oneof(fc.constantFrom("__proto__", "constructor", "$stillrun", "value", "0", "length"), fc.string())

it("gives back every value as it went in, through JSON text", () => {
  const rich = { withBigInt: true, withDate: true, withMap: true, withSet: true, stringUnit: "binary" } as const
  const value = fc.oneof(fc.anything({ ...rich, key }), fc.uint8Array(), fc.constantFrom("\ud800", "\0", -0))
  const survives = (given: unknown) => {
    const back = decodeValue(JSON.parse(JSON.stringify(encodeValue([given]))))
    expect(fc.stringify(back)).toBe(fc.stringify([given]))
  }
  fc.assert(fc.property(value, survives), many)
})

it("reads back every execution id, and refuses other text with InvalidInput", () => {
  const part = textOf(":", "%", "%3A", "%25", "/", "7", "\n", "exec:").filter((text) => text !== "")
  const parts = fc.record({ branch: part, node: part, iteration: fc.nat() }, { noNullPrototype: true })
  fc.assert(
    fc.property(parts, (given) => void expect(parseExecutionId(makeExecutionId(given))).toEqual(given)),
    many,
  )
  const readOrRefused = (text: string) => {
    try {
      return Number.isSafeInteger(parseExecutionId(text).iteration)
    } catch (error) {
      return error instanceof InvalidInput
    }
  }
  fc.assert(
    fc.property(
      part.map((text) => `exec:${text}`),
      readOrRefused,
    ),
    many,
  )
})

it("resolves a reference to an own property or to nothing", () => {
  const data = fc.anything({ key, values: [fc.integer(), fc.constant("text")] })
  const follows = (output: unknown, keys: Array<string>) => {
    const own = (value: unknown, name: string) =>
      typeof value === "object" && value ? Object.getOwnPropertyDescriptor(value, name)?.value : undefined
    const expected = keys.reduce(own, output)
    let missing = false
    const bindings = { outputs: new Map([["a", output]]), params: {} }
    const found = resolve({ $ref: ["a", ...keys].join(".") }, bindings, () => (missing = true))
    expect([JSON.stringify(found), missing]).toEqual([JSON.stringify(expected), expected === undefined])
  }
  const keys = fc.array(
    key.filter((name) => !name.includes(".")),
    { maxLength: 3 },
  )
  fc.assert(fc.property(data, keys, follows), many)
})

it("keeps every password out of a remote's id", () => {
  const noise = textOf("/", "@", ":", "#", "?", "%", "[", "]", "1", " ")
  const clean = (before: string, after: string) =>
    normalizeRemote(`https://user:s3cret${before}s3cret${after}@example.com/a/b.git`) === "example.com/a/b"
  fc.assert(fc.property(noise, noise, clean), many)
})

it("stores the good lines of a spool, whatever stands between them", async () => {
  const line = (id: number) => JSON.stringify({ id: `01JAAAAAAAAAAAAAAAAAAAAAA${id}`, kind: "note", source: "claimed" })
  const junk = fc.oneof(
    fc.uint8Array().map(Buffer.from),
    fc.json().map(Buffer.from),
    fc.nat(line(9).length - 1).map((length) => Buffer.from(line(9).slice(0, length))),
    fc
      .dictionary(fc.constantFrom("id", "kind", "at", "payload"), fc.jsonValue())
      .map((one) => Buffer.from(JSON.stringify(one))),
  )
  const keepsGoodLines = async (between: Array<Buffer>) => {
    const path = join(tempDir(), "ledger.db")
    writeFileSync(
      `${path}.spool.jsonl`,
      Buffer.concat(between.flatMap((bytes, id) => [bytes, Buffer.from(`\n${line(id)}\n`)])),
    )
    await (await openRecorder({ path })).close()
    expect((await stored(path)).map(({ id }) => id.at(-1))).toEqual(between.map((_, id) => String(id)))
  }
  await fc.assert(fc.asyncProperty(fc.array(junk, { minLength: 1, maxLength: 8 }), keepsGoodLines), few)
})

it("takes a stage's last line as its result whatever came before, and names the stage if it is no JSON", async () => {
  const file = join(tempDir(), "output")
  const { app } = await withStages({ print: shell(`cat '${file}'; cat '${file}' >&2`) })
  const reads = async (noise: Uint8Array, result: string, ending: string) => {
    writeFileSync(file, Buffer.concat([noise, Buffer.from(`\n${result}${ending}`)]))
    expect(JSON.stringify((await outcome(app, "print")).output)).toBe(JSON.stringify(encodeValue(JSON.parse(result))))
    writeFileSync(file, Buffer.concat([noise, Buffer.from("{")]))
    expect((await outcome(app, "print")).error?.message).toContain('stage "print" printed is not JSON')
  }
  const ending = fc.constantFrom("", "\n", "\r\n", "\n \n")
  await fc.assert(
    fc.asyncProperty(fc.uint8Array({ maxLength: 5000 }), fc.json({ stringUnit: "binary" }), ending, reads),
    few,
  )
})
