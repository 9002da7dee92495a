// What befalls the processes, the store, the clock and the code.
import type { App } from "stillrun"
import { type Change, EDITS } from "../code/edits.js"
import type { Random } from "../random.js"
import type { Trouble } from "../record.js"
import { LEASE, nodesOf } from "../story.js"
import type { Seat, World } from "../world.js"
import { attempt } from "./calls.js"
import { type Kind, kind } from "./kind.js"

interface OnWorker {
  readonly worker?: number | undefined
}

interface Lasting {
  readonly millis?: number | undefined
}

interface AtCommit {
  /** How many commits pass first. */
  readonly skip?: number | undefined
  readonly stored?: boolean | undefined
}

const HOUR = 3_600_000

const anyWorker = (random: Random) => random.pick(undefined, 1, 2)
const anySpan = (random: Random) => random.pick(30, 300, 1200, LEASE + 1500)
const anyCommit = (random: Random): AtCommit => ({ skip: random.int(0, 12), stored: random.pick(true, undefined) })

const STOPS = {
  kill: undefined,
  close: (app: App) => app.close(),
  drain: (app: App) => app.drain({ timeout: 400 }),
}

async function restart(world: World, seat: Seat, how: keyof typeof STOPS, downtime = 0): Promise<void> {
  if (seat.host) world.record.count(how)
  seat.downtime = downtime
  await world.stop(seat, STOPS[how])
  await world.machine.sleep(downtime)
}

export function jump({ machine, record }: World, millis: number): void {
  machine.jumped += millis
  record.troubles.push({ kind: "jump", from: machine.now, to: machine.now })
}

export const FAULTS: Readonly<Record<string, Kind>> = {
  restart: kind<OnWorker & Lasting & { how?: keyof typeof STOPS }>({
    weight: 2,
    generate: ({ random }) => ({
      worker: anyWorker(random),
      how: random.pick("kill", "close", "drain", "drain"),
      millis: random.pick(undefined, 200, 1500),
    }),
    happen: (world, { worker, how = "close", millis }) => restart(world, world.seat(worker), how, millis),
  }),
  crashAtCommit: kind<OnWorker & AtCommit>({
    weight: 3,
    generate: ({ random }) => ({ worker: anyWorker(random), ...anyCommit(random) }),
    async happen({ network, seats }, { worker = 0, skip = 0, stored = false }) {
      const host = seats[worker % seats.length]?.host
      if (host) network.mishaps.set(host.process, { skip, stored, result: "crash" })
    },
  }),
  poison: kind<{ run: string; calls?: number }>({
    weight: 0.3,
    generate: ({ random }) => ({ run: `run${random.int(1, 20)}`, calls: random.pick(2, 3, 9) }),
    async happen({ poisoned, record }, { run, calls = 1 }) {
      record.count("poison")
      poisoned.set(run, calls)
    },
  }),
  lostReply: kind<OnWorker & AtCommit & { client?: boolean | undefined }>({
    weight: 3,
    generate: ({ random }) => ({
      worker: anyWorker(random),
      client: random.pick(undefined, undefined, true),
      ...anyCommit(random),
    }),
    async happen(world, { worker, client, skip = 0, stored = false }) {
      const host = client ? world.client : world.seat(worker).host
      if (host) world.network.mishaps.set(host.process, { skip, stored, result: "no reply" })
    },
  }),
  lostClaim: kind<OnWorker>({
    weight: 0.5,
    generate: ({ random }) => ({ worker: anyWorker(random) }),
    async happen(world, { worker }) {
      const { host } = world.seat(worker)
      if (host) world.network.deafToClaim.add(host.process)
    },
  }),
  lostHints: kind<Lasting>({
    weight: 1,
    generate: ({ random }) => ({ millis: anySpan(random) }),
    async happen({ network, machine, record }, { millis = 100 }) {
      record.count("lost hints")
      network.hintsLostUntil = machine.now + millis
    },
  }),
  freeze: kind<OnWorker & Lasting>({
    weight: 1.5,
    generate: ({ random }) => ({ worker: anyWorker(random), millis: anySpan(random) }),
    async happen(world, { worker, millis = 100 }) {
      const { machine, record } = world
      const process = world.seat(worker).host?.process
      if (!process) return
      const freeze = () => {
        record.count("freeze")
        record.troubles.push({ kind: "freeze", process, from: machine.now, to: machine.now + millis })
        machine.freeze(process, millis)
      }
      if (millis < LEASE) freeze()
      else {
        // It is replaced meanwhile, and wakes with the answer to a commit in hand and steps to start.
        world.network.mishaps.set(process, { skip: 0, stored: true, result: "freeze", freeze })
        await machine.sleep(1000)
        if (world.network.mishaps.get(process)?.freeze === freeze) world.network.mishaps.delete(process)
      }
      await machine.sleep(process.frozenUntil - machine.now)
    },
  }),
  outage: kind<Lasting & { only?: number | undefined }>({
    weight: 1.5,
    generate: ({ random }) => ({ only: anyWorker(random), millis: anySpan(random) }),
    async happen(world, { only, millis = 100 }) {
      const { machine, record } = world
      const process = only === undefined ? undefined : world.seat(only).host?.process
      record.count("outage")
      record.troubles.push({ kind: "outage", process, from: machine.now, to: machine.now + millis })
      await machine.sleep(millis + 1)
    },
  }),
  clockJump: kind<{ by: number; backAfter?: number | undefined }>({
    weight: 0.7,
    generate: ({ random }) => ({ by: random.pick(700, 10_000, HOUR), backAfter: random.pick(undefined, 50, 1200) }),
    async happen(world, { by, backAfter }) {
      const { machine, record } = world
      record.count("clock jump")
      jump(world, by)
      if (backAfter === undefined) return
      const trouble: Trouble = { kind: "wrongClock", from: machine.now, to: machine.now + backAfter }
      record.troubles.push(trouble)
      await machine.sleep(backAfter)
      trouble.peak = machine.wall
      jump(world, -by)
    },
  }),
  prune: kind<Lasting>({
    weight: 0.5,
    generate: ({ random }) => ({ millis: random.pick(undefined, 500) }),
    happen: (world, { millis = 0 }) => attempt(world, "prune", (app) => app.prune({ olderThan: millis })),
  }),
  deploy: kind<Change & Lasting & { flow: string; how?: keyof typeof STOPS | undefined }>({
    weight: 1,
    generate({ random, flow, newLeaf }) {
      const edit = random.weighted(EDITS)
      const node = random.pick(...nodesOf(flow.parts).filter((node) => EDITS[edit]?.fits(node)))
      return (
        node && {
          flow: flow.name,
          edit,
          node: node.name,
          added: newLeaf(),
          after: random.pick(true, undefined),
          namesake: random.maybe("namesake", 0.2, () => true),
          how: random.pick(undefined, undefined, undefined, "kill", "close", "drain"),
          millis: random.pick(undefined, undefined, 300),
        }
      )
    },
    /** With no `how`, the workers take the new code as they run. `millis` lie between one worker and the next. */
    async happen(world, { flow, how, millis = 0, ...change }) {
      if (!world.releases.has(flow)) return
      world.record.count(`deploy: ${change.edit}`)
      world.releases.publish(flow, change)
      await world.reload(world.client)
      for (const seat of world.seats) {
        if (how) await restart(world, seat, how)
        else if (seat.host) await world.reload(seat.host)
        await world.machine.sleep(millis)
      }
    },
  }),
}
