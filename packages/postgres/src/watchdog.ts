// After a failover, or when a NAT has forgotten it, a connection stays open and says nothing. A fixed deadline cannot
// tell that from a slow statement, so the server is asked on a new connection whether it is working on this one.
import type { Socket } from "node:net"
import pg from "pg"
import { codeOf, READ_ONLY } from "./dialect.js"

/** How long a statement gets if the server cannot be asked. Each time that this ends it, it gets twice as long. */
const BLIND_MILLIS = 5000
const SHORTEST_MILLIS = 500

const socketOf = (client: pg.ClientBase | undefined): Socket | undefined =>
  (client as { connection?: { stream?: Socket } } | undefined)?.connection?.stream

const processOf = (client: pg.ClientBase): unknown => (client as { processID?: unknown }).processID

/** Ends a connection without waiting for the other side. What waits on it fails, and its pool drops it. */
export function hangUp(client: pg.ClientBase | undefined, reason?: Error): void {
  client?.on("error", () => undefined)
  socketOf(client)?.destroy(reason)
}

const WORKING = `SELECT pg_backend_pid() AS own, EXISTS (SELECT FROM pg_stat_activity WHERE pid = $1
  AND coalesce(state, '') NOT LIKE 'idle%' AND coalesce(wait_event_type, '') <> 'Client') AS working`

export class Watchdog {
  /** The longest lease of the workers that use the store, once one has sent a heartbeat. */
  lease: number | undefined
  /** While the store opens, a statement may take as long as the server is not known to have forgotten it. */
  opening = true
  private readonly blindEnds = new Map<string, number>()
  private readonly listeners = new Set<() => void>()

  constructor(private readonly config: pg.ClientConfig | undefined) {}

  /** Calls `listener` when one connection has turned out useless, as the others then probably are. */
  onAlarm(listener: () => void): () => void {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  /** Call it before sending a statement, and what it gives when that has ended. */
  watch(client: pg.ClientBase, sql: string, params: ReadonlyArray<unknown>): (error?: unknown) => void {
    const socket = socketOf(client)
    // A millisecond for each kilobyte that has to be sent first.
    const upload = params.reduce((sum: number, param) => sum + (typeof param === "string" ? param.length : 0), 0) / 1000
    const patience = Math.min(Math.max((this.lease ?? BLIND_MILLIS * 4) / 5, SHORTEST_MILLIS), BLIND_MILLIS) + upload
    let heard = socket?.bytesRead
    let since = performance.now()
    let ended = false
    const look = async () => {
      const working = await this.isWorking(client)
      if (ended) return
      if (working || socket?.bytesRead !== heard) since = performance.now()
      else if (working === false || this.isOverdue(sql, performance.now() - since - upload)) {
        ended = true
        return this.alarm(client, new Error("The connection to PostgreSQL went silent, and was replaced."))
      }
      heard = socket?.bytesRead
      timer?.refresh()
    }
    const timer = socket && setTimeout(look, patience).unref()
    return (error) => {
      if (!ended) this.blindEnds.delete(sql)
      ended = true
      clearTimeout(timer)
      if (codeOf(error) === READ_ONLY) this.alarm(client)
    }
  }

  private isOverdue(sql: string, waited: number): boolean {
    const ends = this.blindEnds.get(sql) ?? 0
    if (this.opening || waited < BLIND_MILLIS * 2 ** ends) return false
    this.blindEnds.set(sql, Math.min(ends + 1, 8))
    return true
  }

  private alarm(client: pg.ClientBase, reason?: Error): void {
    hangUp(client, reason)
    for (const listener of this.listeners) listener()
  }

  /** Undefined if the server cannot be asked, or a pooler stands in between, whose process ids are its own. */
  private async isWorking(client: pg.ClientBase): Promise<boolean | undefined> {
    if (!this.config) return undefined
    let probe: pg.Client | undefined
    const deadline = setTimeout(() => hangUp(probe), 2000).unref()
    try {
      probe = new pg.Client(this.config).on("error", () => undefined)
      await probe.connect()
      socketOf(probe)?.unref()
      const [row] = (await probe.query(WORKING, [processOf(client)])).rows
      return row.own === processOf(probe) ? row.working : undefined
    } catch {
      return undefined
    } finally {
      void probe?.end().then(() => clearTimeout(deadline))
    }
  }
}
