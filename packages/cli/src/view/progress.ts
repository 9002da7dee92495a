import {
  applyEvent,
  buildSnapshot,
  type ExecutionRow,
  explain,
  type RunEvent,
  type Snapshot,
  sizeOf,
  withoutValues,
} from "@stillrun/core"
import type { App } from "@stillrun/sdk"
import { EXIT } from "../exit.js"
import { err, out, styled } from "../output.js"
import type { Session } from "../session.js"
import { fittingSnapshot } from "../snapshots.js"
import { stopWorker } from "../stop.js"
import { clip, elapsed, status } from "./format.js"
import { noteOn, printExplanation, stepLabel } from "./timeline.js"

/** A step that ends sooner gets one line, not two. */
const QUICK_MILLIS = 300
const ASKED_POLL_MILLIS = 1000
const MARKS: Readonly<Record<string, string>> = {
  finished: "✓",
  failed: "✗",
  running: "▸",
  skipped: "-",
  cancelled: "-",
}
const CODES: Readonly<Record<string, number>> = {
  failed: EXIT.failed,
  needs_human: EXIT.needsHuman,
  cancelled: EXIT.cancelled,
}
/** Each result that is shown stays in memory until the run ends. */
const SHOWN_BYTES = 64 * 1024
const SETTLING = ["step_finished", "step_failed", "step_cancelled", "step_retrying"]

function printRow(row: ExecutionRow): void {
  const took = row.finishedAt === undefined ? "" : `${elapsed(row.finishedAt - row.startedAt)}  `
  const note = clip(noteOn(row), Math.max(20, err.columns - stepLabel(row).length - took.length - 5))
  err.line(status(row.status, `${MARKS[row.status] ?? "…"} `), stepLabel(row), "  ", styled("dim", took + note))
}

/** Prints a line on stderr as each step ends, and says so when one takes a while or a person is needed. */
class Progress {
  private readonly starts = new Map<string, NodeJS.Timeout>()

  constructor(public snapshot: Snapshot) {}

  add(event: RunEvent): void {
    this.snapshot = applyEvent(this.snapshot, sizeOf(event.payload) > SHOWN_BYTES ? withoutValues(event) : event)
    const settled = SETTLING.includes(event.kind)
    if (settled || event.kind === "step_started") {
      const position = this.snapshot.executions.findLastIndex(({ lastSeq }) => lastSeq === event.seq)
      const row = this.snapshot.executions[position] as ExecutionRow
      if (settled) printRow(row)
      this.later(
        row.executionId,
        settled ? undefined : () => printRow(this.snapshot.executions[position] as ExecutionRow),
      )
    }
    if (event.kind.startsWith("run_") || event.kind.startsWith("slot_")) this.later("run", () => this.hint())
  }

  /** Says what would move the run, if that takes more than time. */
  hint(): void {
    const explanation = explain(this.snapshot, { now: Date.now() })
    if (["decision", "signal", "slot", "delay"].includes(explanation.waitingOn[0]?.type ?? ""))
      printExplanation(explanation, err)
  }

  stop(): void {
    for (const timer of this.starts.values()) clearTimeout(timer)
  }

  private later(key: string, print: (() => void) | undefined): void {
    clearTimeout(this.starts.get(key))
    if (print) this.starts.set(key, setTimeout(print, QUICK_MILLIS))
    else this.starts.delete(key)
  }
}

/** A tool that asks a person adds no event to its run, so that is looked for. It gives the function that stops looking. */
function announceQuestions(app: App, progress: Progress, id: string): () => void {
  const told = new Set<string>()
  async function look(): Promise<void> {
    if (progress.snapshot.run.status !== "running") return
    const pending = await app.decisions.list({ run: id, status: "pending" })
    for (const { id, title, toolName } of pending.filter(({ id, runId }) => runId === undefined && !told.has(id))) {
      told.add(id)
      err.line(`The tool ${toolName} is waiting for a person${title === undefined ? "." : `: ${clip(title, 300)}`}`)
      err.line(`Next: Answer the decision: run \`stillrun answer ${id}\`.`)
    }
  }
  // It is only a hint, and the next look makes up for one that failed.
  const timer = setInterval(() => look().catch(() => {}), ASKED_POLL_MILLIS)
  return () => clearInterval(timer)
}

/**
 * Follows a run that this app may be executing, from the event `from` to its end, and gives the exit code. The output,
 * or with `--json` the run's header, goes to stdout. On a signal the run is handed back, and goes on with any worker.
 */
export async function follow(app: App, id: string, from: number, session: Session): Promise<number> {
  const { signal, json } = session
  const progress = new Progress(from > 0 ? await app.snapshot(id, { at: from - 1, values: false }) : buildSnapshot([]))
  const quiet = setTimeout(() => json || progress.snapshot.lastSeq >= from || progress.hint(), QUICK_MILLIS)
  const stopAnnouncing = json ? undefined : announceQuestions(app, progress, id)
  try {
    const kinds = json ? [] : undefined
    for await (const event of app.subscribe(id, { from, signal, kinds })) progress.add(event)
  } finally {
    clearTimeout(quiet)
    stopAnnouncing?.()
    progress.stop()
  }
  const interrupted = signal.aborted
  const handedBack = interrupted ? await stopWorker(app, session).then(() => session.client()) : app
  const snapshot = await fittingSnapshot(handedBack, id)
  const { run } = snapshot
  if (json) out.json(run)
  else if (!run.ended)
    err.line(
      `The run ${run.name} is saved. \`stillrun worker\` goes on with it, and \`stillrun cancel ${run.name}\` ends it.`,
    )
  else if (run.status !== "finished") printExplanation(explain(snapshot), err)
  else {
    err.line(status("finished"), ` in ${elapsed((run.finishedAt ?? 0) - run.createdAt)}`)
    if (run.output !== undefined)
      out.text(`${typeof run.output === "string" ? run.output : JSON.stringify(run.output, null, 2)}\n`)
  }
  if (!interrupted) await stopWorker(app, session)
  return run.ended ? (CODES[run.status] ?? EXIT.ok) : (signal.reason as number)
}
