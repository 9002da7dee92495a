import { PRIMITIVES } from "./code/primitives.js"
import type { Grower, Primitive } from "./code/scene.js"
import { CALLS, launch } from "./happenings/calls.js"
import { FAULTS } from "./happenings/faults.js"
import type { Kind, Plot } from "./happenings/kind.js"
import { Random } from "./random.js"
import type { FlowCode, Happening, Node, Setting, Story } from "./story.js"

const LEAVES = Object.fromEntries(Object.entries(PRIMITIVES).filter(([, { nests }]) => !nests))
/** Runs are launched within this many milliseconds, and the faults fall among them. */
const SPAN = 3000

function settingOf(random: Random): Setting {
  const latency = random.pick(undefined, undefined, 0, 2, 8)
  return {
    workers: random.pick(undefined, 2, 2, 3),
    concurrency: random.pick(undefined, undefined, undefined, 2, 5),
    parkFor: random.pick(undefined, 0, 0, 300),
    parkLimit: random.pick(undefined, undefined, 3),
    latency,
    skew: latency === undefined ? undefined : random.pick(undefined, undefined, 40, -40, 5000),
    noPresence: latency === undefined ? undefined : random.pick(undefined, true),
  }
}

/** The story of a seed. */
export function storyOf(seed: number): Story {
  const random = new Random(seed)
  const names = Array.from({ length: random.int(2, 5) }, (_, index) => `flow${index}`)
  let nodes = 0

  function grow(flow: string, depth: number): Node {
    const op = random.weighted(depth > 0 ? PRIMITIVES : LEAVES)
    const name = `${op}${++nodes}`
    const grower: Grower = {
      random,
      flow,
      later: names.slice(names.indexOf(flow) + 1),
      parts: (least, most) => Array.from({ length: random.int(least, most) }, () => grow(flow, depth - 1)),
      leaf: () => grow(flow, 0),
    }
    return { op, name, ...(PRIMITIVES[op] as Primitive).generate(grower) }
  }

  // Later flows are the children of earlier ones, so they are smaller.
  const flows = names.map((name, index): FlowCode => {
    const concurrency = random.maybe("flowSlot", 0.2, () => random.int(1, 3))
    const rateLimit = random.maybe("flowRate", 0.07, () => ({ limit: random.int(3, 6), per: 300 }))
    return {
      name,
      effect: random.pick(true, undefined),
      concurrency,
      holdWhileWaiting: concurrency ? random.pick(true, undefined, undefined) : undefined,
      rateLimit,
      keyed: concurrency || rateLimit ? random.pick(true, undefined) : undefined,
      continues: random.maybe("continues", 0.08, () => random.int(1, 2)),
      parts: Array.from({ length: random.int(1, index < 2 ? 3 : 2) }, () => grow(name, [3, 2][index] ?? 1)),
    }
  })

  const happenings: Array<Happening> = []
  const plotOf = (run: string): Plot => {
    const flow = random.pick(...flows)
    return { random, run, flow, newLeaf: () => grow(flow.name, 0) }
  }
  const add = (at: number, kind: string, entry: Kind | undefined, plot: Plot) => {
    const fields = entry?.generate(plot)
    if (fields) happenings.push({ at, kind, ...fields })
  }
  const span = random.pick(200, SPAN, SPAN)
  for (let index = random.int(20, 60); index > 0; index--) {
    const plot = plotOf(`run${index}`)
    let at = random.int(0, span)
    add(at, "launch", launch, plot)
    for (let calls = random.int(0, 4); calls > 0; calls--) {
      const kind = random.weighted(CALLS)
      at += random.int(0, random.pick(5, 100, 1000, 2500))
      add(at, kind, CALLS[kind], plot)
    }
  }
  for (let faults = random.int(0, 8); faults > 0; faults--) {
    const kind = random.weighted(FAULTS)
    add(random.int(0, span + 1500), kind, FAULTS[kind], plotOf(""))
  }
  happenings.sort((a, b) => a.at - b.at)
  return JSON.parse(JSON.stringify({ seed, setting: settingOf(random), flows, happenings }))
}
