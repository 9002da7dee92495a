import { describeError, type RunEvent, statusAfter } from "@stillrun/core"
import type { LedgerService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { RunTrace, type Span } from "./run-trace.js"

/** Runs whose open spans stay in memory. Those of any other are read from the store again. */
const REMEMBERED = 20_000
const PAGE = 2000
const PAGE_BYTES = 8 * 1024 * 1024

const canEndSpan = ({ kind }: RunEvent): boolean =>
  (kind.startsWith("step_") && kind !== "step_emitted") || kind === "run_continued" || statusAfter(kind) !== undefined

/** Follows one app's commits, and reads from its store what other processes committed in between. */
export class Tracer {
  private readonly traces = new Map<string, RunTrace>()
  /** The events that wait, by run, while the run's earlier ones are read. */
  private readonly held = new Map<string, Array<RunEvent>>()
  private readonly reads = new Set<Promise<void>>()

  constructor(
    private readonly ledger: LedgerService,
    private readonly report: (span: Span) => void,
  ) {}

  observe(event: RunEvent): void {
    const { runId, seq } = event
    const held = this.held.get(runId)
    if (held) return void held.push(event)
    const trace = (seq > 0 && this.traces.get(runId)) || new RunTrace()
    if (trace.next === seq) return this.advance(trace, event)
    if (!canEndSpan(event)) return
    const events = [event]
    this.held.set(runId, events)
    const read = this.catchUp(runId, trace, events)
      .catch((error) => this.ledger.warn(`Spans of the run ${runId} were lost: ${describeError(error)}`))
      .finally(() => this.reads.delete(read))
    this.reads.add(read)
  }

  /** Resolves once every event that was observed so far has been turned into spans. */
  async settled(): Promise<void> {
    await Promise.all(this.reads)
  }

  private async catchUp(runId: string, trace: RunTrace, events: ReadonlyArray<RunEvent>): Promise<void> {
    const { read, store } = this.ledger
    try {
      for (const event of events) {
        while (trace.next < event.seq) {
          const query = { runId, from: trace.next, to: event.seq, limit: PAGE, maxBytes: PAGE_BYTES }
          const page = await Effect.runPromise(read(store.readStream(query)))
          if (page.length === 0) throw new Error("its earlier events are gone.")
          for (const earlier of page) trace.add(earlier)
        }
        this.advance(trace, event)
      }
    } finally {
      this.held.delete(runId)
    }
  }

  private advance(trace: RunTrace, event: RunEvent): void {
    const spans = trace.add(event)
    this.traces.delete(event.runId)
    if (!trace.ended) this.traces.set(event.runId, trace)
    if (this.traces.size > REMEMBERED) this.traces.delete(this.traces.keys().next().value as string)
    for (const span of spans) this.report(span)
  }
}
