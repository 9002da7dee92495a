import { checkOptions, InvalidInput, isPlainObject, LimitExceeded, quote, type StepKind } from "@stillrun/core"
import { checkFunction } from "./options.js"
import type { RunContext, RunWithContext } from "./services.js"

/** The step whose attempt a middleware wraps. */
export interface StepCall {
  readonly run: RunWithContext
  /** With its `id`, as in `fix-ci#2`. */
  readonly name: string
  readonly kind: StepKind
  readonly attempt: number
}

/**
 * Code of the host's around all flows and steps. `next` gives their result or rejects with their error, and neither is
 * changed by what the middleware then does. If it throws before calling `next`, that is the failure.
 */
export interface Middleware {
  /** Called in the caller of `launch`. What it gives is stored with the run, as part of `run.context`. */
  readonly context?: (() => RunContext | undefined) | undefined
  /** Wraps each pass of a flow's function. If the run stops in this process, `next` never settles. */
  readonly flow?: ((call: { readonly run: RunWithContext }, next: () => Promise<unknown>) => unknown) | undefined
  /** Wraps each attempt of a step or a compensation. A replay makes none. */
  readonly step?: ((call: StepCall, next: () => Promise<unknown>) => unknown) | undefined
}

/** The key under which a `StepCall` has the id of its attempt's `step_started`, for stillrun's own middleware. */
export const START_ID: unique symbol = Symbol.for("stillrun/middleware/startId")

/** The key under which one of stillrun's own observers has its middleware. */
export const ITS_MIDDLEWARE: unique symbol = Symbol.for("stillrun/observer/middleware")

const HOOKS = ["context", "flow", "step"] as const
const CONTEXT_BYTES = 8192

/** Returns a copy of the list if it is one of middleware. Else it throws `InvalidInput`. */
export function checkMiddleware(list: ReadonlyArray<Middleware> = []): ReadonlyArray<Middleware> {
  if (!Array.isArray(list))
    throw new InvalidInput({ message: `middleware must be an array, but it is ${quote(list)}.` })
  for (const one of list) {
    // An instance may have fields of its own.
    if (!HOOKS.some((hook) => one?.[hook]) || isPlainObject(one)) checkOptions("A middleware", one ?? null, HOOKS)
    for (const hook of HOOKS) if (one[hook] !== undefined) checkFunction(`${hook} of a middleware`, one[hook])
  }
  return [...list]
}

function onlyJson(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const given = this[key]
  const isJson = given == null || /string|boolean/.test(typeof given) || Number.isFinite(given)
  if (isJson || Array.isArray(given) || isPlainObject(given)) return value
  throw new InvalidInput({ message: `A run's context must be JSON, but its "${key}" is ${quote(given)}.` })
}

/** The context of a run that is launched here and now, unless it is empty. A later value wins, but not `undefined`. */
export function contextOfLaunch(given: unknown, middleware: ReadonlyArray<Middleware>): RunContext | undefined {
  if (given === undefined && middleware.length === 0) return undefined
  const fields = [given, ...middleware.map((one) => one.context?.())].flatMap((part = {}) => {
    if (isPlainObject(part)) return Object.entries(part).filter(([, value]) => value !== undefined)
    throw new InvalidInput({ message: `A run's context must be an object, but it is ${quote(part)}.` })
  })
  if (fields.length === 0) return undefined
  const text = JSON.stringify(Object.fromEntries(fields), onlyJson)
  if (Buffer.byteLength(text) <= CONTEXT_BYTES) return JSON.parse(text)
  const message = `A run's context is ${Buffer.byteLength(text)} bytes of JSON, over the limit of ${CONTEXT_BYTES}. Keep ids in it, and the rest in the input.`
  throw new LimitExceeded({ limit: "context", message })
}
