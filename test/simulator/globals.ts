// Gives the machine everything through which time and chance reach the engine, for the rest of this process's life.
// Putting the real ones back between stories would make V8 throw away its compiled code each time.
import crypto from "node:crypto"
import { syncBuiltinESMExports } from "node:module"
import { GlobalValue } from "stillrun/effect"
import type { Machine, Task } from "./machine.js"
import { mix, Random } from "./random.js"

type Callback = (...args: Array<unknown>) => void

let machine: Machine
let entropy: Random

const later = (millis: number, callback: Callback, args: Array<unknown>) =>
  machine.after(millis, machine.current, args.length === 0 ? callback : () => callback(...args))
const delayOf = (millis = 1) => (millis >= 1 && millis < 2 ** 31 ? Math.ceil(millis) : 1)
const now = () => machine.wall + machine.current.skew
const digits = (length: number) => String(entropy.int(0, 10 ** length - 1)).padStart(length, "0")

function cancel(task: Task | undefined): void {
  if (task) task.cancelled = true
}

function replace(target: object, values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values))
    Object.defineProperty(target, name, { value, writable: true, configurable: true })
}

function takeOver(): void {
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
  replace(crypto, { randomUUID: () => `${digits(8)}-${digits(4)}-4${digits(3)}-8${digits(3)}-${digits(12)}` })
  syncBuiltinESMExports()
}

export function giveGlobalsTo(next: Machine): void {
  const isFirst = machine === undefined
  machine = next
  entropy = new Random(next.seed + 0x5eed)
  if (isFirst) takeOver()
  ;(globalThis as unknown as { forgetIds(): void }).forgetIds()
  // Stacks reach the ledger, and name the bundle's file.
  Error.stackTraceLimit = 0
  // Effect keeps each fiber until it ends, which those of a killed process never do.
  GlobalValue.globalValue(Symbol.for("effect/FiberScope/Global"), () => ({ roots: new Set() })).roots.clear()
}
