// The options that the primitives and defineFlow share, and their checks.

import type { DurationInput } from "@stillrun/core"
import { checkInteger, checkName, checkOptions, InvalidInput, type Limit, quote, toMillis } from "@stillrun/core"
import type { RetryPolicy, StepName } from "./execution.js"

/** What every primitive takes. */
export interface StepOptions {
  /** Tells apart the rounds of a loop: the step's name becomes `name#id`. */
  readonly id?: string | number | undefined
  /** Aborting it withdraws the step as `race` does its losers, and it never settles. Only the flow's own code may. */
  readonly withdraw?: AbortSignal | undefined
}

/** How a step is tried again. The count and the backoff survive a crash, and a crash uses up no attempt. */
export interface RetryOptions<E = unknown> {
  /** In all, the first included. */
  readonly attempts: number
  /** Before the second attempt, less up to a quarter as jitter. A function's answer is used as it is. Default: 1 second. */
  readonly delay?: DurationInput | ((error: E, attempt: number) => DurationInput) | undefined
  /** Default: 2. */
  readonly factor?: number | undefined
  /** Default: 5 minutes. */
  readonly maxDelay?: DurationInput | undefined
  /** Sees the original error. Default: any but `Skip` and `NeedsHuman`. */
  readonly when?: ((error: E) => boolean) | undefined
}

/** The engine checks a name's length, because the limit is an option of the app. */
export function stepNameOf(primitive: string, node: unknown, options: StepOptions | undefined): StepName {
  const id = options?.id
  checkName(`The name of ${primitive}`, node, Number.POSITIVE_INFINITY)
  if (id !== undefined && !Number.isFinite(id))
    checkName(`The id of ${primitive} "${node}"`, id, Number.POSITIVE_INFINITY)
  const withdraw = options?.withdraw
  if (withdraw === undefined) return { node: node as string, id }
  if (typeof withdraw?.addEventListener === "function") return { node: node as string, id, withdraw }
  throw new InvalidInput({
    message: `withdraw of ${primitive} "${node}" must be an AbortSignal, but it is ${quote(withdraw)}.`,
  })
}

export function checkFunction(what: string, value: unknown): void {
  if (typeof value === "function") return
  const found = value instanceof Promise ? "a promise, which has already started" : quote(value)
  throw new InvalidInput({ message: `${what} must be a function, but it is ${found}.` })
}

export function retryPolicyOf(what: string, options: RetryOptions<never>): RetryPolicy {
  if (typeof options !== "object") {
    const example = typeof options === "number" ? options : 3
    throw new InvalidInput({
      message: `retry of ${what} must be an object such as { attempts: ${example} }, but it is ${quote(options)}.`,
    })
  }
  checkOptions(`The retry of ${what}`, options, ["attempts", "delay", "factor", "maxDelay", "when"])
  const { attempts, delay = 1000, factor = 2, maxDelay = 300_000, when } = options as RetryOptions
  if (!(factor >= 1)) {
    throw new InvalidInput({ message: `retry.factor of ${what} must be 1 or more, but it is ${quote(factor)}.` })
  }
  if (when !== undefined) checkFunction(`retry.when of ${what}`, when)
  return {
    attempts: attempts === Number.POSITIVE_INFINITY ? attempts : checkInteger(`retry.attempts of ${what}`, attempts),
    delay: typeof delay === "function" ? delay : toMillis(`retry.delay of ${what}`, delay),
    factor,
    maxDelay: toMillis(`retry.maxDelay of ${what}`, maxDelay),
    when,
  }
}

/** The `limit` of a concurrency option, or the `limit` and `per` of a rate limit. */
export function boundsOf(option: "concurrency" | "rateLimit", what: string, value: object): Omit<Limit, "key"> {
  const { limit, per } = value as { limit?: unknown; per?: unknown }
  const bounds = { limit: checkInteger(`${option}.limit of ${what}`, limit) }
  if (option === "concurrency") return bounds
  return { ...bounds, per: checkInteger(`rateLimit.per of ${what}`, toMillis(`rateLimit.per of ${what}`, per)) }
}
