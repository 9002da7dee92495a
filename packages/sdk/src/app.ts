import type { LiteApp, Promised } from "@stillrun/lite"
import type { PipelineMethods } from "@stillrun/pipeline"
import type { TriggersService } from "@stillrun/triggers"
import type * as Runtime from "effect/Runtime"
import type { StillrunServices } from "./features.js"

/** What `open` gives. Its methods are those of the Effect services, and reject with the same tagged errors. */
export interface App extends LiteApp, Promised<TriggersService>, PipelineMethods {
  /** Runs Effects with the app's services, such as `Runs`. */
  readonly runtime: Runtime.Runtime<StillrunServices>
}
