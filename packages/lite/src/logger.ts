import { InvalidInput, quote } from "@stillrun/core"
import { outsideContext } from "@stillrun/flow"
import * as Cause from "effect/Cause"
import type * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"

/** A function that gets each message with its level, or an object with `warn`, such as `console` or a pino logger. */
export type DiagnosticLogger =
  ((message: string, level: "debug" | "info" | "warn" | "error") => void) | { readonly warn: (message: string) => void }

const LEVELS = new Map<string, "debug" | "info" | "error">([
  ["Trace", "debug"],
  ["Debug", "debug"],
  ["Info", "info"],
  ["Error", "error"],
  ["Fatal", "error"],
])

/** Takes the place of Effect's logger, which would print. */
export function loggerLayer(logger: DiagnosticLogger | undefined): Layer.Layer<never> {
  if (logger === undefined) return Logger.remove(Logger.defaultLogger)
  if (typeof logger !== "function" && typeof logger?.warn !== "function") {
    throw new InvalidInput({ message: `logger must be a function or have a warn method, but it is ${quote(logger)}.` })
  }
  const forward = Logger.make(({ message, logLevel, cause }) => {
    const text = [message, Cause.isEmpty(cause) ? [] : Cause.pretty(cause)].flat().join(" ")
    try {
      outsideContext(() =>
        typeof logger === "function" ? logger(text, LEVELS.get(logLevel._tag) ?? "warn") : logger.warn(text),
      )
    } catch {
      // There is nowhere left to report a logger that throws.
    }
  })
  return Logger.replace(Logger.defaultLogger, forward)
}
