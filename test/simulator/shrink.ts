// Takes away whatever a story can do without and still break the same rule. It knows JSON, and no primitive or happening.
import type { Story } from "./story.js"

/** Fields that whatever has them needs. */
const NEEDED = new Set(
  "seed setting flows happenings op name parts at kind run flow edit node added by limit per".split(" "),
)

type Json = unknown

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

/** `run` is the one that broke the rule. Most stories need no other, so that is tried first. */
export async function shrink(given: Story, fails: (story: Story) => Promise<boolean>, run = ""): Promise<Story> {
  const happenings = given.happenings.filter((other) => !("run" in other) || other.run === run.split(".")[0])
  let story = (await fails({ ...given, happenings })) ? { ...given, happenings } : given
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
