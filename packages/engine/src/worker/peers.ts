// Every worker hears every hint and finds the same next due time. So that they do not all ask the store, each ranks
// itself among its like by a hash of what is due, and only the first ask. The others' polls back them up.

/** What a worker says of itself. */
export interface WorkerInfo {
  readonly id: string
  readonly host: string
  readonly pid: number
  readonly startedAt: number
  /** Its last heartbeat, by the store's clock. */
  readonly seenAt: number
  /** Milliseconds of silence after which it is replaced. */
  readonly lease: number
  readonly concurrency: number
  /** The runs that it was executing, and that it held in memory, at its last heartbeat. */
  readonly executing: number
  readonly held: number
  readonly flows: ReadonlyArray<{ readonly name: string; readonly version: number }>
}

const flowsOf = ({ flows }: Pick<WorkerInfo, "flows">): string =>
  flows
    .map(({ name, version }) => `${version} ${name}`)
    .sort()
    .join("\n")

/** FNV-1a, and a last mix so that ids which differ only in their ends rank independently. */
function hash(text: string): number {
  let state = 0x811c9dc5
  for (let index = 0; index < text.length; index++) state = Math.imul(state ^ text.charCodeAt(index), 0x01000193)
  return Math.imul(state ^ (state >>> 16), 0x85ebca6b) >>> 0
}

/** With no more workers than this, all ask: it costs little, and nothing then waits for a full one. */
const FEW = 3

/** The other live workers that have this one's flows and had room at their last heartbeat. */
export class Peers {
  private ids: ReadonlyArray<string> = []

  constructor(private readonly ownId: () => string) {}

  update(workers: ReadonlyArray<WorkerInfo>): void {
    const own = workers.find(({ id }) => id === this.ownId())
    const flows = own && flowsOf(own)
    this.ids = workers
      .filter((other) => other !== own && other.executing < other.concurrency && flowsOf(other) === flows)
      .map(({ id }) => id)
  }

  /** With this many, half the polls still find a due run several times a second. */
  get areMany(): boolean {
    return this.ids.length >= 7
  }

  /** Whether this worker is among the first `count` for `subject`. */
  isFirst(count: number, subject: string): boolean {
    if (this.ids.length < FEW) return true
    const own = hash(subject + this.ownId())
    let ahead = 0
    return !this.ids.some((id) => hash(subject + id) > own && ++ahead >= count)
  }
}
