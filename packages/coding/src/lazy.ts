import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

/** A layer whose module is loaded when it is built, so that importing a tag costs nothing. */
export const lazyLayer = <Id, Service, E, R>(
  tag: Context.Tag<Id, Service>,
  load: () => Promise<Effect.Effect<Service, E, R>>,
): Layer.Layer<Id, E, R> => Layer.effect(tag, Effect.flatten(Effect.promise(load)))
