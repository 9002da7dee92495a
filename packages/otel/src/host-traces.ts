// Joins stillrun's spans with those of the host's own OpenTelemetry. Every copy of its API shares one object under a
// global symbol, so nothing has to be imported, and a host that has none pays for nothing.
import { type Middleware, type RunWithContext, START_ID } from "@stillrun/flow"
import type { LedgerService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { launchingSpan, type SpanContext, spanIdOf, traceIdOf } from "./span-ids.js"

interface HostContext {
  getValue(key: symbol): { spanContext(): SpanContext } | undefined
  setValue(key: symbol, value: unknown): HostContext
}

interface ContextManager {
  active(): HostContext
  with<A>(context: HostContext, call: () => A): A
}

const API = Symbol.for("opentelemetry.js.api.1")
const SPAN = Symbol.for("OpenTelemetry Context Key SPAN")
const SAMPLED = 1

const hostManager = () => (globalThis as { [API]?: { context?: ContextManager } })[API]?.context

/** A span that is recorded elsewhere. Whatever else is called on it does nothing. */
function standIn(context: SpanContext): object {
  const known = { spanContext: () => context, isRecording: () => false, end() {} }
  const changes = "setAttribute setAttributes addEvent addLink addLinks setStatus updateName recordException".split(" ")
  return Object.assign(known, Object.fromEntries(changes.map((name) => [name, () => known])))
}

/** Stores the active span with a launch, and makes each attempt's span the active one while its work runs. */
export function hostTraces(ledger: () => LedgerService | undefined): Middleware {
  const ownTraces = new WeakMap<RunWithContext, Promise<string>>()
  async function readTraceId(runId: string): Promise<string> {
    const { persist, store } = ledger() as LedgerService
    const [launch] = await Effect.runPromise(persist(store.readStream({ runId, limit: 1 })))
    return traceIdOf(launch?.id ?? runId)
  }
  return {
    context() {
      const span = hostManager()?.active().getValue(SPAN)?.spanContext()
      const traceparent = span && `00-${span.traceId}-${span.spanId}-0${span.traceFlags & SAMPLED}`
      return launchingSpan({ traceparent }) && { traceparent }
    },
    async step(call, next) {
      const manager = hostManager()
      if (!manager) return next()
      const { run } = call
      const launching = launchingSpan(run.context)
      if (!launching && !ownTraces.has(run)) ownTraces.set(run, readTraceId(run.runId))
      const traceId = launching?.traceId ?? ((await ownTraces.get(run)) as string)
      const spanId = spanIdOf((call as typeof call & { readonly [START_ID]: string })[START_ID])
      const span = standIn({ traceId, spanId, traceFlags: launching?.traceFlags ?? SAMPLED })
      return manager.with(manager.active().setValue(SPAN, span), next)
    },
  }
}
