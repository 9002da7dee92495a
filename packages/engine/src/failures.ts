// How errors go into the ledger and come back out.
import {
  decodeValue,
  encodeValue,
  hasTag,
  NeedsHuman,
  NotApproved,
  OutcomeUnknown,
  type Payload,
  type PlainError,
  type RunError,
  Skip,
  StepFailed,
  type StepRef,
  stepPath,
  toPlainError,
} from "@stillrun/core"
import { andThen, type Codec, type MaybePromise } from "@stillrun/flow"
import * as Schema from "effect/Schema"
import type { Limits } from "./settings.js"
import type { Verdict } from "./writes/end.js"

/** A `step_failed` payload, less the step. */
export type SavedFailure = Pick<Payload<"step_failed">, "error" | "as" | "value">

/** The errors that pass through a step as themselves. */
const OWN = new Map<unknown, Schema.Schema.AnyNoContext & { readonly fields: object }>(
  [Skip, NeedsHuman, StepFailed, OutcomeUnknown, NotApproved].map((errorClass) => [errorClass._tag, errorClass]),
)

/** `Skip` and `NeedsHuman` are verdicts, so another attempt would not change them. */
export const isVerdict = (error: unknown): error is Skip | NeedsHuman =>
  hasTag(error, "Skip") || hasTag(error, "NeedsHuman")

function asOwn(error: unknown): SavedFailure | undefined {
  const errorClass = OWN.get((error as { _tag?: unknown } | null | undefined)?._tag)
  if (!errorClass) return undefined
  try {
    const given = Object.keys(errorClass.fields).map((key) => [key, (error as Record<string, unknown>)[key]])
    const fields = Object.fromEntries(given.filter(([, value]) => value !== undefined))
    Schema.decodeUnknownSync(errorClass)(fields)
    const { name, message } = toPlainError(error)
    return { error: { name, message }, as: "own", value: encodeValue(fields) }
  } catch {
    // Somebody else's error with the same tag.
    return undefined
  }
}

/** What to save for the error of a step whose declared error has this codec. */
export function saveFailure(error: unknown, declared: Codec | undefined, limits: Limits): MaybePromise<SavedFailure> {
  const own = asOwn(error)
  if (own) return own
  const plain: SavedFailure = { error: toPlainError(error) }
  if (!declared) return plain
  try {
    const saved = andThen(
      declared.encode(error, "The error", limits),
      (value): SavedFailure => ({ ...plain, as: "declared", value }),
    )
    return saved instanceof Promise ? saved.catch(() => plain) : saved
  } catch {
    return plain
  }
}

/** The error that the flow gets for a saved failure, on the first pass as on any other. */
export function reviveFailure(
  step: string,
  { error, as, value }: SavedFailure,
  declared: Codec | undefined,
): MaybePromise<unknown> {
  if (as === "declared" && declared) return declared.decode(value, `The saved error of step "${step}"`)
  const errorClass = as === "own" ? OWN.get(error.name) : undefined
  if (errorClass) return Schema.decodeUnknownSync(errorClass)(decodeValue(value))
  return new StepFailed({ step, message: error.message, cause: withLiveData(error) })
}

/** A saved error with its `data` out of stored form. */
export const withLiveData = <E extends PlainError>(error: E): E => ({
  ...error,
  ...(error.data !== undefined && { data: decodeValue(error.data) }),
  ...(error.cause && { cause: withLiveData(error.cause) }),
  ...(error.errors && { errors: error.errors.map(withLiveData) }),
})

function toRunError(error: unknown): RunError {
  const plain = toPlainError(error)
  if (!hasTag(error, "StepFailed")) return plain
  const { step, cause } = error as StepFailed
  const { name, message } = plain
  return { name, message: `${step}: ${message}`, step, ...(cause && { cause: toPlainError(cause) }) }
}

/** How a run ends whose flow threw `error`. */
export function verdictFor(error: unknown, reopen: ReadonlyArray<StepRef>): Verdict {
  const ending = reopen.length > 0 ? { reopen } : undefined
  if (!isVerdict(error)) return { kind: "run_failed", payload: { error: toRunError(error), ...ending } }
  const reason = String(error.reason)
  return error._tag === "Skip"
    ? { kind: "run_skipped", payload: { reason } }
    : { kind: "run_needs_human", payload: { reason, ...ending } }
}

/** The engine's own verdict on a run that it cannot go on with. */
export const setAside = (reason: string): Verdict => ({ kind: "run_needs_human", payload: { reason, setAside: true } })

/** The verdict on a fork whose source undoes a step that it inherited. */
export const undoneVerdict = (undone: Payload<"source_compensating">): Verdict =>
  setAside(
    `Step "${stepPath(undone)}" was inherited from run ${undone.run}, which has compensated it, so its saved result is no longer true. Check what this fork has done on the strength of it.`,
  )

/** What a step's `signal` aborts with when its `timeout` is up, and what a run fails with when its own is. */
export const timeoutError = (message: string): Error => Object.assign(new Error(message), { name: "TimeoutError" })
