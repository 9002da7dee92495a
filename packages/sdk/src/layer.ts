import type { WorkflowEngine } from "@effect/workflow/WorkflowEngine"
import type { InvalidInput } from "@stillrun/core"
import type { Store } from "@stillrun/ledger"
import { type LiteServices, RUNTIME_OPTIONS, runtimeLayer } from "@stillrun/lite"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type FeatureServices, featuresLayer } from "./features.js"
import { folderLayer } from "./folder.js"
import { checkFeatureOptions, type StillrunOptions } from "./settings.js"
import { installTools } from "./tool-files.js"

/** What `Stillrun.layer` provides. */
export type StillrunServices = LiteServices | WorkflowEngine | FeatureServices

function layer(options: StillrunOptions = {}): Layer.Layer<StillrunServices, InvalidInput, Store> {
  const services = () => {
    checkFeatureOptions("Stillrun.layer", options, RUNTIME_OPTIONS)
    return Layer.provideMerge(featuresLayer(options), runtimeLayer(options))
  }
  return Layer.provideMerge(
    typeof options?.dir === "string"
      ? folderLayer({ ...options, dir: options.dir })
      : Layer.scopedDiscard(Effect.suspend(() => installTools(options))),
    Layer.unwrapEffect(Effect.try({ try: services, catch: (error) => error as InvalidInput })),
  )
}

/** stillrun for an Effect app. */
export const Stillrun: {
  /**
   * A worker with `Runs` and the other services, over a `Store` and, if there is one, a `Transport`. Provide it to the
   * flows' layers. Closing its scope hands the runs back at once; call `Runs.drain` first to let steps finish.
   */
  readonly layer: typeof layer
} = { layer }
