import { describeError, InvalidInput, quote, type RunEvent } from "@stillrun/core"
import { outsideContext } from "@stillrun/flow"
import { Ledger, type LedgerService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

/**
 * Gets each event that this process commits, in order, after the commit. It is not awaited, and an error of its own
 * only reaches the logger. A crash can come between the commit and the call: `subscribe` is the way to miss nothing.
 */
export type Observer = (event: RunEvent) => unknown

/** The key of an observer's `Attach`. */
export const ATTACH: unique symbol = Symbol.for("stillrun/observer/attach")

/** Hands one of stillrun's own observers the ledger. What it returns is awaited before the ledger closes. */
export type Attach = (ledger: LedgerService) => () => Promise<void>

/** Returns the observers if they are an array of functions. Else it throws `InvalidInput`. */
export function checkObservers(observers: ReadonlyArray<Observer> = []): ReadonlyArray<Observer> {
  if (Array.isArray(observers) && observers.every((observer) => typeof observer === "function")) return [...observers]
  throw new InvalidInput({ message: `observers must be an array of functions, but it is ${quote(observers)}.` })
}

/** Calls the observers for as long as the ledger is open, so they also see the runs being handed back. */
export const observersLayer = (observers: ReadonlyArray<Observer>): Layer.Layer<never, never, Ledger> =>
  Layer.scopedDiscard(
    Effect.gen(function* () {
      if (observers.length === 0) return
      const ledger = yield* Ledger
      for (const observer of observers) {
        const detach = (observer as { readonly [ATTACH]?: Attach })[ATTACH]?.(ledger)
        if (detach) yield* Effect.addFinalizer(() => Effect.promise(detach))
      }
      ledger.onCommit(({ events }) => {
        const text = JSON.stringify(events)
        for (const observer of observers) {
          // The engine keeps these payloads, so each observer gets a copy, which is also what the store would give.
          for (const event of JSON.parse(text) as Array<RunEvent>) {
            const warn = (error: unknown) => ledger.warn(`An observer threw at ${event.kind}: ${describeError(error)}`)
            try {
              const result = outsideContext(() => observer(event))
              if (typeof result === "object") Promise.resolve(result).catch(warn)
            } catch (error) {
              warn(error)
            }
          }
        }
      })
    }),
  )
