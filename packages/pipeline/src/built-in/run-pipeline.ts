import * as Effect from "effect/Effect"
import { DEFAULT_INSTANCE } from "../instances.js"
import { INSTANCES } from "../records.js"
import type { PipelinesService } from "../service.js"
import { inside } from "../tools/dispatch.js"
import { refusal } from "../tools/guards.js"
import { defineTool, type Tool } from "../tools/tool.js"
import { inputOf, text } from "./schemas.js"

export const runPipeline = (run: PipelinesService["run"]): Tool =>
  defineTool<{ name: string; params?: Record<string, unknown> }>({
    name: "run_pipeline",
    description: "Starts a pipeline, and answers with the id of its run. It does not wait for the results.",
    scope: "write",
    input: inputOf(["name"], {
      name: text("The pipeline's name."),
      params: { type: "object", description: "Values for its parameters." },
    }),
    run: ({ name, params }, context) =>
      Effect.gen(function* () {
        const { place, namesInstance, records, secrets, by, idempotencyKey } = inside(context).call
        const isDefault = place.instance === DEFAULT_INSTANCE
        // Where there are tenants, a caller who forgot to say whose call it is must not land in the host's own instance.
        const isUnclear = isDefault
          ? !namesInstance && (yield* records.read(INSTANCES, { limit: 1 })).length > 0
          : place.owner === undefined
        if (isUnclear) return yield* Effect.fail(refusal("run_pipeline needs an owner and an instance in its context."))
        const scope = isDefault ? { owner: place.owner } : place
        const id = `tool-${idempotencyKey}`
        return { runId: (yield* run(name, secrets.redact(params), { ...scope, by, id, trigger: "chat" })).id }
      }),
  })
