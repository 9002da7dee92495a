// JSON as people write it. It is an entry of its own, so that its parser is loaded only when there is text to read.
import { InvalidInput, quote } from "@stillrun/core"
import * as jsonc from "jsonc-parser"

const MAX_DEPTH = 1000

function hintFor(text: string, offset: number): string {
  const first = text.codePointAt(offset) ?? 0
  if (first > 0x7e || (first > 0 && first < 0x20)) {
    return `U+${first.toString(16).toUpperCase().padStart(4, "0")} is not JSON: use straight quotes and plain spaces.`
  }
  return "The input is one value; keys and text take double quotes, and a backslash is written \\\\."
}

/** Parses JSON, allowing comments and trailing commas. It refuses what `JSON.parse` would silently change. */
export function parseJson(source: string, text: string): unknown {
  if (text.trim() === "")
    throw new InvalidInput({ message: `${source} is empty. It must hold one JSON value, such as {}.` })
  const refuse = (line: number, problem: string): never => {
    throw new InvalidInput({ message: `${source}, line ${line + 1}: ${problem}` })
  }
  // Open arrays and objects, innermost last. Entries become an object at its end, so that `__proto__` stays data.
  const open: Array<{ values: Array<unknown>; keys: Set<string> }> = [{ values: [], keys: new Set() }]
  const add = (value: unknown) => void open.at(-1)?.values.push(value)
  const begin = (_offset: number, _length: number, line: number) => {
    if (open.push({ values: [], keys: new Set() }) > MAX_DEPTH)
      refuse(line, `it is nested over ${MAX_DEPTH} levels deep.`)
  }
  const visitor: jsonc.JSONVisitor = {
    onArrayBegin: begin,
    onObjectBegin: begin,
    onArrayEnd: () => add(open.pop()?.values),
    onObjectEnd() {
      const { keys = [], values = [] } = open.pop() ?? {}
      add(Object.fromEntries([...keys].map((key, index) => [key, values[index]])))
    },
    onObjectProperty(key, _offset, _length, line) {
      const keys = open.at(-1)?.keys
      if (keys?.size === keys?.add(key).size) refuse(line, `the key ${quote(key)} is given twice. Keep one.`)
    },
    onLiteralValue(value, offset, length, line) {
      const written = typeof value === "number" ? text.slice(offset, offset + length) : ""
      const exact = Number.isFinite(value) && (!/^-?\d+$/.test(written) || BigInt(written) === BigInt(value))
      if (written !== "" && !exact)
        refuse(line, `the number ${written.slice(0, 40)} would lose digits. Write it as a string.`)
      add(value)
    },
    onError(code, offset, length, line) {
      const where = length === 0 ? "at its end" : `at ${quote(text.slice(offset, offset + length))}`
      const problem = jsonc.printParseErrorCode(code).replace(/\B[A-Z]/g, " $&")
      refuse(line, `this is not valid JSON ${where} (${problem.toLowerCase()}). ${hintFor(text, offset)}`)
    },
  }
  jsonc.visit(text, visitor, { allowTrailingComma: true })
  return open[0]?.values[0]
}
