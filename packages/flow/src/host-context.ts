// Keeps the host's `AsyncLocalStorage` contexts apart. One turn of the engine serves many callers, so it runs in whichever
// context happened to start it. Users' code is therefore always called in a context that is chosen for it.
import { AsyncResource } from "node:async_hooks"
import * as Scheduler from "effect/Scheduler"

/** An async context to come back to. */
export interface HostContext {
  runInAsyncScope<A>(call: () => A): A
}

export const currentContext = (): HostContext => new AsyncResource("stillrun")

/** Node has no way to ask for the empty context, and this module may first be loaded inside a request. */
const empty = currentContext()
for (const symbol of Object.getOwnPropertySymbols(empty)) {
  if (/^(kResourceStore|context_frame)$/.test(symbol.description ?? "")) Reflect.set(empty, symbol, undefined)
}

/** Calls code in a new, empty context. It is new each time, because `enterWith` would change a shared one. */
export const outsideContext = <A>(call: () => A): A => empty.runInAsyncScope(currentContext).runInAsyncScope(call)

/** Keeps fibers in the present context. Effect's own scheduler resumes them in batches, in that of the first. */
export function schedulerHere(base: Scheduler.Scheduler = Scheduler.defaultScheduler): Scheduler.Scheduler {
  const context = currentContext()
  return Scheduler.make((task, priority) => base.scheduleTask(() => context.runInAsyncScope(task), priority))
}
