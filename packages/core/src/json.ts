/** A value that `JSON.stringify` writes and `JSON.parse` reads back unchanged. */
export type Json = null | boolean | number | string | ReadonlyArray<Json> | JsonObject

/** A JSON object. A key that holds `undefined` is as good as absent. */
export interface JsonObject {
  readonly [key: string]: Json | undefined
}

/** True for `{}` and `Object.create(null)`, also from another realm; false for arrays and class instances. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false
  const prototype = Object.getPrototypeOf(value)
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null
}

/** Sets a key as data: plain assignment of `__proto__` would change the prototype. */
export function setOwn(target: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== "__proto__") target[key] = value
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true })
}

/** JSON text with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  const sortKeys = (_: string, member: unknown): unknown =>
    isPlainObject(member) ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1))) : member
  return JSON.stringify(value, sortKeys) ?? "undefined"
}

/** `{ ...base, ...more }` for the paths that every step takes. On Node 20 a spread that adds keys is ten times slower. */
export const extend = <A extends object, B extends object>(base: A | undefined, more: B): Omit<A, keyof B> & B =>
  Object.assign({}, base, more)

/** About how many bytes a JSON value takes, found without writing it out. The text is at most 8 times as long. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length + 2
  if (typeof value !== "object" || value === null) return 4
  let size = 2
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item)
  else for (const key in value) size += key.length + sizeOf((value as Record<string, unknown>)[key])
  return size
}
