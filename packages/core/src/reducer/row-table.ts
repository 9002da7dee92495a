import { type StepRef, stepName } from "../events.js"
import { type ExecutionRow, isOpenExecution, type Snapshot } from "../snapshot.js"
import type { Draft } from "./draft.js"
import { StepIndex } from "./step-index.js"

const NO_ATTEMPTS: ExecutionRow["attempts"] = []

/** `patched` has names of its own, so that a step may share the name of the call that guards it. */
const patchId = (id: StepRef["id"]): string => `\x1f${id ?? ""}`

/** Finds rows without a scan. It can always be rebuilt from a snapshot, which is why a snapshot can be plain JSON. */
export interface RowIndex {
  readonly steps: StepIndex
  /** Positions by the id of the decision or child run that the row waits for. */
  readonly awaited: Map<string, number>
  /** Only these rows and those from `closedBefore` on can be open, so continuing a run does not visit all others. */
  reopened: Set<number>
  closedBefore: number
}

/** The index of a snapshot that came without one. */
export function indexRows({ executions }: Snapshot): RowIndex {
  const index: RowIndex = { steps: new StepIndex(), awaited: new Map(), reopened: new Set(), closedBefore: 0 }
  executions.forEach((row, position) => {
    const id = row.name === row.nodeId ? undefined : row.name.slice(row.nodeId.length + 1)
    index.steps
      .series(row.branchId, row.nodeId)
      .add(row.kind === "patched" ? patchId(id) : id, row.generation, position)
    if (row.decision !== undefined) index.awaited.set(`decision ${row.decision.id}`, position)
    if (row.child !== undefined) index.awaited.set(`child ${row.child}`, position)
  })
  return index
}

/** The rows of a fold. Those of the snapshot that it began with are copied before their first change. */
export class RowTable {
  rows: ReadonlyArray<ExecutionRow>
  /** The position of the row that was last handed out. */
  position = -1

  constructor(
    private readonly base: Snapshot,
    readonly index: RowIndex,
  ) {
    this.rows = base.executions
  }

  /** The step's row, ready to be changed by the event `seq`, if it has one. */
  find(ref: StepRef, seq: number, generation: number): Draft<ExecutionRow> | undefined {
    const position = this.index.steps.series(ref.branch ?? "main", ref.node).find(ref.id, generation)
    return position === undefined ? undefined : this.touch(position, seq)
  }

  /** Like `find`, but a step that is new gets a `running` row. */
  findOrAdd(ref: StepRef, seq: number, at: number, generation: number, isPatch: boolean): Draft<ExecutionRow> {
    const id = isPatch ? patchId(ref.id) : ref.id
    const branchId = ref.branch ?? "main"
    const series = this.index.steps.series(branchId, ref.node)
    const position = series.find(id, generation)
    if (position !== undefined) return this.touch(position, seq)
    const loopIteration = series.count
    const row: Draft<ExecutionRow> = {
      executionId: series.nextId(branchId, ref.node),
      name: stepName(ref),
      nodeId: ref.node,
      branchId,
      loopIteration,
      generation,
      status: "running",
      kind: "activity",
      startedAt: at,
      attempts: NO_ATTEMPTS,
      currentEventSeq: seq,
      firstSeq: seq,
      lastSeq: seq,
    }
    this.position = this.writable().push(row) - 1
    series.add(id, generation, this.position)
    return row
  }

  /** The row at this position, ready to be changed by the event `seq`. */
  touch(position: number, seq: number): Draft<ExecutionRow> {
    let row = this.rows[position] as Draft<ExecutionRow>
    if (row.lastSeq <= this.base.lastSeq) {
      row = { ...row, attempts: row.attempts.slice() }
      this.writable()[position] = row
    }
    row.currentEventSeq = seq
    row.lastSeq = seq
    if (position < this.index.closedBefore) this.index.reopened.add(position)
    this.position = position
    return row
  }

  /** Hands out each open row that `wanted` accepts, ready to be changed by the event `seq`. */
  touchOpen(seq: number, wanted: (row: ExecutionRow) => boolean = () => true): Array<Draft<ExecutionRow>> {
    const positions = new Set(this.index.reopened)
    for (let position = this.index.closedBefore; position < this.rows.length; position++) positions.add(position)
    const open = [...positions].filter((position) => isOpenExecution(this.rows[position] as ExecutionRow))
    this.index.reopened = new Set(open)
    this.index.closedBefore = this.rows.length
    return open.filter((at) => wanted(this.rows[at] as ExecutionRow)).map((at) => this.touch(at, seq))
  }

  private writable(): Array<ExecutionRow> {
    if (this.rows === this.base.executions) this.rows = this.rows.slice()
    return this.rows as Array<ExecutionRow>
  }
}
