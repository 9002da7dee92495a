// Takes away whatever a story can do without and still break the same rule. It knows no primitive or happening.
import type { Happening, Story } from "./story.js"

/** Fields that whatever has them needs. */
const NEEDED = new Set(
  "seed setting flows happenings op name parts at kind run flow edit node added by limit per".split(" "),
)

type Json = unknown
type Aimed = Happening & { readonly run?: string; readonly flow?: string }

const isObject = (value: Json): value is Record<string, Json> => typeof value === "object" && value !== null

/** Values that are one cut smaller, the biggest cuts first. */
function* smaller(value: Json, field: string): Generator<Json> {
  if (Array.isArray(value)) {
    const least = field === "parts" ? 1 : 0
    for (let size = Math.ceil(value.length / 2); size >= 1 && value.length - size >= least; size >>= 1)
      for (let start = 0; start < value.length; start += size) yield value.toSpliced(start, size)
    for (const [index, item] of value.entries()) {
      if (field === "parts" && item.parts) yield value.toSpliced(index, 1, ...item.parts)
      for (const less of smaller(item, "")) yield value.with(index, less)
    }
  } else if (isObject(value)) {
    for (const key of Object.keys(value).reverse()) {
      const { [key]: inner, ...rest } = value
      if (!NEEDED.has(key)) yield rest
      for (const less of smaller(inner, key)) yield { ...value, [key]: less }
    }
  }
}

/** Sets of happenings that are worth dropping together, since a play of the whole story takes long. */
function* bulkCuts({ happenings, flows }: Story, culprit: string): Generator<(happening: Aimed) => boolean> {
  const all = happenings as ReadonlyArray<Aimed>
  yield ({ run }) => run !== undefined && run !== culprit
  for (const { name } of flows) {
    const runs = new Set(all.flatMap(({ run, flow }) => (flow === name && run !== culprit ? [run] : [])))
    yield ({ run }) => run !== undefined && runs.has(run)
  }
  for (const kind of new Set(all.map(({ kind }) => kind))) yield (happening) => happening.kind === kind
}

/** `culprit` is the launched run that broke the rule, or whose offspring did. */
export async function shrink(given: Story, fails: (story: Story) => Promise<boolean>, culprit = ""): Promise<Story> {
  let story = given
  for (const isCut of bulkCuts(given, culprit)) {
    const happenings = story.happenings.filter((happening) => !isCut(happening))
    if (happenings.length < story.happenings.length && (await fails({ ...story, happenings })))
      story = { ...story, happenings }
  }
  // After a cut it goes on from the same place, and begins again only when it has been through all.
  for (let skip = 0, cutInRound = false; ; ) {
    let index = 0
    let cut: Story | undefined
    for (const candidate of smaller(story, "")) {
      if (index++ < skip || !(await fails(candidate as Story))) continue
      cut = candidate as Story
      break
    }
    if (!cut && !cutInRound) return story
    story = cut ?? story
    skip = cut ? index - 1 : 0
    cutInRound = cut !== undefined
  }
}
