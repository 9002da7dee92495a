// Gives the machine everything through which time and chance reach the engine.
import crypto from "node:crypto"
import { syncBuiltinESMExports } from "node:module"
import { GlobalValue } from "stillrun/effect"
import type { Machine, Task } from "./machine.js"
import { mix, Random } from "./random.js"

type Callback = (...args: Array<unknown>) => void

/** Returns the function that puts the real ones back. */
export function takeOverGlobals(machine: Machine): () => void {
  const undo: Array<() => void> = []
  const replace = (target: object, values: Record<string, unknown>) => {
    for (const [name, value] of Object.entries(values)) {
      const own = Object.getOwnPropertyDescriptor(target, name)
      Object.defineProperty(target, name, { value, writable: true, configurable: true })
      undo.push(() => (own ? Object.defineProperty(target, name, own) : Reflect.deleteProperty(target, name)))
    }
  }
  const later = (millis: number, callback: Callback, args: Array<unknown>) =>
    machine.after(millis, machine.current, args.length === 0 ? callback : () => callback(...args))
  const delayOf = (millis = 1) => (millis >= 1 && millis < 2 ** 31 ? Math.ceil(millis) : 1)
  const cancel = (task: Task | undefined) => void (task && Object.assign(task, { cancelled: true }))
  const now = () => machine.wall + machine.current.skew
  const entropy = new Random(machine.seed + 0x5eed)
  const hex = (digits: number) => String(entropy.int(0, 10 ** digits - 1)).padStart(digits, "0")

  replace(Date, { now })
  replace(globalThis, {
    setImmediate: (callback: Callback, ...args: Array<unknown>) => later(0, callback, args),
    setTimeout: (callback: Callback, millis?: number, ...args: Array<unknown>) =>
      later(delayOf(millis), callback, args),
    setInterval: (callback: Callback, millis?: number, ...args: Array<unknown>) =>
      Object.assign(later(delayOf(millis), callback, args), { every: delayOf(millis) }),
    clearImmediate: cancel,
    clearTimeout: cancel,
    clearInterval: cancel,
    Date: new Proxy(Date, { construct: (real, args) => Reflect.construct(real, args.length > 0 ? args : [now()]) }),
  })
  replace(performance, { now: () => machine.now })
  // Effect draws a number the first time that it hashes an object, so a sequence would depend on earlier stories.
  replace(Math, { random: () => mix(machine.seed, machine.tasks) })
  replace(globalThis.crypto, {
    getRandomValues(array: Uint32Array) {
      for (let index = 0; index < array.length; index++) array[index] = entropy.next() * 2 ** 32
      return array
    },
  })
  replace(crypto, { randomUUID: () => `${hex(8)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${hex(6)}${hex(6)}` })
  // Stacks reach the ledger, and name the bundle's file.
  replace(Error, { stackTraceLimit: 0 })
  syncBuiltinESMExports()
  ;(globalThis as unknown as { forgetIds(): void }).forgetIds()

  return () => {
    for (const restore of undo.reverse()) restore()
    syncBuiltinESMExports()
    // Effect keeps each fiber until it ends, which those of a killed process never do.
    GlobalValue.globalValue(Symbol.for("effect/FiberScope/Global"), () => ({ roots: new Set() })).roots.clear()
  }
}
