import { InvalidInput, quote } from "@stillrun/core"
import { type AnyStage, isStage, StageRegistry } from "@stillrun/flow"
import type { Feature } from "@stillrun/lite"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { platformLayer } from "./platform.js"
import { StepRunner } from "./step-runner.js"

/** The services of stages. A `StepRunner` that the host provides is kept. */
export const stagesLayer: Layer.Layer<StepRunner | StageRegistry> = Layer.fresh(
  Layer.merge(
    Layer.unwrapEffect(
      Effect.map(Effect.serviceOption(StepRunner), (given) =>
        Option.isSome(given) ? Layer.succeed(StepRunner, given.value) : StepRunner.process,
      ),
    ),
    Layer.sync(StageRegistry, () => new Map()),
  ),
)

/** Refuses what is no list of stages. */
export const checkStages = (stages: ReadonlyArray<AnyStage>): Effect.Effect<void, InvalidInput> =>
  Array.isArray(stages) && stages.every(isStage)
    ? Effect.void
    : new InvalidInput({ message: `stages must be an array of what defineStage returns, but it is ${quote(stages)}.` })

/** Lets `step` find these by name. */
export const registerStages = (stages: ReadonlyArray<AnyStage>): Effect.Effect<unknown, never, StageRegistry> =>
  Effect.map(StageRegistry, (registry) => stages.map((stage) => registry.set(stage.name, stage)))

/** Steps in processes of their own, for the `features` of `@stillrun/lite`. `step` finds the given stages by name. */
export const withStages = (stages: ReadonlyArray<AnyStage> = []): Feature => ({
  _tag: "Feature",
  parts: {
    names: ["stages"],
    load: () =>
      Effect.as(checkStages(stages), {
        layer: Layer.merge(stagesLayer, platformLayer),
        install: registerStages(stages),
      }),
    methods: () => ({}),
  },
})
