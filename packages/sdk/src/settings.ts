import { checkInteger, checkName, checkOptions } from "@stillrun/core"
import type { AnyStage } from "@stillrun/flow"
import type { AppOptions, RuntimeOptions } from "@stillrun/lite"
import type { PipelineOptions } from "@stillrun/pipeline"

/** The options of `Stillrun.layer`, which `open` takes too. */
export interface StillrunOptions extends RuntimeOptions, PipelineOptions {
  /** A `.stillrun` folder to load flows, stages, tools and `layer.ts` from. Its pipelines, prompts and settings are read as needed. */
  readonly dir?: string | undefined
  /**
   * `false` leaves scheduled ticks to other workers. `concurrency` limits the working runs of all triggered flows
   * together, across workers. Default: true.
   */
  readonly triggers?: boolean | { readonly concurrency: number } | undefined
}

/** Options of `open`. */
export interface OpenOptions extends StillrunOptions, AppOptions {
  /** Stages that `step` can find by name, besides those of `dir`. */
  readonly stages?: ReadonlyArray<AnyStage> | undefined
}

/** Throws `InvalidInput` for a bad option of the features, or one that is neither theirs nor among `others`. */
export function checkFeatureOptions(what: string, options: StillrunOptions, others: ReadonlyArray<string>): void {
  checkOptions(what, options, [...others, "dir", "triggers", "tools", "pipelines"])
  if (options.dir !== undefined) checkName("dir", options.dir, Number.POSITIVE_INFINITY)
  if (options.triggers !== undefined && typeof options.triggers !== "boolean") {
    checkOptions("triggers", options.triggers, ["concurrency"])
    checkInteger("triggers.concurrency", options.triggers.concurrency)
  }
}
