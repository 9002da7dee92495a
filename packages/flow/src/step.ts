import type { DurationInput } from "@stillrun/core"
import {
  checkOptions,
  decodeValue,
  describeError,
  InvalidInput,
  type Json,
  type NeedsHuman,
  type Skip,
  StepFailed,
  toMillis,
} from "@stillrun/core"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type StepError, type StepResult, workEffect } from "./activity.js"
import { type AnySchema, codecOf } from "./codec.js"
import type { Execution } from "./execution.js"
import { ActivityContext, type Run } from "./services.js"
import { shownInput } from "./shown-input.js"
import { type AnyStage, isStage, type Stage } from "./stage.js"
import type { WorkOptions } from "./work-step.js"

/** One attempt at a stage. */
export interface StageRequest {
  readonly name: string
  /** Present if `step` was given the stage itself. */
  readonly stage: AnyStage | undefined
  readonly input: unknown
  /** In milliseconds. */
  readonly timeout: number
}

/** Finds a stage and runs it. */
export interface StepRunnerService {
  /** Gives the stage's result in stored form. Interrupting it stops the stage. */
  readonly run: (
    request: StageRequest,
  ) => Effect.Effect<Json | undefined, StepFailed | Skip | NeedsHuman, ActivityContext | Run>
}

/** How `step` runs stages. */
export class StepRunner extends Context.Tag("stillrun/StepRunner")<StepRunner, StepRunnerService>() {}

/** Options of `step`. */
export interface StageStepOptions<S = unknown>
  extends Pick<WorkOptions<unknown, unknown>, "id" | "retry" | "concurrency" | "rateLimit" | "approval"> {
  /** The schema that the result must fit. Default: the stage's own, if `step` is given the stage itself. */
  readonly output?: (S & AnySchema) | undefined
  /** For each attempt. The stage's processes then get SIGTERM, and SIGKILL 5 seconds later. Default: 1 hour. */
  readonly timeout?: DurationInput | undefined
}

const OPTIONS = ["id", "withdraw", "output", "timeout", "retry", "concurrency", "rateLimit", "approval"]

/** Longer than the way from SIGTERM to SIGKILL, so that a cancelled run ends only once its processes have. */
const GRACE = "7 seconds"

/**
 * Runs a stage in its own process, as one activity. A crash or a hang fails only this step. If the worker dies first,
 * the stage is killed and runs again.
 */
export const step = <Input = unknown, Output = unknown, S = unknown>(
  stage: Stage<Input, Output> | string,
  input?: NoInfer<Input>,
  options?: StageStepOptions<S>,
): Effect.Effect<StepResult<S, Output>, StepError, Execution | StepRunner> =>
  Effect.suspend(() => {
    const known = isStage(stage) ? stage : undefined
    const name = known?.name ?? (stage as string)
    if (typeof input === "function" || Effect.isEffect(input)) {
      throw new InvalidInput({
        message: `step "${name}" was given code as its input. step runs a stage in its own process: to run code as a step, use activity.`,
      })
    }
    checkOptions(`step "${name}"`, options, OPTIONS)
    const { output, timeout = "1 hour", ...shared } = options ?? {}
    const request = { name, stage: known, input, timeout: toMillis(`timeout of step "${name}"`, timeout) }
    // A stage's Standard Schema has done its work in the stage's process. An Effect schema has only encoded there.
    const schema = output ?? (Schema.isSchema(known?.options.output) ? known?.options.output : undefined)
    const codec = codecOf(`output of step "${name}"`, schema)
    const work = Effect.gen(function* () {
      const stored = yield* (yield* StepRunner).run(request)
      const { step } = yield* ActivityContext
      const decoded = yield* Effect.tryPromise({
        try: async () => codec.decode(stored, "output: the result"),
        catch: (error) => new StepFailed({ step, message: describeError(error) }),
      })
      return Schema.isSchema(schema) ? decoded : decodeValue(stored)
    })
    return workEffect("stage", name, work, {
      ...shared,
      success: schema as AnySchema | undefined,
      grace: GRACE,
      meta: shownInput(input),
    })
  })
