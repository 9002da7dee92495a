import type { AnyStage } from "@stillrun/flow"
import { APP_OPTIONS, type AppOptions, assemble, assembleOrReload, type Feature, type Recipe } from "@stillrun/lite"
import { pipelineMethods } from "@stillrun/pipeline"
import { platformLayer } from "@stillrun/stage"
import { Triggers } from "@stillrun/triggers"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { App } from "./app.js"
import { featuresLayer } from "./features.js"
import { loadProject } from "./folder.js"
import { checkFeatureOptions, type StillrunOptions } from "./settings.js"
import { installTools } from "./tool-files.js"

/** Options of `open`. */
export interface OpenOptions extends StillrunOptions, AppOptions {
  /** Stages that `step` can find by name, besides those of `dir`. */
  readonly stages?: ReadonlyArray<AnyStage> | undefined
}

const everything = (options: OpenOptions): Feature => ({
  _tag: "Feature",
  parts: {
    names: ["stages", "triggers", "pipelines"],
    load: (given) =>
      Effect.map(loadProject(options, given), ({ flows, stages, layer }) => ({
        flows,
        layer: Layer.provideMerge(layer, Layer.provideMerge(Layer.effectDiscard(stages), featuresLayer(options))),
        install: Effect.zipRight(stages, installTools(options)),
      })),
    methods: (shell) => ({ ...shell.promised(shell.service(Triggers)), ...pipelineMethods(shell) }),
  },
})

function recipeOf(options: OpenOptions, base: Layer.Layer<never>): Recipe {
  checkFeatureOptions("open", options, [...APP_OPTIONS, "stages"])
  return { features: [everything(options)], base: Layer.provideMerge(platformLayer, base), dir: options.dir }
}

/** `open`, with `base` under everything else. The test kit gives its clock this way. */
export async function openOn(base: Layer.Layer<never>, options: OpenOptions, onClose?: () => void): Promise<App> {
  return (await assemble(options, recipeOf(options, base), onClose)) as App
}

/**
 * Opens the store and, unless `worker` is false, starts a worker in this process, which takes up every unfinished run
 * of its flows. An open worker keeps the process alive until `close` or `drain`.
 */
export async function open(options: OpenOptions = {}): Promise<App> {
  return (await assembleOrReload(options, recipeOf(options, Layer.empty))) as App
}
