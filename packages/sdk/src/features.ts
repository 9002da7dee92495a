// Puts triggers, stages, pipelines and plain workflows on top of the runtime.
import { resolve } from "node:path"
import type { WorkflowEngine } from "@effect/workflow/WorkflowEngine"
import { workflowEngineLayer } from "@stillrun/engine/workflow"
import { ConfigDir, type Signals, type StageRegistry } from "@stillrun/flow"
import type { LiteServices } from "@stillrun/lite"
import { type Pipelines, pipelinesLayer, type ToolRegistry } from "@stillrun/pipeline"
import type { Runs } from "@stillrun/runs"
import { type StepRunner, stagesLayer } from "@stillrun/stage"
import { type Scheduler, type Triggers, triggersLayer } from "@stillrun/triggers"
import * as Layer from "effect/Layer"
import type { StillrunOptions } from "./settings.js"

/** The services of triggers, stages and pipelines. */
export type FeatureServices = Triggers | Scheduler | Signals | StepRunner | StageRegistry | Pipelines | ToolRegistry

/** What `Stillrun.layer` provides. */
export type StillrunServices = LiteServices | WorkflowEngine | FeatureServices

/** Those services, without the code of `dir` and the tools. */
export function featuresLayer({
  dir,
  triggers,
}: StillrunOptions): Layer.Layer<FeatureServices | WorkflowEngine | Runs, never, LiteServices> {
  return Layer.mergeAll(
    Layer.provideMerge(
      pipelinesLayer(dir && resolve(dir)),
      triggersLayer(typeof triggers === "object" ? triggers : { scheduled: triggers }),
    ),
    stagesLayer,
  ).pipe(
    Layer.provideMerge(dir === undefined ? Layer.empty : Layer.succeed(ConfigDir, resolve(dir))),
    Layer.provideMerge(workflowEngineLayer),
  )
}
