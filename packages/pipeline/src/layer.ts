// Wires the services. It has two stages, because `open` builds the host's layer on top of stillrun's services, and tools
// need the host's: first the services, and once everything else is there, `installPipelines`.
import { checkName, type InvalidInput } from "@stillrun/core"
import { Decisions } from "@stillrun/decision"
import { Engine } from "@stillrun/engine"
import { FlowRegistry } from "@stillrun/flow"
import { Ledger } from "@stillrun/ledger"
import { Runs } from "@stillrun/runs"
import type { Scheduler } from "@stillrun/triggers"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Scope from "effect/Scope"
import { checkGiven } from "./attempt.js"
import { enrich, fanOut } from "./built-in/calling.js"
import { dedupeUpsert } from "./built-in/dedupe-upsert.js"
import { httpTool } from "./built-in/http.js"
import { listTools } from "./built-in/lists.js"
import { runPipeline } from "./built-in/run-pipeline.js"
import { Catalog, checkPipelines } from "./catalog.js"
import type { Pipeline } from "./definition.js"
import { definitionMethods } from "./definitions.js"
import { FLOWS, type PipelinesEnv } from "./env.js"
import { pipelineFlow } from "./flows.js"
import { instanceMethods, placeOf } from "./instances.js"
import { MAX_NAME, recordsOf } from "./records.js"
import { listRuns } from "./run-records.js"
import { makeSchedules } from "./schedules.js"
import { Pipelines, type PipelinesService } from "./service.js"
import { readCollection, Sink } from "./sink.js"
import { type Extras, type StartServices, start } from "./start.js"
import type { Workshop } from "./tools/call.js"
import { outsideMethods } from "./tools/outside.js"
import { ToolRegistry, type ToolRegistryService } from "./tools/registry.js"
import { WORKSHOP } from "./tools/step.js"
import type { ToolDefinition } from "./tools/tool.js"
import { checkTools, Toolbox } from "./tools/toolbox.js"
import { webhookMethods } from "./webhooks.js"

/** The options of an app that concern pipelines. */
export interface PipelineOptions {
  /** Tools, connectors and MCP servers, besides the built-in tools and those of `dir`. */
  readonly tools?: ReadonlyArray<ToolDefinition> | undefined
  /** Definitions that every instance has, besides those of `dir` and its own saved ones. */
  readonly pipelines?: ReadonlyArray<Pipeline> | undefined
}

type Install = (options: PipelineOptions) => Effect.Effect<void, InvalidInput, Scope.Scope>

const INSTALL = Symbol.for("stillrun/pipelines/install")

/** Registers tools and definitions with the caller's services, and lets this worker take up pipelines' runs. */
export const installPipelines = (
  options: PipelineOptions,
): Effect.Effect<void, InvalidInput, Scope.Scope | ToolRegistry> =>
  Effect.flatMap(ToolRegistry, (registry) => (registry as typeof registry & { [INSTALL]: Install })[INSTALL](options))

/** The flow for the host's tools is registered while there are any. Its runs are handed back before a tool goes. */
const makeRegistration = (env: PipelinesEnv) =>
  Effect.gen(function* () {
    const { toolbox } = env.workshop
    const [registry, runtime] = [yield* FlowRegistry, yield* Effect.runtime<never>()]
    const register = (name: string) =>
      Effect.scopeWith((scope) =>
        Effect.provide(Scope.extend(registry.register(pipelineFlow(env, name)), scope), runtime),
      )
    let held: Scope.CloseableScope | undefined
    const release = Effect.suspend(() => {
      const scope = held
      held = undefined
      return scope ? Scope.close(scope, Exit.void) : Effect.void
    })
    const hold = Effect.gen(function* () {
      if (held || (toolbox.isEmpty && !env.workshop.sink)) return
      held = yield* Scope.make()
      yield* Scope.extend(register(FLOWS.host), held)
    })
    yield* Effect.addFinalizer(() => release)
    const tools: ToolRegistryService["register"] = (given) =>
      Effect.gen(function* () {
        const definitions = yield* Effect.try({ try: () => checkTools(given), catch: (error) => error as InvalidInput })
        yield* Effect.addFinalizer(() => Effect.when(hold, () => !toolbox.isEmpty))
        yield* toolbox.register(definitions)
        yield* Effect.acquireRelease(hold, () => release)
      })
    return { tools, builtIn: register(FLOWS.builtIn) }
  })

const make = (dir: string | undefined) =>
  Effect.gen(function* () {
    const [ledger, engine] = [yield* Ledger, yield* Engine]
    const services = Context.pick(Ledger, Engine, FlowRegistry, Runs)(yield* Effect.context<StartServices>())
    const records = recordsOf(ledger)
    const workshop: Workshop = { toolbox: new Toolbox(), ledger, decisions: yield* Decisions, sink: undefined }
    const env: PipelinesEnv = { ledger, records, workshop, catalog: new Catalog(records, dir) }
    const schedules = yield* makeSchedules(env, engine.settings.worker)
    const register = yield* makeRegistration(env)

    // Only a schedule commits records that can be refused, so these always get a run.
    const run = (...[name, params, options, extras]: [...Parameters<PipelinesService["run"]>, Extras?]) =>
      Effect.provide(start(env, name, params, options, extras), services) as ReturnType<PipelinesService["run"]>
    const pipelines: PipelinesService = {
      ...definitionMethods(env, schedules),
      ...instanceMethods(records),
      ...webhookMethods(env, run),
      run: (name, params, options) => run(name, params, options),
      runs: listRuns(env),
      collection: (name, scope) =>
        Effect.gen(function* () {
          const { instance } = yield* placeOf(records, scope)
          return yield* readCollection(
            records,
            instance,
            yield* checkGiven(() => checkName("A collection", name, MAX_NAME)),
          )
        }),
    }
    const builtIn = [enrich(), fanOut(), dedupeUpsert(), httpTool({ hosts: [] }), runPipeline(pipelines.run)]
    workshop.toolbox.addBuiltIn([...listTools(), ...builtIn])

    let isInstalled = false
    const install: Install = ({ tools = [], pipelines: given = [] }) =>
      Effect.gen(function* () {
        env.catalog.given = yield* Effect.try({
          try: () => checkPipelines(given),
          catch: (error) => error as InvalidInput,
        })
        workshop.sink = Option.getOrUndefined(yield* Effect.serviceOption(Sink))
        yield* register.tools(tools)
        if (!isInstalled) yield* register.builtIn
        yield* schedules.loadOwn
        if (!isInstalled) yield* Effect.forkScoped(Effect.interruptible(schedules.keepSyncing))
        isInstalled = true
      })
    const registry: ToolRegistryService = {
      ...outsideMethods(workshop),
      register: (tools) => Effect.zipRight(register.tools(tools), schedules.loadOwn),
    }
    const inner = { [WORKSHOP]: workshop, [INSTALL]: install }
    return Context.add(Context.make(Pipelines, pipelines), ToolRegistry, Object.assign(registry, inner))
  })

/** The services, over the pipelines of `dir`. No pipeline runs before `installPipelines`. */
export const pipelinesLayer = (
  dir: string | undefined,
): Layer.Layer<Pipelines | ToolRegistry, never, StartServices | Decisions | Scheduler> => Layer.scopedContext(make(dir))
