// Calls from outside any run: agents, HTTP callers and the host.
import { checkOptions, ulid } from "@stillrun/core"
import * as Effect from "effect/Effect"
import { checkGiven } from "../attempt.js"
import { placeOf } from "../instances.js"
import { digestOf, recordsOf } from "../records.js"
import { sumReports } from "../reports.js"
import type { Call, Workshop } from "./call.js"
import { dispatch, resultOf } from "./dispatch.js"
import { objectionsTo } from "./guards.js"
import type { ToolRegistryService } from "./registry.js"
import { Secrets } from "./secrets.js"

const failsOnAbort = (signal: AbortSignal) =>
  Effect.async<never, Error>((resume, done) => {
    const fail = () => resume(Effect.fail(new Error("The call was aborted.")))
    if (signal.aborted) fail()
    else signal.addEventListener("abort", fail, { once: true, signal: done })
  })

export function outsideMethods(workshop: Workshop): Omit<ToolRegistryService, "register"> {
  const { ledger, toolbox } = workshop
  const records = recordsOf(ledger)
  return {
    runTool: (name, context = {}, input) =>
      Effect.suspend(() => {
        const [ending, reports] = [new AbortController(), [] as Call["reports"]]
        const content = Effect.gen(function* () {
          const signal = yield* checkGiven(() => {
            checkOptions("runTool", context, ["instance", "owner", "by", "signal", "idempotencyKey"])
            context.signal?.throwIfAborted()
            return AbortSignal.any([ending.signal, ...(context.signal ? [context.signal] : [])])
          })
          const { instance, owner, by } = context
          const place = yield* placeOf(records, { instance, owner })
          // Two tenants may well choose the same key.
          const idempotencyKey = digestOf(place.instance, context.idempotencyKey ?? ulid())
          const call: Call = {
            ...{ workshop, records, place, namesInstance: instance !== undefined, by, runId: undefined },
            ...{
              attempt: undefined,
              signal,
              idempotencyKey,
              secrets: new Secrets(),
              reports,
              depth: 0,
              approved: false,
            },
          }
          return yield* Effect.raceFirst(dispatch(call, name, input), failsOnAbort(signal))
        })
        return resultOf(name, content).pipe(
          Effect.map((result) => (reports.length === 0 ? result : { ...result, report: sumReports(reports) })),
          Effect.onInterrupt(() => Effect.sync(() => ending.abort())),
        )
      }),
    list: (scope) =>
      Effect.gen(function* () {
        const { instance } = yield* placeOf(records, scope)
        const allowed = yield* Effect.filter(yield* toolbox.all(ledger.warn), (tool) =>
          Effect.map(objectionsTo(tool, instance, toolbox, records), ({ use }) => use === undefined),
        )
        return yield* Effect.forEach(allowed, ({ name, description, input, scope, connector, approval }) =>
          Effect.map(
            Effect.promise(() => input.toJsonSchema()),
            (input) => ({ name, description, input, scope, connector, needsApproval: Boolean(approval) }),
          ),
        )
      }),
  }
}
