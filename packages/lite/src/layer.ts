import { checkTypes, teachTypes } from "@stillrun/core"
import { Decisions, type Waiter } from "@stillrun/decision"
import { Engine } from "@stillrun/engine"
import { FlowRegistry } from "@stillrun/flow"
import { Ledger, type Store } from "@stillrun/ledger"
import { observersLayer, Runs } from "@stillrun/runs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type RuntimeOptions, settingsOf } from "./settings.js"

/** The services that every app has. */
export type LiteServices = Runs | Decisions | Waiter | FlowRegistry | Ledger | Engine

/** Those services, over a store. It throws `InvalidInput` for a bad option. */
export function runtimeLayer(options: RuntimeOptions): Layer.Layer<LiteServices, never, Store> {
  const settings = settingsOf(options)
  const types = checkTypes(options.types)
  const taught = Effect.acquireRelease(
    Effect.sync(() => teachTypes(types)),
    (forget) => Effect.sync(forget),
  )
  return Runs.layer(settings).pipe(
    Layer.provideMerge(Layer.merge(Engine.layer(settings), Decisions.layer({ policy: settings.approvalPolicy }))),
    Layer.provide(observersLayer(options.observers ?? [])),
    Layer.provideMerge(Layer.merge(Ledger.layer(settings), Layer.fresh(FlowRegistry.layer))),
    Layer.provide(Layer.scopedDiscard(taught)),
  )
}
