// Options' values, as people type them.
import { InvalidInput, quote, toMillis, toTime } from "@stillrun/core"

/** A whole number. `3x` and `-1` are refused. */
export function integer(name: string, text: string | undefined): number | undefined {
  if (text === undefined || /^\d{1,15}$/.test(text)) return text === undefined ? undefined : Number(text)
  throw new InvalidInput({ message: `${name} must be a whole number, but it is ${quote(text)}.` })
}

/** `90s`, `30d` or `2 hours`, in milliseconds. A bare number is refused, because its unit would be a guess. */
export function duration(name: string, text: string): number
export function duration(name: string, text: string | undefined): number | undefined
export function duration(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined
  if (text === "0") return 0
  try {
    return toMillis(name, text)
  } catch (error) {
    if (/\dM$/.test(text)) throw error
    throw new InvalidInput({
      message: `${name} must be a duration such as 90s, 15m, 2h or "30 days", but it is ${quote(text)}.`,
    })
  }
}

/** A date, or a duration back from now, in epoch milliseconds. */
export function moment(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined
  return /^\d{4}-/.test(text) ? toTime(name, text) : Date.now() - duration(name, text)
}

/** Words, or `name=value` pairs, but not both. */
export function tags(given: ReadonlyArray<string>): ReadonlyArray<string> | Record<string, string> | undefined {
  const pairs = given.flatMap((tag) =>
    tag.includes("=") ? [[tag.slice(0, tag.indexOf("=")), tag.slice(tag.indexOf("=") + 1)]] : [],
  )
  if (pairs.length === 0) return given.length === 0 ? undefined : given
  if (pairs.length === given.length) return Object.fromEntries(pairs)
  throw new InvalidInput({ message: "Either every --tag is a word, or every one is name=value." })
}
