// Turns a run's events into spans. Each span has one event that opens it and one that ends it. Its id comes from the
// first, and only the process that committed the second reports it. A replay commits nothing, so it reports nothing.
import {
  isEnded,
  type KnownEvent,
  type Payload,
  type PlainError,
  type RunEvent,
  type StepRef,
  statusAfter,
  stepKey,
  stepName,
  thrownOf,
} from "@stillrun/core"
import { launchingSpan, spanIdOf, traceIdOf } from "./span-ids.js"

/** A stretch of a run that has ended. Times are epoch milliseconds by the store's clock. */
export interface Span {
  /** The same for all spans of a run, in every process. */
  readonly traceId: string
  readonly spanId: string
  readonly parentSpanId?: string | undefined
  /** The flow, the step without its `id`, or `queued`. */
  readonly name: string
  /** The run itself, an attempt that executed, a wait, a `forEach` or `race`, or time in a queue. */
  readonly type: "run" | "work" | "wait" | "group" | "queue"
  /** `finished`, `failed`, `retrying`, `interrupted`, `cancelled`, `skipped`, `needs_human` or `continued`. */
  readonly outcome: string
  readonly flow: string
  readonly start: number
  readonly end: number
  readonly error?: PlainError | undefined
  readonly attributes: Readonly<Record<string, string | number>>
}

type Opened = Pick<Span, "spanId" | "parentSpanId" | "name" | "type" | "start" | "attributes">

const WAITS = ["sleep", "signal", "decision", "child"]
const NONE: ReadonlyArray<Span> = []

function typeOf({ kind = "activity", queued }: Payload<"step_started">): Span["type"] {
  if (queued) return "queue"
  if (kind === "for_each" || kind === "race") return "group"
  return WAITS.includes(kind) ? "wait" : "work"
}

/** What the branches of a `forEach` or `race` start with. */
const pathOf = (ref: StepRef): string =>
  (ref.branch === undefined ? "" : `${ref.branch}/`) + stepName(ref).replaceAll("%", "%25").replaceAll("/", "%2F")

/** The open spans of one run. It holds no values and no ended steps, so a long run costs as little as a short one. */
export class RunTrace {
  /** The `seq` of the event that `add` takes next. */
  next = 0
  ended = false
  private traceId = ""
  private rootId = ""
  private launchedIn: string | undefined
  private flow = ""
  private about: Span["attributes"] = {}
  private run: Opened | undefined
  private queue: Opened | undefined
  private readonly steps = new Map<string, Opened>()
  private readonly groups = new Map<string, string>()

  /** Takes the run's next event, and gives the spans that it ends. */
  add(given: RunEvent): ReadonlyArray<Span> {
    const event = given as KnownEvent
    this.next = event.seq + 1
    switch (event.kind) {
      case "step_started":
        return this.startStep(event)
      case "step_finished":
        return this.endStep(event, "finished")
      case "step_failed":
        return event.payload.error.name === "Skip"
          ? this.endStep(event, "skipped")
          : this.endStep(event, "failed", event.payload.error)
      case "step_retrying":
        return this.endStep(event, "retrying", event.payload.error)
      case "step_cancelled":
        return this.endStep(event, "cancelled")
      default:
        return this.addRunEvent(event)
    }
  }

  private addRunEvent(event: KnownEvent): ReadonlyArray<Span> {
    const { at } = event
    if (event.kind === "run_continued") {
      const spans = this.endRun(at, "continued")
      this.openRun(event)
      return spans
    }
    const status = statusAfter(event.kind)
    if (status === undefined) return NONE
    this.ended = isEnded(status)
    if (this.ended) {
      const error = event.kind === "run_failed" ? event.payload.error : undefined
      return this.endRun(at, status, error && thrownOf(error))
    }
    if (status !== "queued") return this.endQueue(at, "finished")
    if (event.kind === "run_launched") this.identify(event)
    if (event.kind === "run_launched" || event.kind === "run_resumed") this.openRun(event)
    // A launch's `delay` was asked for, so it is no time in the queue.
    const start = Math.max(at, (event.kind === "run_launched" && event.payload.notBefore) || 0)
    const spanId = spanIdOf(`queue ${event.id}`)
    this.queue ??= { spanId, parentSpanId: this.run?.spanId, name: "queued", type: "queue", start, attributes: {} }
    return event.kind === "run_interrupted" ? this.endSteps(at, "interrupted", "work") : NONE
  }

  private identify({ id, runId, payload }: KnownEvent<"run_launched">): void {
    const launching = launchingSpan(payload.context)
    this.traceId = launching?.traceId ?? traceIdOf(id)
    this.launchedIn = launching?.spanId
    this.rootId = spanIdOf(id)
    this.flow = payload.flow
    this.about = {
      "stillrun.flow": payload.flow,
      "stillrun.run.id": runId,
      "stillrun.run.name": payload.name,
      ...(payload.parent !== undefined && { "stillrun.run.parent": payload.parent }),
    }
  }

  /** A span that has ended cannot grow, so a resumed or continued run gets a further one below its first. */
  private openRun({ id, at, seq }: KnownEvent): void {
    const parentSpanId = seq === 0 ? this.launchedIn : this.rootId
    this.run = { spanId: spanIdOf(id), parentSpanId, name: this.flow, type: "run", start: at, attributes: {} }
  }

  private endRun(at: number, outcome: string, error?: PlainError): ReadonlyArray<Span> {
    const own = this.run ? [this.close(this.run, at, outcome, error)] : []
    this.run = undefined
    this.groups.clear()
    return [...this.endQueue(at, "cancelled"), ...this.endSteps(at, "cancelled"), ...own]
  }

  private endQueue(at: number, outcome: string): ReadonlyArray<Span> {
    const { queue } = this
    this.queue = undefined
    return queue && queue.start <= at ? [this.close(queue, at, outcome)] : NONE
  }

  private startStep({ id, at, payload }: KnownEvent<"step_started">): ReadonlyArray<Span> {
    const [key, type] = [stepKey(payload), typeOf(payload)]
    const before = this.steps.get(key)
    // Only work is cut short by a crash. Anything else is still the one span.
    if (before?.type === type && type !== "work") return NONE
    const { branch, node, kind = "activity", attempt = 1, child } = payload
    const spanId = spanIdOf(id)
    const group = branch === undefined ? undefined : this.groups.get(branch.slice(0, branch.lastIndexOf("/")))
    const attributes = {
      "stillrun.step": stepName(payload),
      "stillrun.step.kind": kind,
      "stillrun.step.attempt": attempt,
      ...(branch !== undefined && { "stillrun.step.branch": branch }),
      ...(child !== undefined && { "stillrun.step.child": child }),
    }
    this.steps.set(key, { spanId, parentSpanId: group ?? this.run?.spanId, name: node, type, start: at, attributes })
    if (type === "group") this.groups.set(pathOf(payload), spanId)
    return before ? [this.close(before, at, before.type === "queue" ? "finished" : "interrupted")] : NONE
  }

  private endStep(
    { at, payload }: { readonly at: number; readonly payload: StepRef & { readonly inherited?: boolean | undefined } },
    outcome: string,
    error?: PlainError,
  ): ReadonlyArray<Span> {
    const key = stepKey(payload)
    const opened = this.steps.get(key)
    this.steps.delete(key)
    if (opened?.type === "group") this.groups.delete(pathOf(payload))
    return opened && !payload.inherited ? [this.close(opened, at, outcome, error)] : NONE
  }

  private endSteps(at: number, outcome: string, only?: Span["type"]): ReadonlyArray<Span> {
    const ending = [...this.steps].filter(([, { type }]) => only === undefined || type === only)
    for (const [key] of ending) this.steps.delete(key)
    return ending.map(([, opened]) => this.close(opened, at, outcome))
  }

  private close(opened: Opened, end: number, outcome: string, error?: PlainError): Span {
    const { traceId, flow } = this
    const cause = error && { name: error.name, message: error.message, ...(error.stack && { stack: error.stack }) }
    return { ...opened, traceId, flow, end, outcome, error: cause, attributes: { ...this.about, ...opened.attributes } }
  }
}
