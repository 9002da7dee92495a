// stillrun's notes to itself, as JSON in HTML comments at the end of what it posts.
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"

const { String: Text, Int } = Schema

const MARKERS = {
  claim: Schema.Struct({ runId: Text, claimedAt: Text, branch: Text }),
  session: Schema.Struct({ adapter: Text, sessionId: Text, issue: Int, branch: Text }),
  review: Schema.Struct({
    sha: Text,
    round: Int,
    verdict: Schema.Literal("approve", "requestChanges"),
    conflict: Schema.optional(Schema.Boolean),
  }),
  asked: Schema.Struct({ posts: Schema.Array(Text), taken: Schema.Boolean }),
  post: Schema.Struct({ key: Text }),
}

/** What each kind of marker holds. */
export type Markers = { readonly [Kind in keyof typeof MARKERS]: (typeof MARKERS)[Kind]["Type"] }

const OPENER = /<!--\s*stillrun:/gi

/** The text of markers. Nothing in a value can close the HTML comment. */
const formatMarkers = (markers: Partial<Markers>): string =>
  Object.entries(markers)
    .map(([kind, value]) => `<!-- stillrun:${kind} ${JSON.stringify(value).replace(/[<>]/g, escapeBracket)} -->`)
    .join("\n")

const escapeBracket = (bracket: string): string => (bracket === "<" ? "\\u003c" : "\\u003e")

/** `text` with no marker left in it, even one that would form when another is cut out. */
export const stripMarkers = (text: string): string =>
  text
    .replace(/<!--\s*stillrun:[^<>]*-->/gi, "")
    .replace(OPENER, "&lt;!-- stillrun:")
    .trim()

/** The last valid marker of a kind in a text, whoever wrote it. */
export function markerIn<Kind extends keyof Markers>(kind: Kind, text: string): Markers[Kind] | undefined {
  const schema = MARKERS[kind] as unknown as Schema.Schema<Markers[Kind]>
  const found = [...text.matchAll(new RegExp(`<!-- stillrun:${kind} ([^<>]*) -->`, "g"))]
  return found.flatMap((match) => Option.toArray(Schema.decodeUnknownOption(Schema.parseJson(schema))(match[1]))).at(-1)
}

/** The newest valid marker of a kind that stillrun's own login wrote. `posts` are oldest first. */
export const latestMarker = <Kind extends keyof Markers>(
  kind: Kind,
  posts: ReadonlyArray<{ readonly own: boolean; readonly body: string }>,
): Markers[Kind] | undefined => posts.flatMap((post) => (post.own && markerIn(kind, post.body)) || []).at(-1)

const MAX_BODY = 65_536

/** A post's body: the text without markers of its own, cut to GitHub's limit if need be, and then `markers`. */
export function composeBody(text: string, markers: Partial<Markers> = {}): string {
  const tail = Object.keys(markers).length === 0 ? "" : `\n\n${formatMarkers(markers)}`
  const clean = stripMarkers(text)
  if (clean.length + tail.length <= MAX_BODY) return clean + tail
  const note = "\n\n… (cut)"
  return clean.slice(0, MAX_BODY - tail.length - note.length).replace(/[\uD800-\uDBFF]$/, "") + note + tail
}
