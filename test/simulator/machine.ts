// Several processes on one event loop, in virtual time. A task runs with all its microtasks before the next begins, so
// whatever it schedules belongs to its process. Each process keeps its own order, and the seed interleaves them.
import { Random } from "./random.js"

const realImmediate = setImmediate
const EPOCH = Date.UTC(2030, 0, 1)
/** More tasks than this in one instant is a loop that real time would not end either. */
const SPIN = 300_000

export class Process {
  alive = true
  frozenUntil = 0
  /** How far its clock is ahead of the store's. */
  skew = 0
  readonly ready: Array<Task> = []
  readonly onExit = new Set<() => void>()

  constructor(readonly name: string) {}

  kill(): void {
    this.alive = false
    for (const listener of this.onExit) listener()
    this.onExit.clear()
  }
}

/** It stands in for Node's `Timeout` and `Immediate`. */
export class Task {
  cancelled = false
  at = 0
  every: number | undefined

  constructor(
    readonly owner: Process,
    readonly run: () => void,
  ) {}

  ref(): this {
    return this
  }

  unref(): this {
    return this
  }
}

export class Machine {
  /** Milliseconds since the start, which never go back. */
  now = 0
  /** How far the wall clock has been moved. */
  jumped = 0
  tasks = 0
  /** The story itself, the network and the database server. Nothing befalls it. */
  readonly outside = new Process("outside")
  current = this.outside
  readonly random: Random
  private readonly busy: Array<Process> = []
  /** The latest first. */
  private readonly timers: Array<Task> = []
  private instantBegan = 0

  constructor(readonly seed: number) {
    this.random = new Random(~seed)
  }

  /** The time by the store's clock. */
  get wall(): number {
    return EPOCH + this.now + this.jumped
  }

  after(millis: number, owner: Process, run: () => void): Task {
    return this.schedule(new Task(owner, run), millis)
  }

  sleep(millis: number): Promise<void> {
    return new Promise((resolve) => this.after(millis, this.outside, resolve))
  }

  /** Makes a call in a process, and gives its result to the story. It rejects if the process ends first. */
  within<A>(process: Process, call: () => Promise<A>): Promise<A> {
    return new Promise((resolve, reject) => {
      const back = (settle: () => void) => {
        process.onExit.delete(exited)
        this.after(0, this.outside, settle)
      }
      const exited = () => back(() => reject(Object.assign(new Error(`${process.name} ended.`), { _tag: "Exited" })))
      if (!process.alive) return exited()
      process.onExit.add(exited)
      this.after(0, process, () =>
        call().then(
          (value) => back(() => resolve(value)),
          (error) => back(() => reject(error)),
        ),
      )
    })
  }

  freeze(process: Process, millis: number): void {
    process.frozenUntil = Math.max(process.frozenUntil, this.now + millis)
    this.after(millis, this.outside, () => this.wake(process))
  }

  /** Runs tasks until `main` has ended. What is left of the processes is then dropped. */
  run(main: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      let ended = false
      const end = (settle: (error?: unknown) => void) => (error?: unknown) => {
        ended = true
        // Only once the last task's microtasks are done may another story begin.
        realImmediate(settle, error)
      }
      const step = () => {
        try {
          if (!ended) this.step()
        } catch (error) {
          end(reject)(error)
        }
      }
      // Node empties its queues of ticks and microtasks after each immediate.
      const batch = () => {
        if (ended) return
        for (let count = 0; count < 200; count++) realImmediate(step)
        realImmediate(batch)
      }
      this.after(0, this.outside, () =>
        main().then(
          end(() => resolve()),
          end(reject),
        ),
      )
      batch()
    })
  }

  private schedule(task: Task, millis: number): Task {
    if (millis <= 0) {
      task.owner.ready.push(task)
      this.wake(task.owner)
      return task
    }
    const { timers } = this
    task.at = this.now + millis
    let low = 0
    for (let high = timers.length; low < high; ) {
      const middle = (low + high) >> 1
      if ((timers[middle] as Task).at > task.at) low = middle + 1
      else high = middle
    }
    timers.splice(low, 0, task)
    return task
  }

  private wake(process: Process): void {
    if (!this.busy.includes(process)) this.busy.push(process)
  }

  private step(): void {
    const task = this.nextTask()
    if (++this.tasks - this.instantBegan > SPIN) throw new Error(`${task.owner.name} spins, and no time passes.`)
    this.current = task.owner
    if (task.every !== undefined) this.schedule(task, task.every)
    task.run()
  }

  private nextTask(): Task {
    const { busy, timers } = this
    for (;;) {
      while (busy.length > 0) {
        const index = busy.length === 1 ? 0 : this.random.int(0, busy.length - 1)
        const process = busy[index] as Process
        const task = process.alive && process.frozenUntil <= this.now ? process.ready.shift() : undefined
        if (!task || process.ready.length === 0) busy.splice(index, 1)
        if (task && !task.cancelled) return task
      }
      const next = timers.at(-1)
      if (!next) throw new Error("The story waits for the real world, such as an import that is not in the bundle.")
      this.now = next.at
      this.instantBegan = this.tasks
      while (timers.at(-1)?.at === this.now) this.schedule(timers.pop() as Task, 0)
    }
  }
}
