// The code of a `.stillrun` folder, together with the flows and stages that are given in options.
import { honourWorktreeTags } from "@stillrun/coding"
import { describeError, InvalidInput } from "@stillrun/core"
import type { AnyFlow, AnyStage, FlowRegistry, StageRegistry } from "@stillrun/flow"
import type { PipelineOptions, ToolRegistry } from "@stillrun/pipeline"
import { checkStages, loadFolder, platformLayer, registerStages } from "@stillrun/stage"
import { checkSchedules, parseSchedule, readSettings } from "@stillrun/triggers"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { installTools } from "./tool-files.js"

/** What an app is made of. */
export interface Project {
  /** Those of the folder. */
  readonly flows: ReadonlyArray<AnyFlow>
  /** Registers the stages. */
  readonly stages: Effect.Effect<unknown, never, StageRegistry>
  /** The services of `layer.ts`. */
  readonly layer: Layer.Layer<never, unknown>
}

/** Loads `dir`, if it is given. A bad file, schedule or setting is refused now, by name, before anything runs. */
export const loadProject = (
  { dir, stages = [] }: { readonly dir?: string | undefined; readonly stages?: ReadonlyArray<AnyStage> | undefined },
  given: ReadonlyArray<AnyFlow>,
): Effect.Effect<Project, InvalidInput> =>
  Effect.gen(function* () {
    yield* checkStages(stages)
    const folder = dir === undefined ? undefined : yield* loadFolder(dir)
    if (folder !== undefined) yield* readSettings(folder.dir)
    const loaded = folder?.flows ?? []
    for (const { path, flow } of loaded) {
      if (flow.schedule !== undefined) yield* parseSchedule(`${path}: the schedule`, flow.schedule)
    }
    yield* checkSchedules(given)
    return {
      flows: loaded.map(({ flow }) => honourWorktreeTags(flow)),
      stages: registerStages([...(folder?.stages ?? []), ...stages]),
      layer: folder?.layer ?? Layer.empty,
    }
  })

/** Registers the flows, stages and tools of a folder, and the given tools, with the services of its `layer.ts`. */
export const folderLayer = ({
  dir,
  ...given
}: PipelineOptions & { readonly dir: string }): Layer.Layer<
  never,
  InvalidInput,
  FlowRegistry | StageRegistry | ToolRegistry
> =>
  Layer.unwrapEffect(
    Effect.map(loadProject({ dir }, []), ({ flows, stages, layer }) =>
      Layer.mergeAll(Layer.empty, ...flows.map((flow) => flow.layer as Layer.Layer<never, never, FlowRegistry>)).pipe(
        Layer.provide(Layer.scopedDiscard(installTools({ ...given, dir }))),
        Layer.provide(
          Layer.mapError(
            layer,
            (error) => new InvalidInput({ message: `The layer of ${dir} failed: ${describeError(error)}` }),
          ),
        ),
        Layer.provide([Layer.effectDiscard(stages), platformLayer]),
      ),
    ),
  )
