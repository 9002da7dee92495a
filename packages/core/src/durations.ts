// It imports only types, so that the recorder's hook can load it.
import type * as Duration from "effect/Duration"

type Short = "ms" | "s" | "m" | "h" | "d" | "w"

/** Milliseconds, Effect's `Duration`, or a text such as `"5 minutes"`, `"30s"`, `"1h30m"` or `"PT5M"`. */
export type DurationInput =
  | Duration.DurationInput
  | `${number}${"" | " "}${Short}${string}`
  | `${number} ${Capitalize<Duration.Unit> | Uppercase<Duration.Unit>}`
  | `P${"T" | ""}${number}${string}`

const UNITS: ReadonlyArray<readonly [RegExp, number]> = [
  [/^(ns|nanos?)$/, 1e-6],
  [/^micros?$/, 1e-3],
  [/^(ms|millis?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
]

const ISO = /^P((?:[\d.]+W)?(?:[\d.]+D)?)(?:T((?:[\d.]+[HMS]){1,3}))?$/i
const PART = /(\d+(?:\.\d+)?)\s*([a-z]+)\s*/gi
const LONGEST_TEXT = 100

/** Whether the text has an `M` that could mean months. */
export const mayMeanMonths = (text: string): boolean => /^[^T]*\d\s*M(?![a-zA-Z])/.test(text.slice(0, LONGEST_TEXT))

/** The milliseconds that a text stands for, or NaN. */
export function parseDuration(given: string): number {
  const trimmed = given.trim()
  if (trimmed.length > LONGEST_TEXT || mayMeanMonths(trimmed)) return Number.NaN
  const text = ISO.exec(trimmed)?.slice(1).join("") ?? trimmed
  if (text === "" || text.replace(PART, "") !== "") return Number.NaN
  return [...text.matchAll(PART)].reduce((sum, [, amount, unit = ""]) => {
    return sum + Number(amount) * (UNITS.find(([name]) => name.test(unit.toLowerCase()))?.[1] ?? Number.NaN)
  }, 0)
}
