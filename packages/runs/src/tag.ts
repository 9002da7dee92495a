import type { Decisions } from "@stillrun/decision"
import type { Engine } from "@stillrun/engine"
import type { FlowRegistry } from "@stillrun/flow"
import type { Ledger } from "@stillrun/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { RunsOptions } from "./runs.js"
import type { RunsService } from "./service.js"

const code = Effect.promise(() => import("./runs.js"))

/** The one way to control and read runs. The app, the CLI, HTTP and the console all call it. */
export class Runs extends Context.Tag("stillrun/Runs")<Runs, RunsService>() {
  /** `Stillrun.layer` builds this for a host. */
  static readonly layer = (
    options: RunsOptions = {},
  ): Layer.Layer<Runs, never, Ledger | Engine | FlowRegistry | Decisions> =>
    Layer.scoped(
      Runs,
      Effect.flatMap(code, ({ makeRuns }) => makeRuns(options)),
    )
}
