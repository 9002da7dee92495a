import * as Schema from "effect/Schema"

/** An error as the ledger keeps it. `data` holds the error's own fields. */
export interface PlainError {
  readonly name: string
  readonly message: string
  readonly stack?: string | undefined
  readonly code?: string | number | undefined
  readonly data?: unknown
  readonly cause?: PlainError | undefined
  /** The members of an `AggregateError`. */
  readonly errors?: ReadonlyArray<PlainError> | undefined
}

const inner = Schema.suspend((): Schema.Schema<PlainError> => PlainError).annotations({ identifier: "InnerError" })

/** An error as the ledger keeps it. */
export const PlainError = Schema.Struct({
  name: Schema.String,
  message: Schema.String,
  stack: Schema.optional(Schema.String),
  code: Schema.optional(Schema.Union(Schema.String, Schema.Number)),
  data: Schema.optional(Schema.Unknown),
  cause: Schema.optional(inner),
  errors: Schema.optional(Schema.Array(inner)),
})

/** Why a run failed. When a step's failure ended it, `step` names the step and `cause` is what the step threw. */
export const RunError = Schema.Struct({ ...PlainError.fields, step: Schema.optional(Schema.String) })
export type RunError = typeof RunError.Type

/** What was thrown: by the step that ended the run, or else by the flow. */
export const thrownOf = (error: RunError): PlainError => (error.step === undefined ? error : (error.cause ?? error))

/** The errors behind this one, each before its own. */
export const causesOf = ({ cause, errors = [] }: PlainError): Array<PlainError> =>
  [...(cause ? [cause] : []), ...errors].flatMap((inner) => [inner, ...causesOf(inner)])

/** Whether `value` is an error with this `_tag`. Unlike class identity, a tag survives a module being loaded twice. */
export function hasTag<Tag extends string>(value: unknown, tag: Tag): value is { readonly _tag: Tag } {
  return typeof value === "object" && value !== null && "_tag" in value && value._tag === tag
}

/** Makes `instanceof` go by `_tag` for these classes, because bundlers and hot reload load a module twice. */
export function recogniseByTag(...classes: ReadonlyArray<{ readonly _tag: string }>): void {
  for (const errorClass of classes) {
    Object.defineProperty(errorClass, Symbol.hasInstance, {
      value(this: object, value: unknown): boolean {
        if (this === errorClass) return value instanceof Error && hasTag(value, errorClass._tag)
        return Function.prototype[Symbol.hasInstance].call(this, value)
      },
    })
  }
}

const message = Schema.String
const aboutRun = { runId: Schema.String, message }

/** Ends the run as `skipped`, which is not a failure. It passes through steps and is never retried. */
export class Skip extends Schema.TaggedError<Skip>()("Skip", { reason: Schema.String }) {
  override get message(): string {
    return this.reason
  }
}

/** Ends the run as `needs_human`, with no compensation. It passes through steps and is never retried. */
export class NeedsHuman extends Schema.TaggedError<NeedsHuman>()("NeedsHuman", { reason: Schema.String }) {
  override get message(): string {
    return this.reason
  }
}

/** A step failed for good. It is saved like a result, so a replay gets the same fields. */
export class StepFailed extends Schema.TaggedError<StepFailed>()("StepFailed", {
  step: Schema.String,
  message,
  cause: Schema.optional(PlainError),
}) {}

/** An `atMostOnce` step started and its result was lost, so it may or may not have taken effect. */
export class OutcomeUnknown extends Schema.TaggedError<OutcomeUnknown>()("OutcomeUnknown", {
  step: Schema.String,
  message,
  /** For a step with an `approval`: the decision's id, and the tool and input that it showed. */
  decision: Schema.optional(Schema.String),
  toolName: Schema.optional(Schema.String),
  toolInput: Schema.optional(Schema.Unknown),
}) {}

/** A step with an `approval` did not get one, and did not run. */
export class NotApproved extends Schema.TaggedError<NotApproved>()("NotApproved", {
  step: Schema.String,
  status: Schema.String,
  message,
  reason: Schema.optional(Schema.String),
  by: Schema.optional(Schema.String),
}) {}

/** An argument, option or value was refused. Nothing was stored. */
export class InvalidInput extends Schema.TaggedError<InvalidInput>()("InvalidInput", { message }) {}

/** A value is past one of the `limits`. Nothing was stored. */
export class LimitExceeded extends Schema.TaggedError<LimitExceeded>()("LimitExceeded", {
  limit: Schema.String,
  message,
}) {}

/** Flow code broke a rule of replay, such as using a step's name twice. The run fails. */
export class FlowMisuse extends Schema.TaggedError<FlowMisuse>()("FlowMisuse", { message }) {}

/** No flow of this name is registered. */
export class FlowNotFound extends Schema.TaggedError<FlowNotFound>()("FlowNotFound", {
  flow: Schema.String,
  message,
}) {}

/** The flow's code differs from the code that the run was launched with. `force` resumes all the same. */
export class FlowChanged extends Schema.TaggedError<FlowChanged>()("FlowChanged", aboutRun) {}

/** The store has no run with this id. */
export class RunNotFound extends Schema.TaggedError<RunNotFound>()("RunNotFound", aboutRun) {}

/** The id belongs to a run with another flow, owner or input. */
export class RunConflict extends Schema.TaggedError<RunConflict>()("RunConflict", aboutRun) {}

/** The run has ended and takes no more signals. */
export class RunEnded extends Schema.TaggedError<RunEnded>()("RunEnded", aboutRun) {}

/** The id belongs to a run that was pruned in the last 30 days. */
export class RunPruned extends Schema.TaggedError<RunPruned>()("RunPruned", aboutRun) {}

/** The run failed. `cause` is the error that ended it. */
export class RunFailed extends Schema.TaggedError<RunFailed>()("RunFailed", { ...aboutRun, cause: RunError }) {}

/** The run was cancelled. */
export class RunCancelled extends Schema.TaggedError<RunCancelled>()("RunCancelled", {
  ...aboutRun,
  reason: Schema.optional(Schema.String),
}) {}

/** A step that would be kept has been compensated, so its saved result is no longer true. */
export class RunCompensated extends Schema.TaggedError<RunCompensated>()("RunCompensated", aboutRun) {}

/** The run is finished, skipped or still going. */
export class NotResumable extends Schema.TaggedError<NotResumable>()("NotResumable", aboutRun) {}

/** The run did not end within the `timeout` of `result`. It goes on. */
export class ResultTimeout extends Schema.TaggedError<ResultTimeout>()("ResultTimeout", aboutRun) {}

/** The app is draining or closed, and takes no new work. */
export class Draining extends Schema.TaggedError<Draining>()("Draining", { message }) {}

/** The store cannot be opened, or stayed locked, full or unreachable for too long. Nothing was stored. */
export class StoreUnavailable extends Schema.TaggedError<StoreUnavailable>()("StoreUnavailable", { message }) {}

/** The connection dropped during a commit and did not come back. Repeat the call with the same id or `dedupe`. */
export class CommitUnknown extends Schema.TaggedError<CommitUnknown>()("CommitUnknown", { message }) {}

/** The error for a run id that the store does not have. */
export const runNotFound = (runId: string): RunNotFound =>
  new RunNotFound({ runId, message: `There is no run with the id ${JSON.stringify(runId)} in this store.` })

recogniseByTag(Skip, NeedsHuman, StepFailed, OutcomeUnknown, NotApproved, InvalidInput, LimitExceeded, FlowMisuse)
recogniseByTag(FlowNotFound, FlowChanged, RunNotFound, RunConflict, RunEnded, RunPruned, RunFailed, RunCancelled)
recogniseByTag(RunCompensated, NotResumable, ResultTimeout, Draining, StoreUnavailable, CommitUnknown)
