// npm run simulate [-- --from 1 --seeds 1000 | --runs 1000000 | --seed 7 | --story file.json] [--store sqlite]
// --keep-going   goes on after a violation, and tells the story of each rule's first
// --no-shrink    tells no stories
// --trace        prints the events and calls of each story that is told, or else of the run at fault
// --save folder  writes each shrunk story there
// --checkout dir plays on the engine of another checkout
// --fingerprints prints a hash of all that happened in each story
// --twice        plays each story again, and fails unless every id, time and call is the same
// Each line of progress names the seed to start again from.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { loadSimulator } from "../test/simulator/bundle.mjs"

const text = { type: "string" }
const flag = { type: "boolean" }
const { values } = parseArgs({
  options: {
    ...{ from: text, seeds: text, runs: text, seed: text, story: { ...text, multiple: true } },
    ...{ store: text, save: text, checkout: text, "keep-going": flag, "no-shrink": flag, trace: flag, twice: flag },
    fingerprints: flag,
  },
})

function count(name, fallback) {
  const value = Number(values[name] ?? fallback)
  if (value >= 0 && (Number.isInteger(value) || value === fallback)) return value
  throw new Error(`--${name} must be a whole number, but it is "${values[name]}".`)
}

const { store = "memory" } = values
if (store !== "memory" && store !== "sqlite") throw new Error(`--store is memory or sqlite, not "${store}".`)
const from = count("seed", count("from", 1))
const mostRuns = count("runs", Number.POSITIVE_INFINITY)
const seeds = values.story?.length ?? count("seeds", values.seed ? 1 : values.runs ? Number.POSITIVE_INFINITY : 200)
const { fingerprint, shrink, simulate, storyOf, tellRuns, tellStory } = await loadSimulator(values)

function trace(runs) {
  if (values.trace) for (const line of tellRuns(runs)) console.log(line.slice(0, 220))
}

async function tell(given, { rule, root }) {
  const find = ({ violations }) => violations.find((violation) => violation.rule === rule)
  const story = await shrink(given, async (story) => find(await simulate(story, store)) !== undefined, root)
  const record = await simulate(story, store)
  console.log(`${tellStory(story)}\n=> ${find(record).run ?? ""} ${find(record).detail}\n`)
  trace(record.runs.values())
  if (!values.save) return
  mkdirSync(values.save, { recursive: true })
  const name = `${rule.toLowerCase().match(/\w+/g).join("-")}-${story.seed}.json`
  writeFileSync(join(values.save, name), `${JSON.stringify(story)}\n`)
}

const totals = new Map()
const rules = new Map()
const add = (map, key, amount = 1) => map.set(key, (map.get(key) ?? 0) + amount)
const cpuSeconds = ({ user, system } = process.cpuUsage()) => (user + system) / 1e6
const began = cpuSeconds()
let played = 0
let runs = 0
let lastReport = process.uptime()
const progress = () =>
  `${played} stories, ${runs} runs, ${Math.round(runs / (cpuSeconds() - began))} runs a second of CPU, ${rules.size} rules broken`

while (played < seeds && runs < mostRuns && (rules.size === 0 || values["keep-going"])) {
  const file = values.story?.[played]
  const story = file ? JSON.parse(readFileSync(file, "utf8")) : storyOf(from + played)
  const record = await simulate(story, store)
  if (values.twice && fingerprint(record) !== fingerprint(await simulate(story, store)))
    throw new Error(`Seed ${story.seed} went another way the second time.`)
  if (values.fingerprints) console.log(`Seed ${story.seed}: ${fingerprint(record)}`)
  played++
  runs += record.runs.size
  for (const [what, times] of record.counts) add(totals, what, times)
  for (const { end, events, passes } of record.runs.values()) {
    add(totals, end?.kind ?? "not ended")
    add(totals, "events", events.length)
    add(totals, "passes", passes.length)
  }
  for (const rule of new Set(record.violations.map(({ rule }) => rule))) {
    rules.set(rule, [...(rules.get(rule) ?? []), story.seed])
    const violation = record.violations.find((other) => other.rule === rule)
    console.log(
      `${file ?? `Seed ${story.seed}`} on ${store} breaks "${rule}": ${violation.run ?? ""} ${violation.detail}`,
    )
    if (rules.get(rule).length > 1) continue
    if (!values["no-shrink"]) await tell(story, violation)
    else if (violation.run !== undefined) trace([record.runs.get(violation.run)])
  }
  if (process.uptime() - lastReport < 30) continue
  lastReport = process.uptime()
  console.log(`${progress()}. Go on with --from ${from + played}`)
}

console.log(
  [...totals]
    .sort()
    .map(([what, times]) => `${what} ${times}`)
    .join(", "),
)
for (const [rule, seeds] of rules) console.log(`${seeds.length} break "${rule}": ${seeds.slice(0, 10).join(", ")}`)
console.log(`${progress()}.`)
process.exitCode = rules.size > 0 ? 1 : 0
