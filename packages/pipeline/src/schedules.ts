// Tells this worker's scheduler of the pipelines that have a schedule. The scheduler sees to it that, of all the
// workers that know one, exactly one starts each tick's run.

import { canonicalJson, describeError, hasTag, InvalidInput, isPlainObject } from "@stillrun/core"
import { FlowRegistry, type Schedule } from "@stillrun/flow"
import { defineCollection, objectWith, type RecordWrite, realSleep } from "@stillrun/ledger"
import { Scheduler } from "@stillrun/triggers"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Pipeline } from "./definition.js"
import { flowFor, type PipelinesEnv } from "./env.js"
import { DEFAULT_INSTANCE } from "./instances.js"
import { keyOf, type StoreFault } from "./records.js"
import { type StartServices, start } from "./start.js"
import { validate } from "./validation/validate.js"

/** A worker learns of a schedule that another process has saved within this time. */
const POLL_MILLIS = 5000

/** A record that is rewritten with every change, so that a poll reads one record. No instance has an empty name. */
const REVISION = keyOf("", "revision")

/** A pipeline's schedule, with the flow that a worker needs to fire it. */
export interface Scheduled {
  readonly instance: string
  readonly pipeline: string
  readonly schedule: Schedule | undefined
  readonly flow: string
}

const SCHEDULES = defineCollection(
  "pipeline_schedules",
  Schema.NullOr(objectWith<Scheduled>("instance", "pipeline", "flow")),
)

/** The writes that set a saved pipeline's schedule, or remove it. */
export function scheduleWrites(scheduled: Scheduled): Array<RecordWrite> {
  const key = keyOf(scheduled.instance, scheduled.pipeline)
  const write = scheduled.schedule ? SCHEDULES.put(key, scheduled) : SCHEDULES.delete(key)
  return [write, SCHEDULES.put(REVISION, null)]
}

/** The schedule's name in `schedules()` and in the settings. */
const nameOf = ({ instance, pipeline }: Scheduled): string =>
  `pipeline:${instance === DEFAULT_INSTANCE ? "" : `${instance.replace(/[%/]/g, encodeURIComponent)}/`}${pipeline.replace(/[%/]/g, encodeURIComponent)}`

/** Keeps the scheduler up to date. In a client, all of it does nothing. */
export interface Schedules {
  /** Reads the schedules of the app's own pipelines, which run in the default instance. */
  readonly loadOwn: Effect.Effect<void>
  /** Reads the saved ones, if they have changed. */
  readonly sync: Effect.Effect<void>
  readonly keepSyncing: Effect.Effect<never>
}

export const makeSchedules = (
  env: PipelinesEnv,
  isWorker: boolean,
): Effect.Effect<Schedules, never, Scheduler | StartServices> =>
  Effect.gen(function* () {
    if (!isWorker) return { loadOwn: Effect.void, sync: Effect.void, keepSyncing: Effect.never }
    const { ledger, records, catalog, workshop } = env
    const [scheduler, registry, services] = [
      yield* Scheduler,
      yield* FlowRegistry,
      yield* Effect.context<StartServices>(),
    ]
    const inTurn = Effect.unsafeMakeSemaphore(1).withPermits(1)
    const active = new Map<string, string>()
    let own: ReadonlyArray<Scheduled> = []
    let saved: ReadonlyArray<Scheduled> = []
    let revision: string | undefined

    const fire = ({ instance, pipeline }: Scheduled, alongside: (runId: string) => ReadonlyArray<RecordWrite>) =>
      Effect.gen(function* () {
        const { definition, unreadable } = yield* catalog.find(instance, pipeline)
        if (!unreadable && (definition as Pipeline | undefined)?.schedule === undefined) {
          return yield* new InvalidInput({ message: "the pipeline no longer has a schedule" })
        }
        const options = { instance, trigger: "cron", by: "schedule" } as const
        return (yield* start(env, pipeline, {}, options, { records: alongside }))?.id
      }).pipe(
        Effect.catchAll((error): Effect.Effect<undefined, StoreFault | InvalidInput> => {
          if (hasTag(error, "Draining")) return Effect.succeed(undefined)
          if (error._tag === "StoreUnavailable" || error._tag === "CommitUnknown") return Effect.fail(error)
          ledger.warn(`The schedule of pipeline "${pipeline}" started nothing: ${error.message}`)
          return new InvalidInput({ message: error.message })
        }),
        Effect.provide(services),
      )

    const apply = Effect.gen(function* () {
      const runnable = [...own, ...saved].filter(({ flow }) => registry.get(flow))
      const wanted = new Map(runnable.map((scheduled) => [nameOf(scheduled), scheduled]))
      const defined = new Set([...own, ...saved].map(nameOf))
      for (const name of [...active.keys()].filter((name) => !defined.has(name))) {
        active.delete(name)
        yield* scheduler.remove(name)
      }
      for (const [name, scheduled] of wanted) {
        const text = canonicalJson(scheduled.schedule)
        if (active.get(name) === text) continue
        active.set(name, text)
        const runs = { name, schedule: scheduled.schedule as Schedule, start: fire.bind(undefined, scheduled) }
        yield* Effect.catchAll(scheduler.set(runs), ({ message }) => Effect.sync(() => ledger.warn(message)))
      }
    })

    const quietly = (work: Effect.Effect<unknown, unknown>) =>
      Effect.catchAll(inTurn(Effect.zipRight(work, apply)), (error) =>
        Effect.logDebug(`The schedules of pipelines were not read: ${describeError(error)}`),
      )

    const readOwn = Effect.gen(function* () {
      const found: Array<Scheduled> = []
      for (const { name: pipeline, definition, unreadable } of yield* catalog.own()) {
        if (unreadable) ledger.warn(unreadable)
        if (!isPlainObject(definition) || definition.schedule === undefined) continue
        const { toolbox } = workshop
        const { usesHostTools } = yield* validate(definition, { toolbox, records, instance: DEFAULT_INSTANCE })
        const flow = flowFor(env, usesHostTools)
        found.push({ instance: DEFAULT_INSTANCE, pipeline, schedule: definition.schedule as Schedule, flow })
      }
      own = found
    })

    const sync = quietly(
      Effect.gen(function* () {
        const latest = yield* SCHEDULES.get(ledger.store, REVISION)
        if (latest?.version === revision) return
        const all = yield* records.read(SCHEDULES)
        saved = all.flatMap(({ value }) => value ?? [])
        revision = latest?.version
      }),
    )
    return {
      loadOwn: quietly(readOwn),
      sync,
      keepSyncing: Effect.forever(Effect.zipRight(sync, realSleep(POLL_MILLIS))),
    }
  })
