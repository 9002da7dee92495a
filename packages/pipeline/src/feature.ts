import { checkOptions } from "@stillrun/core"
import type { AppRun, Feature, Promised, Shell } from "@stillrun/lite"
import * as Effect from "effect/Effect"
import type { PipelineOutput } from "./definition.js"
import { installPipelines, type PipelineOptions, pipelinesLayer } from "./layer.js"
import { Pipelines, type PipelinesService } from "./service.js"
import { ToolRegistry, type ToolRegistryService } from "./tools/registry.js"

/** The methods of `Pipelines`, as promises. */
export interface AppPipelines extends Promised<Omit<PipelinesService, "run" | "deliver">> {
  /** Validates a pipeline, layers its parameters, and commits its run together with an audit entry. */
  run(...args: Parameters<PipelinesService["run"]>): Promise<AppRun<PipelineOutput>>
  /** Starts a webhook's pipeline as its owner. A known `deliveryId` gives the first run. */
  deliver(...args: Parameters<PipelinesService["deliver"]>): Promise<AppRun<PipelineOutput>>
}

/** What pipelines add to an app. */
export interface PipelineMethods {
  readonly pipelines: AppPipelines
  readonly tools: Promised<Omit<ToolRegistryService, "register">>
}

export function pipelineMethods({ service, promised, appRun }: Shell): PipelineMethods {
  const pipelines = promised(service(Pipelines))
  const { runTool, list } = service(ToolRegistry)
  return {
    pipelines: {
      ...pipelines,
      run: (...args) => pipelines.run(...args).then(appRun),
      deliver: (...args) => pipelines.deliver(...args).then(appRun),
    },
    tools: promised({ runTool, list }),
  }
}

/** `app.pipelines` and `app.tools`, for the `features` of `@stillrun/lite`. It needs `withTriggers()` too. */
export function withPipelines(options: PipelineOptions = {}): Feature<PipelineMethods> {
  checkOptions("withPipelines", options, ["tools", "pipelines"])
  return {
    _tag: "Feature",
    parts: {
      names: ["pipelines"],
      load: () => Effect.succeed({ layer: pipelinesLayer(undefined), install: installPipelines(options) }),
      methods: pipelineMethods,
    },
  }
}
