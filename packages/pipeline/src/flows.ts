import { FlowChanged, InvalidInput, NotResumable, runNotFound } from "@stillrun/core"
import { type AnyFlow, defineFlow, makeFlow, richCodec } from "@stillrun/flow"
import * as Effect from "effect/Effect"
import { hashOfPipeline, inputOfRun, type PipelinesEnv } from "./env.js"
import { graphOfPipeline, interpret, type RunInput } from "./interpret.js"
import { describeProblems, validate } from "./validation/validate.js"

/** An input names an instance, so whoever could launch the flow directly could act in any. */
function refuseLaunch(): never {
  throw new InvalidInput({ message: "A pipeline starts only through pipelines.run, which checks and audits it." })
}

/** The flow that interprets the definition in each of its runs' input. */
export function pipelineFlow(env: PipelinesEnv, name: string): AnyFlow {
  const { workshop, records, catalog } = env

  const inspect = (runId: string) =>
    Effect.gen(function* () {
      const input = (yield* inputOfRun(env, runId)) ?? (yield* runNotFound(runId))
      const now = yield* Effect.catchTag(catalog.find(input.instance, input.definition.name), "PipelineNotFound", () =>
        Effect.succeed(undefined),
      )
      return { ...input, now, hasChanged: hashOfPipeline(now?.definition) !== hashOfPipeline(input.definition) }
    })

  const { layer: _, ...flow } = defineFlow({ name, workflow: (input: RunInput) => interpret(workshop, input) })
  return makeFlow({
    ...flow,
    input: { ...richCodec, encode: refuseLaunch, encodeUntyped: refuseLaunch },
    interprets: {
      topology: (runId) =>
        Effect.map(inspect(runId), ({ definition, now, hasChanged }) => ({
          name: definition.name,
          ...graphOfPipeline(definition),
          staleHash: now !== undefined && hasChanged,
        })),
      checkResume: (runId, force) =>
        Effect.gen(function* () {
          const { definition, instance, now, hasChanged } = yield* inspect(runId)
          if (hasChanged && !force) {
            const problem = now ? "has changed since the run was launched" : "is no longer defined here"
            const message = `The pipeline "${definition.name}" ${problem}. Resume run ${runId} with force to go on with the definition that it started with, or start a new run.`
            return yield* new FlowChanged({ runId, message })
          }
          const { problems } = yield* validate(definition, {
            toolbox: workshop.toolbox,
            records,
            instance,
            probe: true,
          })
          if (problems.length === 0) return
          return yield* new NotResumable({
            runId,
            message: `Run ${runId} cannot go on yet:${describeProblems(problems)}`,
          })
        }),
    },
  })
}
