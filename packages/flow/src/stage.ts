import { checkName, checkOptions, hasTag, InvalidInput, quote } from "@stillrun/core"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { StepResult } from "./activity.js"
import { type AnySchema, codecOf, type Infer, type InferInput } from "./codec.js"
import { checkFunction } from "./options.js"
import { isPlainName } from "./prompt.js"
import type { AttemptContext, RunInfo } from "./services.js"

/** The second argument of a stage's `run`. In Effect, these are the `ActivityContext` and `Run` services. */
export interface StageContext extends Omit<AttemptContext, "artifact"> {
  readonly run: RunInfo
}

/** The options of `defineStage`. */
export interface StageOptions<IS, OS, Input, Output> {
  readonly name: string
  /** Checked in the stage's process, before `run`. */
  readonly input?: (IS & AnySchema) | undefined
  readonly output?: (OS & AnySchema) | undefined
  /** It runs again if its worker dies before the result is saved, so it must be safe to repeat. */
  readonly run: (
    input: StepResult<IS, Input>,
    context: StageContext,
  ) => Effect.Effect<Output, unknown, unknown> | PromiseLike<Output> | Output
  /** `import.meta.url` of the file that exports the stage. Default: `.stillrun/stages/<name>.ts`. */
  readonly module?: string | URL | undefined
  /** Services for `run`, besides those of `.stillrun/layer.ts`, which it may use. */
  readonly layer?: Layer.Layer<never, unknown, unknown> | undefined
}

/** What `defineStage` returns. */
export interface Stage<in Input = unknown, out Output = unknown> {
  readonly _tag: "Stage"
  readonly name: string
  /** Registers the stage, so that `step` finds it by name. */
  readonly layer: Layer.Layer<never, never, StageRegistry>
  /** The rest is for step runners. */
  readonly options: StageOptions<unknown, unknown, unknown, unknown>
  /** Only carries the types. */
  readonly types?: (input: Input) => Output
}

/** A stage, whatever its types. */
export type AnyStage = Stage<never, unknown>

/** The stages that were registered in code, by name. `Stillrun.layer` provides it. */
export class StageRegistry extends Context.Tag("stillrun/StageRegistry")<StageRegistry, Map<string, AnyStage>>() {}

type Or<A, Fallback> = [A] extends [never] ? Fallback : A

/** Work that `step` runs in a process of its own. Malformed options are refused here, with `InvalidInput`. */
export function defineStage<
  IS = unknown,
  OS = unknown,
  Input = unknown,
  Output extends Or<InferInput<OS>, unknown> = never,
>(given: StageOptions<IS, OS, Input, Output>): Stage<Or<InferInput<IS>, Input>, Or<Infer<OS>, Output>> {
  const options = given as AnyStage["options"]
  checkOptions("defineStage", options ?? null, ["name", "input", "output", "run", "module", "layer"])
  const name = checkName("A stage's name", options.name)
  if (!isPlainName(name)) {
    throw new InvalidInput({ message: `A stage's name cannot hold a separator or "..", but it is ${quote(name)}.` })
  }
  checkFunction(`run of stage "${name}"`, options.run)
  codecOf(`input of stage "${name}"`, options.input)
  codecOf(`output of stage "${name}"`, options.output)
  if (options.layer !== undefined && !Layer.isLayer(options.layer)) {
    throw new InvalidInput({ message: `layer of stage "${name}" must be a Layer, but it is ${quote(options.layer)}.` })
  }
  const layer = Layer.effectDiscard(Effect.map(StageRegistry, (stages) => stages.set(name, stage)))
  const stage: Stage<unknown, never> = { _tag: "Stage", name, layer, options }
  return stage
}

/** Whether `value` is what `defineStage` returns. */
export const isStage = (value: unknown): value is AnyStage => hasTag(value, "Stage")
