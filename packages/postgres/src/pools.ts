import { realSleep } from "@stillrun/ledger"
import { duringCommit, type Fault, faultOf, type Program, type SqlDialect, type Work } from "@stillrun/sql"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type pg from "pg"
import { hangUp, type Watchdog } from "./watchdog.js"

const ignore = (): void => undefined

/** A pool of stillrun's own, none of whose connections outlives the scope, not even a silent one. */
export function ownPool(pool: pg.Pool): Effect.Effect<pg.Pool, never, Scope.Scope> {
  const clients = new Set<pg.PoolClient>()
  // An idle connection that breaks is only dropped. The next statement finds out whether the server is down.
  pool.on("error", ignore).on("connect", (client) => clients.add(client.once("end", () => clients.delete(client))))
  const end = Effect.race(
    Effect.promise(() => pool.end()),
    realSleep(1000),
  )
  const hangUpAll = () => {
    for (const client of clients) hangUp(client)
  }
  return Effect.acquireRelease(Effect.succeed(pool), () => Effect.map(Effect.interruptible(end), hangUpAll))
}

/** Makes a pool, the host's too, replace the connections that nobody is using. */
export function dropIdle(pool: pg.Pool): void {
  for (let left = pool.ending ? 0 : pool.idleCount; left > 0; left--) {
    pool.connect((_error, client, release) => {
      hangUp(client)
      if (client) release(true)
    })
  }
}

/** A fault after which nothing can have been sent. */
export interface NoConnection extends Fault {
  readonly unsent?: true
}

/**
 * Runs a program straight on a pool, outside any transaction. Reserving a connection through the client, with its
 * scope, took about 150 µs of the millisecond of a sequential step.
 */
export function runOnPool<A>(
  dialect: SqlDialect,
  watchdog: Watchdog,
  pool: pg.Pool,
  work: Work<A>,
  writes: boolean,
): Effect.Effect<A, NoConnection> {
  return Effect.clockWith((clock) =>
    Effect.async<A, NoConnection>((resume) => {
      let wanted = true
      pool.connect((error, client, release) => {
        if (!client) return resume(Effect.fail({ ...faultOf(dialect, error), unsent: true }))
        if (!wanted) return release()
        client.on("error", ignore)
        const finish = (result: Effect.Effect<A, Fault>, broken: boolean): void => {
          client.off("error", ignore)
          release(broken)
          resume(result)
        }
        const program = work(Math.floor(clock.unsafeCurrentTimeMillis()))
        const goOn = (rows: Array<Array<unknown>>): void => {
          let next: ReturnType<Program<A>["next"]>
          try {
            next = program.next(rows)
          } catch (defect) {
            return finish(Effect.die(defect), false)
          }
          if (next.done) return finish(Effect.succeed(next.value), false)
          const [sql, params] = next.value
          const answered = watchdog.watch(client, sql, params)
          const text = dialect.placeholders?.(sql) ?? sql
          client.query({ text, values: [...params], rowMode: "array" }, (error, result) => {
            answered(error)
            if (!error) return goOn(result.rows)
            const fault = faultOf(dialect, error)
            finish(Effect.fail(writes ? duringCommit(fault) : fault), fault.kind === "unreachable")
          })
        }
        goOn([])
      })
      return Effect.sync(() => {
        wanted = false
      })
    }),
  )
}
