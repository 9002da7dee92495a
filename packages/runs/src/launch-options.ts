import { checkName, checkOneOf, checkOptions, InvalidInput, quote, type Tags, toMillis } from "@stillrun/core"
import { checkTags, type RunContext, type SignalLike } from "@stillrun/flow"
import type { DurationInput } from "effect/Duration"
import { checkBy } from "./signal.js"

/** Options of `launch`. */
export interface LaunchOptions {
  /** Makes the launch safe to repeat: a known id gives that run, with `created: false`. Default: a new ULID. */
  readonly id?: string | undefined
  /** Fails the run if it has not ended this long after its launch, waiting included. Default: none. */
  readonly timeout?: DurationInput | undefined
  /** Keeps the run queued for this long. */
  readonly delay?: DurationInput | undefined
  /** A whole number. Higher goes first. Default: 0. */
  readonly priority?: number | undefined
  /** Whose run it is. Its children have the same owner, and the HTTP API shows it to no other. */
  readonly owner?: string | undefined
  /** Up to 100 words, or names with values, to find the run by. */
  readonly tags?: Tags | undefined
  /** Delivered to the new or known run, in the same commit. */
  readonly signal?:
    | { readonly name: SignalLike; readonly payload?: unknown; readonly dedupe?: string | undefined }
    | undefined
  /** What a known id with another input means. Default: `conflict`. */
  readonly ifExists?: "use" | "conflict" | undefined
  /** JSON of at most 8 kB, which becomes `ctx.run.context` together with what the middleware adds. */
  readonly context?: RunContext | undefined
  /** Who launched it, for the record. */
  readonly by?: string | undefined
}

const OPTIONS = ["id", "timeout", "delay", "priority", "owner", "tags", "signal", "ifExists", "by", "context"]

/** The options, checked, with durations in milliseconds. */
export function checkLaunchOptions(options: LaunchOptions = {}) {
  checkOptions("launch", options, OPTIONS)
  checkOptions("The signal of launch", options.signal, ["name", "payload", "dedupe"])
  const { timeout, delay, priority, owner, tags, ifExists = "conflict" } = options
  if (priority !== undefined && (priority | 0) !== priority) {
    throw new InvalidInput({
      message: `priority must be a whole number that fits 32 bits, but it is ${quote(priority)}.`,
    })
  }
  return {
    timeout: timeout === undefined ? undefined : toMillis("The timeout of launch", timeout),
    delay: (delay !== undefined && toMillis("The delay of launch", delay)) || undefined,
    priority,
    owner: owner === undefined ? undefined : checkName("owner", owner),
    tags: tags === undefined ? undefined : checkTags(tags),
    useExisting: checkOneOf("ifExists", ifExists, ["use", "conflict"]) === "use",
    by: checkBy(options.by),
  }
}
