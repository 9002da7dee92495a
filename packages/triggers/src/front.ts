// What the root exports of this package. Importing it loads none of the code that only an open app needs.
import type { Engine } from "@stillrun/engine"
import type { FlowRegistry, Signals } from "@stillrun/flow"
import type { Ledger } from "@stillrun/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Scheduler } from "./scheduler.js"
import type { TriggersOptions, TriggersService } from "./triggers.js"

/** Ticks and schedules. `Stillrun.layer` provides it. */
export class Triggers extends Context.Tag("stillrun/Triggers")<Triggers, TriggersService>() {
  static readonly layer = (
    options: TriggersOptions = {},
  ): Layer.Layer<Triggers | Scheduler | Signals, never, Ledger | Engine | FlowRegistry> =>
    Layer.scopedContext(
      Effect.gen(function* () {
        const { makeServices } = yield* Effect.promise(() => import("./triggers.js"))
        const { triggers, others } = yield* makeServices(options)
        return Context.add(others, Triggers, triggers)
      }),
    )
}
