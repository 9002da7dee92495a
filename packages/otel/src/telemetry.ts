import { randomUUID } from "node:crypto"
import type { DurationInput } from "@stillrun/core"
import {
  checkInteger,
  checkName,
  checkOneOf,
  checkOptions,
  describeError,
  InvalidInput,
  quote,
  type RunEvent,
  toMillis,
} from "@stillrun/core"
import { ITS_MIDDLEWARE } from "@stillrun/flow"
import type { LedgerService } from "@stillrun/ledger"
import { ATTACH, type Attach } from "@stillrun/runs"
import { Census } from "./census.js"
import { Collector } from "./collector.js"
import { hostTraces } from "./host-traces.js"
import { Measures, type Metric } from "./metrics.js"
import { toPrometheus } from "./prometheus.js"
import type { Span } from "./run-trace.js"
import { Tracer } from "./tracer.js"

/** Options of `telemetry`. */
export interface TelemetryOptions {
  /** An OTLP/HTTP endpoint, to which `/v1/traces` and `/v1/metrics` are added. Default: nothing is sent anywhere. */
  readonly url?: string | undefined
  /** Sent with each request to `url`, and never logged. */
  readonly headers?: Readonly<Record<string, string>> | undefined
  /** What goes to `url`. Default: both. */
  readonly send?: "traces" | "metrics" | "both" | undefined
  /** Default: `stillrun`. */
  readonly serviceName?: string | undefined
  /** Further attributes of the resource, such as `deployment.environment.name`. */
  readonly resource?: Readonly<Record<string, string>> | undefined
  /** How often to send to `url`. Default: 10 seconds. A crash loses what has not been sent. */
  readonly interval?: DurationInput | undefined
  /** Gets each span, for a test or another exporter. An error of its own only reaches the logger. */
  readonly onSpan?: ((span: Span) => void) | undefined
}

/** An observer for one app's `observers`. It sends what is left when that app closes. */
export interface Telemetry {
  (event: RunEvent): void
  /** The metrics in Prometheus's text format, for a route of your own. */
  prometheus(): Promise<string>
  /** Reports and sends what has been committed so far. It does not reject if the collector is away. */
  flush(): Promise<void>
}

const OPTIONS = ["url", "headers", "send", "serviceName", "resource", "interval", "onSpan"]

// Neither message repeats the value, which may hold a secret.
function endpointOf(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (url && /^https?:$/.test(url.protocol) && url.username + url.password === "") {
    url.pathname = url.pathname.replace(/\/v1\/(traces|metrics)\/?$/, "")
    return url
  }
  const message = "The url of telemetry must start with http:// or https://, and credentials belong in headers."
  throw new InvalidInput({ message })
}

function headersOf(given: TelemetryOptions["headers"]): Headers {
  try {
    const headers = new Headers(given)
    headers.set("content-type", "application/json")
    return headers
  } catch {
    throw new InvalidInput({ message: "The headers of telemetry must be valid HTTP headers, without line breaks." })
  }
}

/** Traces and metrics of an app's runs. Give one to each process: a run is one trace, whichever of them execute it. */
export function telemetry(options: TelemetryOptions = {}): Telemetry {
  checkOptions("telemetry", options, OPTIONS)
  const { url, onSpan, serviceName = "stillrun" } = options
  const send = checkOneOf("send", options.send ?? "both", ["traces", "metrics", "both"])
  const interval = checkInteger("interval, in milliseconds,", toMillis("interval", options.interval ?? 10_000), 10)
  if (onSpan !== undefined && typeof onSpan !== "function") {
    throw new InvalidInput({ message: `onSpan must be a function, but it is ${quote(onSpan)}.` })
  }
  const resource: Record<string, string> = {
    "service.name": checkName("serviceName", serviceName),
    "service.instance.id": randomUUID(),
  }
  for (const [key, value] of Object.entries(options.resource ?? {})) resource[key] = checkName(`resource.${key}`, value)

  let app: { readonly ledger: LedgerService; readonly tracer: Tracer; readonly census: Census } | undefined
  const warn = (message: string) => app?.ledger.warn(message)
  const collector =
    url === undefined ? undefined : new Collector(endpointOf(url), headersOf(options.headers), resource, warn)
  const measures = new Measures()

  function report(span: Span): void {
    measures.record(span)
    // Most runs start in the commit that launches them, which is worth a sample but no span.
    if (span.type === "queue" && span.start === span.end) return
    if (send !== "metrics") collector?.add(span)
    try {
      onSpan?.(span)
    } catch (error) {
      warn(`onSpan threw: ${describeError(error)}`)
    }
  }

  /** While the store is away, the count of open runs is left out and the rest is still worth having. */
  async function metrics(): Promise<ReadonlyArray<Metric>> {
    const open = app?.ledger.health().ok ? await app.census.read().catch(() => undefined) : undefined
    return open ? [...measures.all, open] : measures.all
  }

  async function flush(): Promise<void> {
    await app?.tracer.settled()
    const sendMetrics = async () => send === "traces" || collector?.sendMetrics(await metrics(), measures.since)
    await Promise.all([collector?.sendSpans(), sendMetrics()])
  }

  const attach: Attach = (ledger) => {
    if (app) throw new InvalidInput({ message: "This telemetry observes another open app. Make one for each app." })
    app = { ledger, tracer: new Tracer(ledger, report), census: new Census(ledger) }
    let flushing: Promise<void> | undefined
    const tick = () => {
      flushing ??= flush().finally(() => (flushing = undefined))
    }
    const timer = collector && setInterval(tick, Math.min(interval, 2 ** 31 - 1)).unref()
    return async () => {
      clearInterval(timer)
      await Promise.all([flushing, flush()])
      app = undefined
    }
  }

  function observe(event: RunEvent): void {
    if (!app) throw new InvalidInput({ message: "Put telemetry() itself in observers: it does not work wrapped." })
    app.tracer.observe(event)
  }

  const prometheus = async () => toPrometheus(await metrics())
  return Object.assign(observe, {
    prometheus,
    flush,
    [ATTACH]: attach,
    [ITS_MIDDLEWARE]: hostTraces(() => app?.ledger),
  })
}
