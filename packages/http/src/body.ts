import { constants } from "node:buffer"
import { InvalidInput, LimitExceeded, sizeOf, type ValueLimits } from "@stillrun/core"
import { Engine } from "@stillrun/engine"
import * as Effect from "effect/Effect"
import { checkShape, SMALL_BODY_BYTES } from "./body-shape.js"
import type { Exchange } from "./call.js"
import { HostFault } from "./problem.js"

/** For encoding a value that the app has checked against its own limits, or will. */
export const NO_LIMITS: ValueLimits = { valueBytes: Number.POSITIVE_INFINITY, valueDepth: Number.POSITIVE_INFINITY }

/** The answer, unless its JSON would be longer than a string can be. */
export function sendable<A>(answer: A): Effect.Effect<A, LimitExceeded> {
  if (sizeOf(answer) < constants.MAX_STRING_LENGTH) return Effect.succeed(answer)
  const message = `The answer would be over ${constants.MAX_STRING_LENGTH} bytes. Ask for a snapshot with values=false, and for events with maxBytes.`
  return new LimitExceeded({ limit: "readBytes", message })
}

const limitOf = (exchange: Exchange): number =>
  exchange.settings.bodyLimit ?? exchange.service(Engine).settings.limits.valueBytes

/** Comes before a body is parsed as JSON, and refuses one whose parts would take too long. */
export async function checkParts(exchange: Exchange, json: Uint8Array): Promise<void> {
  if (json.length <= SMALL_BODY_BYTES) return
  checkShape(json, limitOf(exchange))
  exchange.hasLargeBody = true
  await exchange.run(exchange.breathe())
}

/** The body's bytes. One that is too large is refused by its declared length, or else as soon as it passes the limit. */
export async function readBody(exchange: Exchange, routeLimit = Number.POSITIVE_INFINITY): Promise<Buffer> {
  const { incoming } = exchange
  const limit = Math.min(routeLimit, limitOf(exchange))
  const tooLarge = (size: string) =>
    new LimitExceeded({ limit: "bodyBytes", message: `The body is ${size} bytes, over the limit of ${limit} bytes.` })
  const declared = Number(incoming.request.headers.get("content-length"))
  if (declared > limit) throw tooLarge(String(declared))
  const chunks: Array<Uint8Array> = []
  let size = 0
  try {
    for await (const chunk of incoming.body()) {
      size += chunk.length
      if (size > limit) break
      chunks.push(chunk)
    }
  } catch (error) {
    throw error instanceof HostFault ? error : new InvalidInput({ message: "The body broke off before its end." })
  }
  if (size > limit) throw tooLarge(`at least ${size}`)
  return Buffer.concat(chunks)
}

/** A body as text, without a byte order mark. Other encodings are refused, because a guess would change the data. */
export function textOf(body: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(body)
  } catch {
    throw new InvalidInput({ message: "The body is not UTF-8 text. Send it as UTF-8, and uncompressed." })
  }
}
