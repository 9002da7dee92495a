// A story and its record, for a person.
import { createHash } from "node:crypto"
import type { Recording, RunRecord } from "./record.js"
import type { Node, Story } from "./story.js"

const fieldsOf = (fields: object) =>
  Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => (value === true ? name : `${name}=${JSON.stringify(value).replaceAll('"', "")}`))
    .join(" ")

const codeOf = (parts: ReadonlyArray<Node>, indent: string): Array<string> =>
  parts.flatMap(({ op: _, name, parts = [], ...options }) => [
    `${indent}${name} ${fieldsOf(options)}`,
    ...codeOf(parts, `${indent}  `),
  ])

const stamp = (millis: number) => `${String(millis).padStart(6)} ms`

export const tellStory = ({ setting, flows, happenings }: Story): string =>
  [
    `With ${fieldsOf(setting) || "one worker"}`,
    ...flows.flatMap(({ name, parts, ...options }) => [`${name} ${fieldsOf(options)}`, ...codeOf(parts, "  ")]),
    ...happenings.map(({ at, kind, ...fields }) => `${stamp(at)}  ${kind} ${fieldsOf(fields)}`),
  ].join("\n")

function linesOf({ id, events, calls, passes }: RunRecord) {
  return [
    ...events.map(({ tick, time, seq, kind, step = "", payload: { branch: _, node: __, id: ___, ...rest } }) => ({
      tick,
      time,
      text: `${seq} ${kind} ${step} ${fieldsOf(rest)}`,
    })),
    ...calls.map(({ tick, time, process, kind, step, effect }) => ({
      tick,
      time,
      text: `${process.name} calls ${kind} of ${step}: ${effect ?? "no effect"}`,
    })),
    ...passes.map(({ tick, time, process }) => ({ tick, time, text: `${process.name} calls the flow` })),
  ].map((line) => ({ ...line, text: `${stamp(line.time)}  ${id.slice(-12)}  ${line.text}` }))
}

/** The events and calls of these runs, in the order they happened. */
export const tellRuns = (runs: Iterable<RunRecord>): Array<string> =>
  [...runs]
    .flatMap(linesOf)
    .sort((a, b) => a.tick - b.tick)
    .map(({ text }) => text)

/** Two plays of a story have the same fingerprint only if every id, time and call was the same. */
export const fingerprint = ({ runs }: Recording): string =>
  createHash("sha256").update(tellRuns(runs.values()).join("\n")).digest("hex").slice(0, 16)
