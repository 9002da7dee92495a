// Opens an app with the features that it is given, or reloads the one that is open.
import type { Transport } from "@stillrun/broker"
import { checkName, InvalidInput, quote } from "@stillrun/core"
import { type AnyFlow, checkFlow, outsideContext } from "@stillrun/flow"
import type { Store } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Runtime from "effect/Runtime"
import * as Scope from "effect/Scope"
import type { LiteApp } from "./app.js"
import type { Addition, Feature } from "./feature.js"
import { type LiteServices, runtimeLayer } from "./layer.js"
import { type DiagnosticLogger, loggerLayer } from "./logger.js"
import { makeApp, toPromise } from "./make-app.js"
import { RUNTIME_OPTIONS, type RuntimeOptions } from "./settings.js"
import { checkLayer, storeLayer } from "./store-option.js"

/** What every `open` takes. */
export interface AppOptions extends RuntimeOptions {
  readonly flows?: ReadonlyArray<AnyFlow> | undefined
  /** A SQLite file's path, a `postgres://` URL or a `Store` layer. Default: `STILLRUN_LEDGER`, else `.stillrun/data/ledger.db`. */
  readonly store?: string | Layer.Layer<Store, unknown> | undefined
  /** Carries wake-ups between processes. Default: the store's own. */
  readonly transport?: Layer.Layer<Transport, unknown, Store> | undefined
  /** The services that the flows need. No run starts before it is built. */
  readonly layer?: Layer.Layer<never, unknown, unknown> | undefined
  /** For hot reload: if an open app of this process has this key, it takes the new flows and is returned. */
  readonly key?: string | undefined
  /** Gets stillrun's own diagnostics, such as a store outage. Default: they are dropped. */
  readonly logger?: DiagnosticLogger | undefined
}

export const APP_OPTIONS: ReadonlyArray<string> = [
  "flows",
  "store",
  "transport",
  "layer",
  "key",
  "logger",
  ...RUNTIME_OPTIONS,
]

/** What an app is made of, besides its options. */
export interface Recipe {
  readonly features: ReadonlyArray<Feature>
  /** Goes under everything else. */
  readonly base: Layer.Layer<never>
  /** The folder of the default ledger. */
  readonly dir?: string | undefined
  /** Throws for a flow that the features cannot serve. */
  readonly checkFlow?: (flow: AnyFlow) => void
}

/** On the global object, because hot reload loads this module again. */
const KEYED_APPS = Symbol.for("stillrun/apps")

function flowsOf({ flows = [] }: Pick<AppOptions, "flows">): ReadonlyArray<AnyFlow> {
  if (!Array.isArray(flows)) throw new InvalidInput({ message: `flows must be an array, but it is ${quote(flows)}.` })
  const seen = new Map<string, AnyFlow>()
  for (const flow of flows) {
    const { name, version } = checkFlow("Each of the flows", flow)
    if ((seen.get(`${version} ${name}`) ?? flow) !== flow) {
      throw new InvalidInput({
        message: `Two flows have the name "${name}" and the version ${version}. Give one another name or version.`,
      })
    }
    seen.set(`${version} ${name}`, flow)
  }
  return [...seen.values()]
}

/** The scope of each app, on the app, because hot reload loads this module again. */
const SCOPE = Symbol.for("stillrun/app/scope")

function accept(recipe: Recipe, flow: AnyFlow): AnyFlow {
  checkFlow("Each of the flows", flow)
  recipe.checkFlow?.(flow)
  return flow
}

/** The features, loaded, and all flows with theirs. */
async function load(options: AppOptions, recipe: Recipe, runtime: Runtime.Runtime<never>) {
  const given = flowsOf(options).map((flow) => accept(recipe, flow))
  const additions = await toPromise(
    runtime,
    Effect.forEach(recipe.features, ({ parts }) => parts.load(given)),
  )
  return { additions, flows: flowsOf({ flows: [...additions.flatMap(({ flows = [] }) => flows), ...given] }) }
}

/** Features get the host's services, as flows do. */
const install = (app: LiteApp, scope: Scope.Scope, additions: ReadonlyArray<Addition>) =>
  Effect.forEach(additions, ({ install = Effect.void }) =>
    Effect.provide(Scope.extend(install as Effect.Effect<unknown, unknown, Scope.Scope>, scope), app.runtime),
  )

/** Opens a new app. It outlives the request that may be opening it, so none of it runs in that context. */
export const assemble = (options: AppOptions, recipe: Recipe, onClose?: () => void): Promise<LiteApp> =>
  outsideContext(() => build(options, recipe, onClose))

async function build(options: AppOptions, recipe: Recipe, onClose?: () => void): Promise<LiteApp> {
  const runtime = runtimeLayer(options)
  const { additions, flows } = await load(options, recipe, Runtime.defaultRuntime)
  const services = options.layer === undefined ? Layer.empty : checkLayer("layer", options.layer)
  const transport = options.transport === undefined ? Layer.empty : checkLayer("transport", options.transport)
  const featured = additions.reduce<Layer.Layer<LiteServices, unknown, Store>>(
    (below, { layer }) => Layer.provideMerge(layer as Layer.Layer<never, unknown>, below),
    runtime,
  )
  // The host's layer is built last and released first, so it may use Runs, and flows start only once it is there.
  const everything = services.pipe(
    Layer.provideMerge(featured),
    Layer.provideMerge(transport),
    Layer.provideMerge(await storeLayer(options.store, recipe.dir)),
    Layer.provideMerge(Layer.merge(loggerLayer(options.logger), recipe.base)),
  )
  const scope = Effect.runSync(Scope.make())
  const start = Effect.gen(function* () {
    if (onClose) yield* Effect.addFinalizer(() => Effect.sync(onClose))
    const app = makeApp(yield* Layer.toRuntime(everything), scope, recipe.features, (flow) => accept(recipe, flow))
    yield* install(app, scope, additions)
    yield* Effect.tryPromise(() => app.register(flows))
    return Object.defineProperty(app, SCOPE, { value: scope })
  })
  return toPromise(
    Runtime.defaultRuntime,
    Effect.onError(Scope.extend(start, scope), (cause) => Scope.close(scope, Exit.failCause(cause))),
  )
}

/** `assemble`, unless an open app has the options' `key`. That one then takes the new code. */
export async function assembleOrReload(options: AppOptions, recipe: Recipe): Promise<LiteApp> {
  if (options.key === undefined) return assemble(options, recipe)
  const key = checkName("key", options.key)
  const global = globalThis as { [KEYED_APPS]?: Map<string, Promise<LiteApp>> }
  global[KEYED_APPS] ??= new Map()
  const apps = global[KEYED_APPS]
  const known = apps.get(key)
  if (known) {
    const app = await known
    const { additions, flows } = await load(options, recipe, app.runtime)
    await outsideContext(() =>
      toPromise(app.runtime, install(app, (app as LiteApp & { [SCOPE]: Scope.Scope })[SCOPE], additions)),
    )
    await app.register(flows)
    return app
  }
  const forget = () => void (apps.get(key) === opening && apps.delete(key))
  const opening: Promise<LiteApp> = assemble(options, recipe, forget)
  apps.set(key, opening)
  opening.catch(forget)
  return opening
}
