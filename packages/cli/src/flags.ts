// The flags of an operation, from its declaration.
import * as Options from "@effect/cli/Options"
import { checkOneOf, InvalidInput, RunStatus } from "@stillrun/core"
import { type Form, fieldsOf, type Operation, singular } from "@stillrun/runs"
import { flag, option, repeated } from "./command.js"
import { jsonInput } from "./json-input.js"
import { duration, integer, moment, tags } from "./parse.js"

/** How each form is read from what a person typed. */
const READERS: Record<Form, (flag: string, given: never) => unknown> = {
  text: (_, text) => text,
  flag: (_, on) => on,
  json: jsonInput,
  object: jsonInput,
  whole: integer,
  seq: integer,
  limit: integer,
  integer(flag, text) {
    if (/^-?\d+$/.test(text)) return Number(text)
    throw new InvalidInput({ message: `${flag} must be a whole number.` })
  },
  duration,
  time: moment,
  age: (flag, text: string) => (/^\d{4}-/.test(text) ? new Date(moment(flag, text) ?? 0) : duration(flag, text)),
  tags: (_, given) => tags(given),
  statuses: (flag, text: string) => text.split(",").map((name) => checkOneOf(flag, name.trim(), RunStatus.literals)),
  steps: (_, names) => names,
}

const JSON_HINT = " A JSON file, - for stdin, or JSON itself."
const HINTS: Partial<Record<Form, string>> = {
  json: JSON_HINT,
  object: JSON_HINT,
  duration: " As in 90s or 2h.",
  time: " A date, or a duration back from now such as 2h.",
}

const flagged = (operation: Operation) =>
  fieldsOf(operation)
    .filter(([, field]) => field.flag !== undefined)
    .map(([key, field]) => ({ ...field, key, name: singular(key, field).replace(/[A-Z]/g, "-$&").toLowerCase() }))

/** The flags, under the names of their options. `readFlags` makes the options of them. */
export function flagsOf<Input>(operation: Operation<Input>): Record<keyof Input, Options.Options<unknown>> {
  const flags = flagged(operation).map(({ key, name, form, flag: value = "", about = "", required }) => {
    if (form === "flag") return [key, flag(name, about)]
    if (form === "tags" || form === "steps") return [key, repeated(name, value, `${about} It may be repeated.`)]
    if (required) return [key, Options.text(name).pipe(Options.withPseudoName(value), Options.withDescription(about))]
    return [key, option(name, value, about + (HINTS[form] ?? ""))]
  })
  return Object.fromEntries(flags)
}

/** The operation's options, from a command's parsed flags. */
export async function readFlags<Input>(operation: Operation<Input>, given: Record<string, unknown>): Promise<Input> {
  const options: Record<string, unknown> = {}
  for (const { key, name, form } of flagged(operation)) {
    if (given[key] !== undefined) options[key] = await READERS[form](`--${name}`, given[key] as never)
  }
  return options as Input
}
