import { isPlainObject, REDACTED, redact } from "@stillrun/core"

/** How much of a credential's start is taken for the credential. */
const TELLING_LENGTH = 12

/** The forms in which a URL, a JSON text or a header would quote a token. */
const spellings = (token: string): Array<string> => [
  token,
  new URLSearchParams({ t: token }).toString().slice(2),
  encodeURIComponent(Buffer.from(token).toString()),
  JSON.stringify(token).slice(1, -1),
  Buffer.from(token).toString("base64").replace(/=+$/, ""),
]

/** The credentials that one call has minted, and those of the calls around it. */
export class Secrets {
  private known: ReadonlyArray<string> = []

  constructor(private readonly outer?: Secrets) {}

  add(token: string): void {
    // The longest first, so that no part of one is left when it contains another.
    this.known = [...new Set([...this.known, ...spellings(token)])].sort((a, b) => b.length - a.length)
  }

  /** `value` itself if nothing was minted, else a copy with the credentials cut out of its text, keys and bytes. */
  redact<A>(value: A): A {
    return this.isEmpty ? value : (this.copy(value, new Map()) as A)
  }

  /** An error's message may have been shortened in the middle of a credential, so the start of one goes too. */
  redactMessage(message: string): string {
    let text = this.cut(message)
    for (const secret of this.known.filter(({ length }) => length > TELLING_LENGTH)) {
      const [before = "", ...rests] = text.split(secret.slice(0, TELLING_LENGTH))
      const afterMatch = (rest: string) => {
        let matched = 0
        while (matched < rest.length && rest[matched] === secret[TELLING_LENGTH + matched]) matched++
        return rest.slice(matched)
      }
      text = [before, ...rests.map(afterMatch)].join(REDACTED)
    }
    return this.outer?.redactMessage(text) ?? text
  }

  private get isEmpty(): boolean {
    return this.known.length === 0 && (this.outer?.isEmpty ?? true)
  }

  private cut(text: string): string {
    const rest = redact(text, this.known)
    return this.outer?.cut(rest) ?? rest
  }

  private copy(value: unknown, copies: Map<object, unknown>): unknown {
    if (typeof value === "string") return this.cut(value)
    if (typeof value !== "object" || value === null) return value
    if (copies.has(value)) return copies.get(value)
    copies.set(value, "[circular]")
    const copy = this.copyObject(value, (member) => this.copy(member, copies))
    copies.set(value, copy)
    return copy
  }

  private copyObject(value: object, copy: (member: unknown) => unknown): unknown {
    const entries = (of: Iterable<readonly [unknown, unknown]>) =>
      [...of].map(([key, member]) => [copy(key), copy(member)] as const)
    if (Array.isArray(value)) return value.map(copy)
    if (isPlainObject(value)) return Object.fromEntries(entries(Object.entries(value)))
    if (value instanceof Error) return new Error(this.redactMessage(value.message))
    if (value instanceof URL) return this.cut(value.href)
    if (value instanceof Map) return new Map(entries(value))
    if (value instanceof Set) return new Set([...value].map(copy))
    if (!(value instanceof Uint8Array)) return value
    const text = Buffer.from(value).toString("latin1")
    return this.cut(text) === text ? value : Buffer.from(this.cut(text), "latin1")
  }
}
