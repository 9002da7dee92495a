// How an operation's options are declared. `Runs` checks them here. The HTTP API, its client, the command and MCP each
// say once how they carry a form, and take the rest from the declaration.
import {
  checkInteger,
  checkName,
  checkOneOf,
  checkOptions,
  InvalidInput,
  quote,
  RunStatus,
  toMillis,
  toTime,
} from "@stillrun/core"
import { checkTags } from "@stillrun/flow"

/** Gives the settled value, or throws. */
type Check = (value: unknown, name: string, operation: string) => unknown

/** The error for an option that is not `expected`. */
export function refuse(what: string, expected: string, value: unknown): never {
  throw new InvalidInput({ message: `${what} must be ${expected}, but it is ${quote(value)}.` })
}

const asGiven: Check = (value) => value

const FORMS = {
  text: (value, name) => checkName(name, value),
  flag: asGiven,
  json: asGiven,
  object: asGiven,
  whole: (value, name) => checkInteger(name, value, 0),
  seq: (value, name) => checkInteger(name, value, -1),
  limit: (value, name) => checkInteger(name, value),
  integer: (value, name) =>
    ((value as number) | 0) === value ? value : refuse(name, "a whole number that fits 32 bits", value),
  duration: (value, name, operation) => toMillis(`The ${name} of ${operation}`, value),
  time: (value, name) => toTime(name, value),
  age: (value, name) => (value instanceof Date ? new Date(toTime(name, value)) : toMillis(name, value)),
  tags: (value) => checkTags(value),
  statuses: (value, name) => [value].flat().map((one) => checkOneOf(name, one, RunStatus.literals)),
  steps: (value, name, operation) =>
    Array.isArray(value) && value.every((one) => typeof one === "string")
      ? value
      : refuse(`${name} of ${operation}`, "a list of steps' names", value),
} satisfies Record<string, Check>

/** What kind of value an option takes. */
export type Form = keyof typeof FORMS

/** One option. */
export interface Field {
  readonly form: Form
  /** For the command's help, the OpenAPI document and a model. An option without it stays inside the process. */
  readonly about?: string
  /** What the command's help calls the value. An option without it has no flag. */
  readonly flag?: string
  /** Whether MCP offers it, which it can for a text or an object. */
  readonly mcp?: true
  /** Completes "Only an admin may set …", over HTTP and MCP. */
  readonly adminOnly?: string
  readonly required?: true
  readonly oneOf?: ReadonlyArray<string>
  /** Stands in for the form's own check. */
  readonly check?: Check
}

/** The input of an operation. `Changed` has the options whose type the check changes, such as durations. */
export interface Operation<Options = object, Changed = unknown> {
  readonly name: string
  readonly fields: { readonly [Name in keyof Options]-?: Field }
  /** Only a type. */
  readonly changed?: Changed
}

/** Who asks, for the record. Over HTTP and MCP it is the caller. */
export const by: Field = { form: "text" }

export const fieldsOf = ({ fields }: Operation): Array<[name: string, field: Field]> => Object.entries(fields)

/** The option's name where each value is given apart, as in `--tag a --tag b` and in a query. */
export const singular = (name: string, { form }: Field): string => (form === "tags" ? "tag" : name)

/** The settled value of one option. */
export const checkField = (operation: string, name: string, { form, oneOf, check }: Field, value: unknown): unknown =>
  oneOf ? checkOneOf(name, value, oneOf) : (check ?? FORMS[form])(value, name, operation)

/** The options that were given, checked and settled. It throws `InvalidInput` or `LimitExceeded`. */
export function checkInput<Options, Changed>(
  { name: operation, fields }: Operation<Options, Changed>,
  options: NoInfer<Options> | undefined,
): Omit<Options, keyof Changed> & Changed {
  const names = Object.keys(fields) as Array<keyof Options & string>
  checkOptions(operation, names.some((name) => fields[name].required) ? (options ?? null) : options, names)
  const settled: Record<string, unknown> = {}
  for (const name of names) {
    const value = options?.[name]
    if (value !== undefined || fields[name].required) settled[name] = checkField(operation, name, fields[name], value)
  }
  return settled as Omit<Options, keyof Changed> & Changed
}
