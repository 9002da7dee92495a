import { randomUUID } from "node:crypto"
import type { Hint, HintListener, TransportService } from "@stillrun/broker"
import { realSleep } from "@stillrun/ledger"
import type { Program, Session } from "@stillrun/sql"
import * as Effect from "effect/Effect"
import pg from "pg"
import type { Tables } from "./dialect.js"
import { channelOf, NOTIFY, notification, parseNotification } from "./hints.js"
import { hangUp, type Watchdog } from "./watchdog.js"

const LONGEST_PAUSE = 5000
/** How long a subscriber waits for the first connection. After that, a poll has to do until there is one. */
const FIRST_CONNECTION_MILLIS = 1000
/** A connection that only listens cannot tell quiet from silence, so it asks again this often. */
const ASK_AGAIN_MILLIS = 12_000

/** A connection that listens on one channel, and comes back after it is lost. */
class Listener {
  /** Settles when the first attempt has succeeded or failed. */
  readonly started: Promise<void>
  private client: pg.Client | undefined
  private timer: NodeJS.Timeout | undefined
  private failures = 0
  private stopped = false
  private readonly asking = setInterval(() => this.askAgain(), ASK_AGAIN_MILLIS).unref()
  private readonly stopHeeding: () => void
  /** Whether the connection listens, and has no statement on its way. */
  private listening = false

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly channel: string,
    private readonly watchdog: Watchdog,
    private readonly receive: (payload: string | undefined) => void,
  ) {
    this.stopHeeding = watchdog.onAlarm(() => this.listening && hangUp(this.client))
    this.started = this.connect()
  }

  stop(): Promise<void> {
    this.stopped = true
    clearTimeout(this.timer)
    clearInterval(this.asking)
    this.stopHeeding()
    return this.drop()
  }

  private askAgain(): void {
    const { client } = this
    if (client && this.listening) this.listen(client).catch(() => hangUp(client))
  }

  private async listen(client: pg.Client): Promise<void> {
    const sql = `LISTEN ${this.channel}`
    this.listening = false
    const answered = this.watchdog.watch(client, sql, [])
    await client.query(sql).finally(answered)
    this.listening = this.client === client
  }

  private async connect(): Promise<void> {
    const client = new pg.Client(this.config)
    this.client = client
    const lost = (): void => {
      if (this.client !== client || this.stopped) return
      void this.drop()
      const pause = Math.min(50 * 2 ** this.failures++, LONGEST_PAUSE) * (0.5 + Math.random() / 2)
      this.timer = setTimeout(() => void this.connect(), pause).unref()
    }
    client.on("error", lost).on("end", lost)
    client.on(
      "notification",
      ({ channel, payload }) => channel === this.channel && !this.stopped && this.receive(payload),
    )
    try {
      await client.connect()
      await this.listen(client)
      this.failures = 0
      // Whatever was sent while nobody listened is gone.
      if (!this.stopped) this.receive(undefined)
    } catch {
      lost()
    }
  }

  private async drop(): Promise<void> {
    const { client } = this
    this.client = undefined
    this.listening = false
    // On a silent connection, the goodbye is never answered.
    const impatient = setTimeout(hangUp, 500, client).unref()
    await client?.end().catch(() => undefined)
    clearTimeout(impatient)
  }
}

const atMost = (millis: number, promise: Promise<void>): Effect.Effect<void> =>
  Effect.interruptible(
    Effect.race(
      Effect.promise(() => promise),
      realSleep(millis),
    ),
  )

/** Hints by `pg_notify`. Each subscriber listens on a connection of its own. */
export function notifyTransport(
  tables: Tables,
  session: Session,
  config: pg.ClientConfig,
  watchdog: Watchdog,
): TransportService {
  const self = randomUUID()
  const deliverTo = (listener: HintListener) => (payload: string | undefined) => {
    const { sender, hints } = parseNotification(payload)
    if (sender !== self) listener(hints)
  }
  function* notify(hints: ReadonlyArray<Hint>): Program<void> {
    if (hints.length > 0) yield [NOTIFY, notification(tables, self, hints)]
  }
  return {
    publish: (hints) => Effect.ignore(session.read(() => notify(hints))),
    subscribe: (listener) =>
      Effect.acquireRelease(
        Effect.sync(() => new Listener(config, channelOf(tables), watchdog, deliverTo(listener))),
        (connection) => atMost(1000, connection.stop()),
      ).pipe(Effect.flatMap((connection) => atMost(FIRST_CONNECTION_MILLIS, connection.started))),
  }
}
