// What an app can have beyond flows and decisions. The root's `open` is the small one with all of it.
import type { InvalidInput } from "@stillrun/core"
import type { AnyFlow } from "@stillrun/flow"
import type { RunHandle } from "@stillrun/runs"
import type * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type { AppRun, Promised } from "./app.js"

/** Something for `features`, such as `withTriggers()`. `Methods` is what it adds to the app. */
export interface Feature<Methods = unknown> {
  readonly _tag: "Feature"
  readonly parts: FeatureParts<Methods>
}

/** @internal */
export interface FeatureParts<Methods> {
  /** What it brings, such as `triggers`. */
  readonly names: ReadonlyArray<string>
  /** Checks its options and the given flows, before the store opens. A hot reload calls it again. */
  readonly load: (flows: ReadonlyArray<AnyFlow>) => Effect.Effect<Addition, InvalidInput>
  readonly methods: (shell: Shell) => Methods
}

/** A feature, loaded. */
export interface Addition {
  /** Flows of its own. */
  readonly flows?: ReadonlyArray<AnyFlow>
  /** Built on the app's services and those of earlier features, and under the host's `layer`. */
  readonly layer: Layer.Layer<never, unknown, unknown>
  /** Runs with the host's services too, before any flow is registered, and again at a hot reload. */
  readonly install?: Effect.Effect<unknown, unknown, unknown>
}

/** Turns an app's services into its promise API. */
export interface Shell {
  readonly service: <Id, Service>(tag: Context.Tag<Id, Service>) => Service
  readonly promised: <Service extends object>(service: Service) => Promised<Service>
  readonly appRun: <Output>(handle: RunHandle<Output>) => AppRun<Output>
}
