import { describeError, encodeValue, type JsonObject } from "@stillrun/core"
import { type AnySchema, codecOf, jsonSchemaOf } from "@stillrun/flow"
import * as Effect from "effect/Effect"
import { withoutAbsent } from "./adapters/strict-schema.js"
import { AgentError } from "./errors.js"

/** The JSON Schema that an agent is told to answer in. */
export const answerSchemaOf = (schema: AnySchema): Effect.Effect<JsonObject, AgentError> =>
  Effect.try({
    try: () => jsonSchemaOf(schema),
    catch: (error) =>
      new AgentError({ message: `outputSchema cannot be turned into JSON Schema: ${describeError(error)}` }),
  })

/** An agent's answer, checked against the schema that it was given. */
export const checkAnswer = (who: string, answer: unknown, schema: AnySchema): Effect.Effect<unknown, AgentError> =>
  Effect.flatMap(answerSchemaOf(schema), (json) =>
    answer === undefined
      ? new AgentError({ message: `${who} gave no JSON object as its answer.` })
      : Effect.tryPromise({
          try: async () =>
            codecOf("outputSchema", schema).decode(encodeValue(withoutAbsent(answer, json)), `The answer of ${who}`),
          catch: (error) => new AgentError({ message: describeError(error) }),
        }),
  )
