// Each process's way to the one store and to the others, with all that can go wrong on it.
import type { HintListener, TransportService } from "stillrun/broker"
import { Context, Effect, Layer } from "stillrun/effect"
import {
  type Presence,
  Store,
  StoreError,
  type StoreService,
  Transactor,
  type TransactorService,
  type Unit,
} from "stillrun/ledger"
import type { Machine, Process } from "./machine.js"
import type { Recording } from "./record.js"
import type { Setting } from "./story.js"

type Answer<A> = Effect.Effect<A, StoreError>

/** What befalls a process's commit, once `skip` others with events have passed. */
export interface Mishap {
  skip: number
  readonly stored: boolean
  readonly result: "crash" | "no reply" | "freeze"
  readonly freeze?: () => void
}

/** After a lost reply, a process writes nothing for up to this long. */
const FIRST_BACKOFF = 10

const failure = (reason: StoreError["reason"]) => Effect.fail(new StoreError({ reason, message: "Simulated." }))

export class Network {
  hintsLostUntil = 0
  readonly mishaps = new Map<Process, Mishap>()
  /** Processes that will not hear of their next claim of a run. */
  readonly deafToClaim = new Set<Process>()
  private readonly listeners = new Map<Process, HintListener>()
  private readonly present = new Map<string, Process | undefined>()

  constructor(
    private readonly machine: Machine,
    private readonly record: Recording,
    private readonly setting: Setting,
    private readonly database: Context.Context<Store>,
  ) {}

  layerFor(process: Process): Layer.Layer<Store> {
    const store = Context.make(Store, this.storeFor(process))
    const transactor = Context.getOption(this.database, Transactor)
    return Layer.succeedContext(
      transactor._tag === "None"
        ? store
        : Context.add(store, Transactor, this.transactorFor(process, transactor.value)),
    )
  }

  private delay(): number {
    return this.machine.random.int(0, this.setting.latency ?? 0)
  }

  private reachable<A, E, R>(process: Process, send: () => Effect.Effect<A, E, R>) {
    return Effect.suspend((): Effect.Effect<A, E | StoreError, R> => {
      const { now } = this.machine
      if (!process.alive) return Effect.never
      return this.record.troubled(["outage"], now, now, process) ? failure("unreachable") : send()
    })
  }

  /** What has been sent arrives, even if its sender dies meanwhile. */
  private carry<A>(process: Process, operation: Answer<A>): Answer<A> {
    if (this.setting.latency === undefined) return operation
    return Effect.flatMap(this.reach(this.machine.outside), () =>
      Effect.flatMap(Effect.exit(operation), (exit) => Effect.flatMap(this.reach(process), () => exit)),
    )
  }

  /** The fiber goes on in a task of that process. */
  private reach(process: Process): Effect.Effect<void> {
    return Effect.async((resume) => void this.machine.after(this.delay(), process, () => resume(Effect.void)))
  }

  private withMishap<A, E, R>(process: Process, hasEvents: boolean, commit: Effect.Effect<A, E, R>) {
    const mishap = hasEvents ? this.mishaps.get(process) : undefined
    if (!mishap || mishap.skip-- > 0) return commit
    this.mishaps.delete(process)
    this.record.count(`${mishap.result} ${mishap.stored ? "after" : "before"} a commit`)
    if (mishap.freeze) return Effect.zipLeft(commit, Effect.zipRight(Effect.sync(mishap.freeze), this.reach(process)))
    const strike = Effect.suspend(() => {
      if (mishap.result === "crash") {
        process.kill()
        return Effect.never
      }
      const { now } = this.machine
      this.record.troubles.push({ kind: "lostReply", process, from: now, to: now + FIRST_BACKOFF })
      return failure("commit_unknown")
    })
    return mishap.stored ? Effect.zipRight(commit, strike) : strike
  }

  private storeFor(process: Process): StoreService {
    const store = Context.get(this.database, Store)
    const send = <A>(operation: Answer<A>) => this.reachable(process, () => this.carry(process, operation))
    const { inHostTransaction: _, ...operations } = store
    const wrapped = Object.entries(operations).map(([name, member]) => {
      if (Effect.isEffect(member)) return [name, send(member as Answer<unknown>)]
      const call = member as (...args: Array<unknown>) => Answer<unknown>
      return [name, typeof member === "function" ? (...args: Array<unknown>) => send(call(...args)) : member]
    })
    return {
      ...(Object.fromEntries(wrapped) as StoreService),
      commit: (units) =>
        this.reachable(process, () => {
          const commit = Effect.map(store.commit(units), (results) => {
            for (const [index, result] of results.entries()) this.record.stored(units[index] as Unit, result)
            return results
          })
          const hasEvents = units.some(({ runs }) => runs?.some(({ events }) => events?.length))
          return this.withMishap(process, hasEvents, this.carry(process, commit))
        }),
      claim: (request) =>
        Effect.flatMap(send(store.claim(request)), (claim) =>
          claim.runs.length > 0 && this.deafToClaim.delete(process) ? failure("commit_unknown") : Effect.succeed(claim),
        ),
      presence: this.setting.noPresence ? undefined : this.presenceFor(process),
      transport: this.transportFor(process),
    }
  }

  /** A body waits for nothing but its SQL, so no process ever finds the connection lent to another. */
  private transactorFor(process: Process, { transact, withClient }: TransactorService): TransactorService {
    return {
      withClient,
      transact: (body) =>
        this.reachable(process, () => {
          let unit: Unit = {}
          const noted = Effect.tap(body, (given) => {
            unit = given
          })
          const commit = Effect.tap(transact(noted), (result) => this.record.stored(unit, result))
          return this.withMishap(process, true, commit)
        }),
    }
  }

  private presenceFor(process: Process): Presence {
    const { present } = this
    return {
      hold: (worker) =>
        Effect.acquireRelease(
          Effect.sync(() => void present.set(worker, process)),
          () => Effect.sync(() => present.set(worker, undefined)),
        ),
      isGone: (worker) => Effect.sync(() => present.has(worker) && !present.get(worker)?.alive),
    }
  }

  private transportFor(process: Process): TransportService {
    const { machine, listeners } = this
    return {
      publish: (hints) =>
        Effect.sync(() => {
          if (!process.alive || machine.now < this.hintsLostUntil) return
          for (const [other, listener] of listeners)
            if (other !== process && other.alive) machine.after(this.delay(), other, () => listener(hints))
        }),
      subscribe: (listener) =>
        Effect.acquireRelease(
          Effect.sync(() => void listeners.set(process, listener)),
          () => Effect.sync(() => listeners.delete(process)),
        ),
    }
  }
}
