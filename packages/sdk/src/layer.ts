import type { InvalidInput } from "@stillrun/core"
import type { Store } from "@stillrun/ledger"
import { RUNTIME_OPTIONS, runtimeLayer } from "@stillrun/lite"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { featuresLayer, type StillrunServices } from "./features.js"
import { folderLayer } from "./folder.js"
import { checkFeatureOptions, type StillrunOptions } from "./settings.js"
import { installTools } from "./tool-files.js"

export function stillrunLayer(options: StillrunOptions): Layer.Layer<StillrunServices, InvalidInput, Store> {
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
