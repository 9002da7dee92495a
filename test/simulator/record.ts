// What an outsider sees: the events that the store took, the calls of the flows' code, and what the flows were told.
// `tick` orders all of it. The events are read as docs/stored-format.md describes them, with none of the engine's code.
import type { Unit, UnitResult } from "stillrun/ledger"
import type { Machine, Process } from "./machine.js"
import type { Input, Node } from "./story.js"

export interface Moment {
  readonly tick: number
  /** By the machine's clock, which never jumps. */
  readonly time: number
}

export interface Ref {
  readonly branch?: string
  readonly node?: string
  readonly id?: string | number
}

export interface Payload extends Ref {
  readonly [field: string]: unknown
}

export interface Event extends Moment {
  readonly seq: number
  readonly kind: string
  readonly payload: Payload
  /** Its timestamp, and what the store's clock showed. */
  readonly at: number
  readonly wall: number
  readonly round: number
  /** The place of the step that it is about. */
  readonly step: string | undefined
}

/** One call of a step's code. */
export interface Call extends Moment {
  readonly kind: "work" | "undo" | "reconcile"
  readonly run: RunRecord
  readonly step: string
  readonly node: Node
  readonly process: Process
  readonly idempotencyKey: string
  readonly attempt: number
  /** What it did to the world, which no other call did. For an undo, what it took back. Absent if it did nothing. */
  readonly effect: string | undefined
  /** When it returned, was told to stop, or lost its process. */
  over?: Moment
}

/** One call of a flow's function. */
export interface Pass extends Moment {
  readonly round: number
  readonly process: Process
  /** What the function was given: one input, or the items of a batch. */
  readonly inputs: ReadonlyArray<Input>
  readonly heard: Array<{ readonly tick: number; readonly step: string; readonly node: Node; readonly value: unknown }>
  /** What it last gave to `setState`. */
  state?: string
  returned?: Moment & { readonly value: unknown }
}

export const ENDS: ReadonlySet<string> = new Set(
  ["finished", "skipped", "failed", "cancelled", "needs_human"].map((status) => `run_${status}`),
)

export const nameOf = ({ node, id }: Ref): string => (id === undefined ? `${node}` : `${node}#${id}`)

/** Names a step within its run, such as `0:rows/17/put`. */
export const placeOf = (round: number, ref: Ref): string =>
  `${round}:${ref.branch === undefined ? "" : `${ref.branch}/`}${nameOf(ref)}`

export class RunRecord {
  readonly events: Array<Event> = []
  readonly calls: Array<Call> = []
  readonly passes: Array<Pass> = []
  /** The latest result or failure of each step. */
  readonly outcomes = new Map<string, Event>()
  /** The ticks at which it left a worker. */
  readonly released: Array<number> = []
  /** Its children and forks, and theirs. */
  readonly offspring: Array<RunRecord> = []
  /** Absent while it is going. */
  end: Event | undefined
  pruned = false
  round: number

  constructor(
    readonly id: string,
    readonly flow: string,
    readonly input: Input,
  ) {
    this.round = input.round
  }

  all(kind: string): Array<Event> {
    return this.events.filter((event) => event.kind === kind)
  }

  /** Its events from the launch or a resume to the end that followed, if one did. */
  lives(): Array<Array<Event>> {
    const lives: Array<Array<Event>> = []
    for (const event of this.events) {
      if (event.kind === "run_launched" || event.kind === "run_resumed") lives.push([])
      lives.at(-1)?.push(event)
    }
    return lives
  }
}

export interface Message extends Moment {
  readonly at: number
  readonly topic: string
  readonly key?: string
  readonly id: string
  readonly value: unknown
}

export interface Violation {
  /** The promise that was broken. */
  readonly rule: string
  readonly run?: string | undefined
  /** The launch that it comes from, through children and forks. */
  readonly root?: string | undefined
  readonly detail: string
}

/** A fault, for as long as it lasted. One with no process struck all of them. */
export interface Trouble {
  readonly kind: "freeze" | "outage" | "lostReply" | "jump" | "wrongClock"
  readonly process?: Process | undefined
  readonly from: number
  readonly to: number
  /** The latest time that a wrong clock showed. */
  peak?: number
}

/** A launch of a flow with a policy, which was acknowledged. `asked` is the store's time of the call. */
export interface Carried {
  readonly label: string
  readonly run: string
  readonly asked: number
}

/** From when `pause` had resolved until `unpause` was called. */
export interface Paused {
  readonly scope: { readonly flow?: string; readonly run?: string }
  readonly from: number
  to: number
}

export class Recording {
  readonly carried: Array<Carried> = []
  readonly pauses: Array<Paused> = []
  /** Each run that a schedule launched, with the time of its tick. */
  readonly ticks: Array<{ readonly schedule: string; readonly at: number; readonly run: string }> = []
  readonly runs = new Map<string, RunRecord>()
  readonly calls: Array<Call> = []
  /** In the order of their commits. */
  readonly messages: Array<Message> = []
  readonly troubles: Array<Trouble> = []
  readonly violations: Array<Violation> = []
  /** How often each thing happened, to show what the stories reach. */
  readonly counts = new Map<string, number>()
  lastEventTime = 0
  private tick = 0

  constructor(private readonly machine: Machine) {}

  moment(): Moment {
    return { tick: ++this.tick, time: this.machine.now }
  }

  count(what: string): void {
    this.counts.set(what, (this.counts.get(what) ?? 0) + 1)
  }

  violate(rule: string, run: RunRecord | undefined, detail: string): void {
    let root = run
    while (root && this.originOf(root)) root = this.originOf(root)
    this.violations.push({ rule, run: run?.id, root: root?.id, detail })
  }

  /** Whether a fault of one of these kinds struck the process at some time in this span. */
  troubled(kinds: ReadonlyArray<Trouble["kind"]>, from: number, to: number, process?: Process): boolean {
    return this.troubles.some(
      (trouble) =>
        kinds.includes(trouble.kind) &&
        (!process || !trouble.process || trouble.process === process) &&
        trouble.from <= to &&
        trouble.to >= from,
    )
  }

  /** All that a unit writes has one tick. */
  stored(unit: Unit, result: UnitResult): void {
    if (result.ok) this.published(unit)
    if (result.ok) this.ticked(unit)
    if (!result.ok || !unit.runs) return
    const { tick, time } = this.moment()
    const { wall } = this.machine
    unit.runs.forEach(({ id, events = [], set }, index) => {
      const ack = result.runs[index]
      if (!ack) return
      events.forEach(({ kind, payload: given }, offset) => {
        const payload = given as Payload
        const run = kind === "run_launched" ? this.launched(id, payload) : (this.runs.get(id) as RunRecord)
        if (kind === "run_continued") run.round++
        const { round } = run
        // A patch may have the name of the step that it guards. Nothing else in a story gives a boolean.
        const isPatch = payload.kind === "patched" || (kind === "step_finished" && typeof payload.value === "boolean")
        const step = payload.node === undefined ? undefined : `${placeOf(round, payload)}${isPatch ? " (patch)" : ""}`
        const seq = ack.lastSeq - events.length + 1 + offset
        const event = { tick, time, seq, kind, payload, at: ack.at, wall, round, step }
        run.events.push(event)
        if (kind === "step_finished" || kind === "step_failed") run.outcomes.set(step as string, event)
        else if (kind === "run_resumed") run.end = undefined
        else if (ENDS.has(kind)) run.end = event
        this.lastEventTime = time
      })
      if (set?.worker === null) this.runs.get(id)?.released.push(tick)
    })
    for (const id of unit.drop ?? []) {
      const run = this.runs.get(id) as RunRecord
      if (!run.end) this.violate("only an ended run is deleted", run, "It was still going.")
      run.pruned = true
    }
  }

  /** The run that launched this one, or that it is a fork of. */
  originOf({ events }: RunRecord): RunRecord | undefined {
    return this.runs.get((events[0]?.payload.parent ?? events[0]?.payload.forkedFrom) as string)
  }

  private published({ records = [] }: Unit): void {
    for (const { collection, expect, put } of records) {
      if (collection !== "messages" || expect !== null || !put) continue
      const body = records.find(({ key }) => key === put.version)?.put?.value as { value: unknown }
      this.messages.push({ ...(put.value as Message), ...this.moment(), at: this.machine.wall, value: body.value })
    }
  }

  private ticked({ records = [], runs = [] }: Unit): void {
    const stored = records.find(({ collection }) => collection === "run-schedules")?.put?.value
    const { id, handledUntil } = (stored ?? {}) as { id: string; handledUntil: number }
    for (const run of stored ? runs : []) this.ticks.push({ schedule: id, at: handledUntil, run: run.id })
  }

  private launched(id: string, { flow, input, parent, forkedFrom }: Payload): RunRecord {
    const run = new RunRecord(id, flow as string, [input].flat()[0] as Input)
    if (this.runs.has(id)) this.violate("an id is one run", run, "It was launched twice.")
    this.runs.set(id, run)
    for (let above = this.runs.get((parent ?? forkedFrom) as string); above; above = this.originOf(above))
      above.offspring.push(run)
    return run
  }
}
