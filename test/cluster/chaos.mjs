// Four workers on one PostgreSQL, all on loopback, under a seeded and bounded series of faults.
import { setTimeout as delay } from "node:timers/promises"
import pg from "pg"
import { open } from "stillrun"
import { freePort } from "../support/postgres-server.mjs"
import { seeded, workerFarm } from "../support/workers.mjs"
import { check } from "./checker.mjs"
import { query } from "./database.mjs"
import { flows, kindOf } from "./flows.mjs"
import { startLink } from "./link.mjs"
import { startReplicated } from "./replicated.mjs"

const LEASE = 2000
/** Long enough to be replaced. */
const OUTAGE = LEASE + 1500
const SKEWS = [-30_000, 0, 0, 30_000]

export const WORKER = new URL("worker.mjs", import.meta.url)

/** A worker with a link of its own to the database and, in a cluster, from its peers. */
async function startMachine(farm, server, skew, { transport, unfenced }) {
  const { link: database, url: store } = await server.link()
  const runnerPort = await freePort()
  const peers = await startLink(runnerPort)
  const cluster = transport === "cluster" ? { port: peers.port, listen: { port: runnerPort } } : undefined
  const machine = { database, peers, start: () => farm.start({}, { store, skew, cluster, unfenced }) }
  machine.worker = machine.start()
  return machine
}

const FAULTS = {
  async kill(machine) {
    await machine.worker.kill()
    machine.worker = machine.start()
    await machine.worker.ready
  },
  async freeze({ worker }) {
    worker.child.kill("SIGSTOP")
    await delay(OUTAGE)
    worker.child.kill("SIGCONT")
  },
  async "cut from the database"({ database }, random) {
    database.cut()
    await delay(OUTAGE)
    database.heal(random() < 0.5)
  },
  async "cut from its peers"({ peers }, random) {
    peers.cut()
    await delay(LEASE)
    peers.heal(random() < 0.5)
  },
  "restart the database": (_machine, random, server) => server.restart(random() < 0.5 ? "fast" : "immediate"),
  async "silent connections"({ database }, random) {
    database.silence()
    await delay(OUTAGE)
    if (random() < 0.5) database.deliverLate()
    await delay(200)
    database.dropSilent()
  },
  async "a full pool"({ worker }) {
    worker.child.kill("SIGUSR2")
    await delay(OUTAGE)
  },
  /** It launches a run, and holds some that are under way with signals that it takes back. */
  async "a long transaction of the host's"(_machine, random, server, { client, launched }) {
    const host = new pg.Client(server.url)
    await host.connect()
    const commits = random() < 0.5
    await host.query("BEGIN")
    const id = `${commits ? "kept" : "rolled-back"}-${crypto.randomUUID()}`
    const run = await client.within(host).launch("leaf", 1, { id })
    await host.query("SAVEPOINT noise")
    const ignoreRefusal = (error) => /RunEnded|RunNotFound/.test(error._tag) || Promise.reject(error)
    for (let back = 1; back <= 10; back++)
      await client
        .within(host)
        .signal(`run-${launched() - back}`, "noise")
        .catch(ignoreRefusal)
    await delay(OUTAGE)
    await host.query(`ROLLBACK TO noise; ${commits ? "COMMIT" : "ROLLBACK"}`)
    await host.end()
    if (commits) await run.result({ timeout: "2 minutes" })
  },
  "fail over": (_machine, _random, server) => server.failOver(),
}

/** Faults that catch a worker at a certain point, where the others leave that to chance. */
const AIMED_FAULTS = {
  /** The worker wakes with a result in its hands, after another has finished the run. */
  async "freeze in a step"(_machine, _random, server, { client, farm }) {
    const run = await client.launch("frozen")
    await run.result()
    const { pid } = farm.effects().find((line) => line.run === run.id)
    process.kill(pid, "SIGCONT")
    // Its commits go in order. One heartbeat may have been on its way, and the result comes before the next.
    const sql = `SELECT version FROM stillrun_records WHERE collection = 'workers' AND value::json ->> 'pid' = '${pid}'`
    for (const beats = new Set(); beats.size < 3; await delay(50))
      for (const { version } of await query(server.url, sql)) beats.add(version)
  },
}

export const EVERY_FAULT = Object.keys({ ...AIMED_FAULTS, ...FAULTS })

/** What an app does for run `n`. Every call is safe to repeat, and is repeated until it is acknowledged. */
async function drive(client, n, patience) {
  const id = `run-${n}`
  const mayPass = (error) => /StoreUnavailable|CommitUnknown/.test(error._tag) && !/is closed/.test(error.message)
  const insist = (call) => call().catch((error) => (mayPass(error) ? insist(call) : Promise.reject(error)))
  const run = await insist(() => client.launch("mix", n, { id }))
  if (kindOf(n) === "signal") await insist(() => client.signal(id, "go", n * 2, { dedupe: "go" }))
  if (kindOf(n) === "decision") {
    let decisions = []
    while (decisions.length === 0)
      decisions = await delay(150).then(() => insist(() => client.decisions.list({ run: id })))
    await insist(() => client.decisions.answer(decisions[0].id, { approved: true }, { responseId: id }))
  }
  await run.result({ timeout: patience }).catch(() => {})
}

/**
 * Keeps runs going until there have been `runs` of them and `faults` faults, then gives what the checker found.
 * `transport` is "notify" or "cluster". `only` names the kinds of fault.
 */
export async function chaos({
  runs,
  faults,
  seed = 1,
  width = 100,
  patience = "2 minutes",
  only = Object.keys(FAULTS),
  onFault,
  ...options
}) {
  const random = seeded(seed)
  const server = await startReplicated()
  const farm = workerFarm({ lease: LEASE }, WORKER)
  const machines = []
  let client
  try {
    await query(server.url, "CREATE TABLE payments (n INTEGER)")
    const transport =
      options.transport === "cluster"
        ? (await import("stillrun/cluster")).ClusterTransport.layer({ clientOnly: true })
        : undefined
    client = await open({ store: (await server.link()).url, flows, worker: false, transport })
    for (const skew of SKEWS) machines.push(await startMachine(farm, server, skew, options))
    await Promise.all(machines.map(({ worker }) => worker.ready))

    let launched = 0
    let inflicted = 0
    const goOn = () => launched < runs || (inflicted < faults && launched < 20 * runs)
    const lane = async () => {
      while (goOn()) await drive(client, launched++, patience)
    }
    const inflict = async () => {
      for (; goOn() || inflicted < faults; inflicted++) {
        await delay(500 + random() * 1000)
        const name = inflicted < only.length ? only[inflicted] : only[Math.floor(random() * only.length)]
        onFault?.(name, launched)
        const machine = machines[Math.floor(random() * machines.length)]
        await (FAULTS[name] ?? AIMED_FAULTS[name])(machine, random, server, { client, farm, launched: () => launched })
      }
    }
    await Promise.all([inflict(), ...Array.from({ length: width }, lane)])

    const { problems, ...figures } = await check(server.url, launched, farm.effects())
    for (const { runId, message } of (await client.verify()).problems) problems.push(`${runId}: ${message}`)
    for (const { worker } of machines)
      if (!farm.alive.has(worker) || worker.output) problems.push(`A worker exited or printed: ${worker.output}`)
    return { runs: launched, faults: inflicted, ...figures, problems }
  } finally {
    await client?.close()
    await farm.close()
    for (const { peers } of machines) peers.close()
    await server.stop()
  }
}
