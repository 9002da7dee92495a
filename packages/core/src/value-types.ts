import { checkName, checkOptions } from "./checks.js"
import { InvalidInput } from "./errors.js"

/** A class that stored values may hold, such as `Decimal`. */
export interface ValueType<Value = unknown, Stored = unknown> {
  /** It is stored with each value, so it must not change. */
  readonly name: string
  is(value: unknown): boolean
  /** Gives anything that can be stored. */
  encode(value: Value): Stored
  decode(stored: Stored): Value
}

/** A type for the `types` of `open`. Malformed options are refused here, with `InvalidInput`. */
export function defineType<Value, Stored>(
  options: Omit<ValueType<Value, Stored>, "is"> & {
    is: ((value: unknown) => value is Value) | ((value: unknown) => boolean)
  },
): ValueType<Value, Stored> {
  checkOptions("defineType", options ?? null, ["name", "is", "encode", "decode"])
  const name = checkName("A type's name", options.name, 100)
  const missing = (["is", "encode", "decode"] as const).find((key) => typeof options[key] !== "function")
  if (missing) throw new InvalidInput({ message: `The type "${name}" needs the function ${missing}.` })
  if (/^class\b/.test(String(options.is))) {
    const message = `The type "${name}" has a class for is. Give a test, such as (value) => value instanceof ${options.is.name}.`
    throw new InvalidInput({ message })
  }
  return { ...options }
}

const KNOWN = Symbol.for("stillrun/value-types")
const shared = globalThis as { [KNOWN]?: Array<ValueType> }
shared[KNOWN] ??= []

/** The types of the apps that are open, newest first. It is global, because a flow may come from another copy of stillrun. */
export const knownTypes: ReadonlyArray<ValueType> = shared[KNOWN]

/** Returns copies of the types if they are a list with distinct names. Else it throws `InvalidInput`. */
export function checkTypes(given: ReadonlyArray<ValueType> = []): ReadonlyArray<ValueType> {
  if (!Array.isArray(given)) throw new InvalidInput({ message: "types must be an array of what defineType returns." })
  const types = given.map((type: ValueType) => defineType(type))
  const twice = types.find(({ name }, index) => types.findIndex((other) => other.name === name) < index)
  if (twice) throw new InvalidInput({ message: `Two types have the name "${twice.name}". Give one another.` })
  return types
}

/** Teaches this process the types, until the returned function is called. */
export function teachTypes(types: ReadonlyArray<ValueType>): () => void {
  const known = knownTypes as Array<ValueType>
  known.unshift(...types)
  return () => {
    for (const type of types) known.splice(known.indexOf(type), 1)
  }
}
