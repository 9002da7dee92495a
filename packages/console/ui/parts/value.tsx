import type { PlainError } from "@stillrun/core"
import { causesOf } from "@stillrun/core"
import type { VNode } from "preact"
import { useMemo, useState } from "preact/hooks"
import { download } from "../lib/download.js"
import { count, withoutColours } from "../lib/format.js"

/** Characters shown at first, and after "Show more". A value may have 16 MiB, which only a file can take. */
const [FOLDED, UNFOLDED] = [700, 50_000]
const TOKENS = /("(?:[^"\\]|\\.)*"?:?|-?\d[\d.e+-]*|true|false|null)/

const classOf = (token: string) => (token.endsWith('":') ? "key" : token.startsWith('"') ? "text" : "atom")

/** A user's value, in stored form. */
export function Value({ value }: { readonly value: unknown }): VNode {
  const [limit, setLimit] = useState(FOLDED)
  const text = useMemo(() => JSON.stringify(value, null, 2), [value])
  const tokens = useMemo(() => text?.slice(0, limit).split(TOKENS), [text, limit])
  if (text === undefined) return <p class="muted">None</p>
  return (
    <div class="value">
      <pre>
        {tokens?.map((token, index) => (index % 2 ? <span class={classOf(token)}>{token}</span> : token))}
        {text.length > limit && "…"}
      </pre>
      {text.length > FOLDED && (
        <div class="actions">
          <button type="button" class="link" onClick={() => setLimit(limit === FOLDED ? UNFOLDED : FOLDED)}>
            {limit === FOLDED ? "Show more" : "Show less"}
          </button>
          <button type="button" class="link" onClick={() => download("value", value)}>
            Download {count(text.length, "character")}
          </button>
        </div>
      )}
    </div>
  )
}

const Thrown = ({
  error: { name, message, stack, data },
  isCause,
}: {
  readonly error: PlainError
  readonly isCause?: boolean
}) => (
  <>
    <p>
      {isCause && "Caused by "}
      <strong>{name}</strong> {withoutColours(message.slice(0, UNFOLDED))}
    </p>
    {(stack || data !== undefined) && (
      <details>
        <summary>Details</summary>
        {stack && <pre>{withoutColours(stack.slice(0, UNFOLDED))}</pre>}
        {data !== undefined && <Value value={data} />}
      </details>
    )}
  </>
)

export const Failure = ({ error }: { readonly error: PlainError }): VNode => (
  <div class="failure tone-bad">
    <Thrown error={error} />
    {causesOf(error).map((cause, index) => (
      <Thrown key={index} error={cause} isCause />
    ))}
  </div>
)
