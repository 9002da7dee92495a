// Parsing and copying JSON cannot be interrupted, and take time by its parts and not its bytes: 16 MB of `[],` hold the
// event loop for seconds. So a large body's parts are counted first, which takes one quick pass.
import { defaultValueLimits, LimitExceeded } from "@stillrun/core"

/** A body up to this size has too few parts to matter. */
export const SMALL_BODY_BYTES = 512 * 1024

const MOST = {
  values: 2_000_000,
  "objects and arrays": 800_000,
  "distinct keys": 150_000,
}
/** V8 shares the keys of small objects of one shape. Those of a larger object cost as much each time. */
const SHARED_KEYS = 128
const HASHES = 1 << 22

const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a]
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d]

function countParts(json: Uint8Array, mostContainers: number): typeof MOST {
  const seen = new Uint8Array(HASHES)
  const outerKeys: Array<number> = []
  let values = 0
  let containers = 0
  let distinct = 0
  let keys = 0
  let hash = 0
  for (let at = 0; at < json.length && containers <= mostContainers; at++) {
    const byte = json[at]
    if (byte === QUOTE) {
      for (hash = 0, at++; at < json.length && json[at] !== QUOTE; at++) {
        if (json[at] === BACKSLASH) at++
        hash = Math.imul(hash ^ (json[at] as number), 0x9e3779b1)
      }
    } else if (byte === COMMA) values++
    else if (byte === COLON) {
      if (++keys > SHARED_KEYS || seen[hash >>> 10] === 0) distinct++
      seen[hash >>> 10] = 1
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      containers++
      outerKeys.push(keys)
      keys = 0
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) keys = outerKeys.pop() ?? 0
  }
  return { values, "objects and arrays": containers, "distinct keys": distinct }
}

/** Throws `LimitExceeded` for JSON with too many parts. A host that raises the limit on bytes raises these in step. */
export function checkShape(json: Uint8Array, bodyLimit: number): void {
  const scale = Math.max(1, bodyLimit / defaultValueLimits.valueBytes)
  const counts = countParts(json, MOST["objects and arrays"] * scale)
  for (const part of Object.keys(MOST) as Array<keyof typeof MOST>) {
    const most = Math.floor(MOST[part] * scale)
    if (counts[part] <= most) continue
    const message = `The body has over ${most} ${part}, which would hold up the server. Send it in parts, or raise bodyLimit.`
    throw new LimitExceeded({ limit: "bodyParts", message })
  }
}
