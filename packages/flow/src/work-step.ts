// What `activity` and `transaction` ask of the engine, in either form.

import type { DurationInput } from "@stillrun/core"
import { checkName, checkOneOf, checkOptions, InvalidInput, type Limit, toMillis } from "@stillrun/core"
import { type ApprovalOutcome, type ApproveOptions, approvalRequest } from "@stillrun/decision"
import { type AnySchema, codecOf, viaJson } from "./codec.js"
import type { ExecutionService, Settle, StepRequest, Work, WorkRequest } from "./execution.js"
import { currentContext } from "./host-context.js"
import { boundsOf, checkFunction, type RetryOptions, retryPolicyOf, type StepOptions, stepNameOf } from "./options.js"

/** The options of `activity` and `transaction` that hold no code of the flow's own form. */
export interface WorkOptions<S, ES, E = unknown> extends StepOptions {
  /** The result's schema. Without one, JSON values, `undefined`, `Date`, `BigInt`, `Map`, `Set` and `Uint8Array` work. */
  readonly success?: (S & AnySchema) | undefined
  /** A failure that fits this schema reaches the flow as itself. Any other arrives as `StepFailed`. */
  readonly error?: (ES & AnySchema) | undefined
  /** Default: one attempt. */
  readonly retry?: RetryOptions<E> | undefined
  /** For each attempt. It aborts the attempt, whose error is then named `TimeoutError`. Default: none. */
  readonly timeout?: DurationInput | undefined
  /** How long an aborted attempt may take to stop before the run ends without it. Default: 3 seconds. */
  readonly grace?: DurationInput | undefined
  /** At most `limit` steps with this key execute at once, across all flows and workers. */
  readonly concurrency?: { readonly key: string; readonly limit: number } | undefined
  /** At most `limit` attempts with this key start in any `per`, across all flows and workers. */
  readonly rateLimit?: { readonly key: string; readonly limit: number; readonly per: DurationInput } | undefined
  /** Asks a person first, then runs the step at most once. Anything but an approval fails it with `NotApproved`. */
  readonly approval?: ApproveOptions | undefined
  /** JSON for people and tools, shown with the step. Replay ignores it. */
  readonly meta?: Readonly<Record<string, unknown>> | undefined
}

/** What `reconcile` found out about an `atMostOnce` step whose result was lost. */
export type Reconciled<A> = { readonly result: A } | "not-done"

export interface AnyWorkOptions extends WorkOptions<unknown, unknown, never> {
  readonly atMostOnce?: boolean | undefined
  readonly encode?: "json" | undefined
  readonly reconcile?: unknown
  readonly compensate?: unknown
}

const SHARED = [
  "id",
  "withdraw",
  "success",
  "error",
  "retry",
  "timeout",
  "grace",
  "concurrency",
  "rateLimit",
  "approval",
  "meta",
]
const TRANSACTION_OPTIONS = [...SHARED, "compensate", "encode"]
const ACTIVITY_OPTIONS = [...TRANSACTION_OPTIONS, "atMostOnce", "reconcile"]

function limitOf(
  option: "concurrency" | "rateLimit",
  what: string,
  value: { key: string } | undefined,
): Limit | undefined {
  if (value === undefined) return undefined
  checkOptions(`The ${option} of ${what}`, value, option === "rateLimit" ? ["key", "limit", "per"] : ["key", "limit"])
  return { key: `step:${checkName(`${option}.key of ${what}`, value.key)}`, ...boundsOf(option, what, value) }
}

/** How one form of flow, Effect or async, turns its callbacks into work. */
export type ToWork = (run: (context: Parameters<Work>[0]) => unknown) => Work

/** Checks the options, and asks for the step: after its approval, if it needs one. */
export function requestWork(
  execution: ExecutionService,
  step: { readonly kind: WorkRequest["kind"]; readonly name: string; readonly work: WorkRequest["work"] },
  options: AnyWorkOptions | undefined,
  toWork: ToWork,
  settle: Settle,
): () => void {
  const { kind, work } = step
  const { node, id, withdraw } = stepNameOf(kind, step.name, options)
  const host = currentContext()
  if (options === undefined)
    return execution.request({ kind, node, work, host, success: codecOf("", undefined) }, settle)

  const what = `${kind} "${node}"`
  checkOptions(what, options, kind === "transaction" ? TRANSACTION_OPTIONS : ACTIVITY_OPTIONS)
  const { retry, timeout, grace, reconcile, compensate, approval } = options
  const atMostOnce = kind !== "transaction" && (options.atMostOnce === true || approval !== undefined)
  if (compensate !== undefined) checkFunction(`compensate of ${what}`, compensate)
  if (reconcile !== undefined && !atMostOnce) {
    throw new InvalidInput({ message: `${what} has reconcile, which needs atMostOnce: true or an approval.` })
  }
  if (atMostOnce && retry !== undefined && retry.attempts !== 1 && reconcile === undefined) {
    throw new InvalidInput({
      message: `${what} runs at most once, so its retry needs reconcile to say that it did not happen.`,
    })
  }
  const success = codecOf(`success of ${what}`, options.success)
  if (options.encode !== undefined) checkOneOf(`encode of ${what}`, options.encode, ["json"])
  const request: WorkRequest = {
    kind,
    node,
    id,
    withdraw,
    work,
    host,
    atMostOnce,
    success: options.encode === undefined ? success : viaJson(success),
    error: options.error === undefined ? undefined : codecOf(`error of ${what}`, options.error),
    retry: retry === undefined ? undefined : retryPolicyOf(what, retry),
    timeout: timeout === undefined ? undefined : toMillis(`timeout of ${what}`, timeout),
    grace: grace === undefined ? undefined : toMillis(`grace of ${what}`, grace),
    slot: limitOf("concurrency", what, options.concurrency),
    rate: limitOf("rateLimit", what, options.rateLimit),
    meta: options.meta,
    reconcile:
      reconcile === undefined
        ? undefined
        : toWork((context) => (typeof reconcile === "function" ? reconcile(context) : reconcile)),
    compensate:
      typeof compensate === "function" ? (result) => toWork((context) => compensate(result, context)) : undefined,
  }
  return approval === undefined
    ? execution.request(request, settle)
    : approveThenRun(execution, request, approval, settle)
}

/** What a decision's step gives its primitive. */
export interface Decided<Outcome> {
  readonly decision?: string
  readonly outcome: Outcome
}

function approveThenRun(execution: ExecutionService, request: WorkRequest, approval: ApproveOptions, settle: Settle) {
  const { node, id } = request
  const toolName = approval.toolName ?? node
  const decision = approvalRequest({ ...approval, toolName })
  const asking: StepRequest = {
    kind: "decision",
    node: `approval:${node}`,
    id,
    decision,
    guards: node,
    withdraw: request.withdraw,
  }
  let withdraw = execution.request(asking, (asked) => {
    if (!asked?.ok) return settle(asked)
    const { decision } = asked.value as Decided<ApprovalOutcome>
    withdraw = execution.request(
      { ...request, approved: { decision, toolName, toolInput: approval.toolInput } },
      settle,
    )
  })
  return () => withdraw()
}
