// Runs the store's programs in a transaction of the host's. Libraries differ in how they send and parse every type but
// text, so parameters go as text and the rows come back as one text of JSON.
import { InvalidInput } from "@stillrun/core"
import { realSleep } from "@stillrun/ledger"
import type { Fault, Program, Rows, Statement, Work } from "@stillrun/sql"
import * as Effect from "effect/Effect"
import { type PostgresTransaction, transactionOf } from "./adapters.js"
import { fillPlaceholders } from "./dialect.js"

/** A copy of a database has the same name, oids and system identifier, but another server. */
const DATABASE = "current_database() || ' ' || extract(epoch FROM pg_postmaster_start_time())"
/** The setting lasts as long as the transaction, so outside one the next statement finds it gone and does nothing. */
const ENTER = `SELECT ${DATABASE} || left(set_config('stillrun.within', 'on', true), 0) AS result`

const OWN_RETRIES = 10

const asJson = (sql: string): string =>
  `SELECT CASE WHEN current_setting('stillrun.within', true) = 'on' THEN (
    SELECT coalesce(json_agg((SELECT json_agg(value) FROM json_each(to_json(found)))), '[]')::text FROM (${sql}) found
  ) END AS result`

async function textOf(host: PostgresTransaction, [sql, params]: Statement): Promise<string | null> {
  const values: Array<string> = []
  const filled = fillPlaceholders(sql, (index) => {
    const param = params[index]
    if (typeof param !== "string") return param === null ? "NULL" : `(${Number(param)})`
    values.push(param)
    return "\0::text"
  })
  const [row] = (await host.run(filled.split("\0"), values)) as Array<object>
  return Object.values(row ?? {})[0]
}

function* ownDatabase(): Program<string> {
  return (yield [`SELECT ${DATABASE}`, []])[0]?.[0] as string
}

/** The library's errors are the host's to handle, so they pass the store and the ledger unchanged, as defects. */
export function hostRunner(
  onOwn: (work: Work<string>) => Effect.Effect<string, Fault>,
): <A>(given: unknown, work: Work<A>) => Effect.Effect<A, Fault> {
  let known: string | undefined
  // The server is new after a restart or a failover, which is just when the store's own connections are dead.
  const askOwn = (failures: number): Effect.Effect<string, Fault> =>
    Effect.catchIf(
      onOwn(ownDatabase),
      ({ kind }) => kind === "unreachable" && failures < OWN_RETRIES,
      () => Effect.zipRight(realSleep(20 * failures), askOwn(failures + 1)),
    )
  const refuse = (problem: string) => Effect.die(new InvalidInput({ message: `${problem} Nothing was stored.` }))
  return (given, work) =>
    Effect.gen(function* () {
      const host = transactionOf(given)
      const ask = (statement: Statement) => Effect.uninterruptible(Effect.promise(() => textOf(host, statement)))
      const database = yield* ask([ENTER, []])
      if (database !== known) known = yield* askOwn(0)
      if (database !== known) return yield* refuse("The transaction of within is in another database than the ledger.")
      const program = work(Math.floor(yield* Effect.clockWith((clock) => clock.currentTimeMillis)))
      let next = program.next([])
      while (!next.done) {
        const text = yield* ask([asJson(next.value[0]), next.value[1]])
        if (text === null)
          return yield* refuse("within needs an open transaction, but got a pool, a database or a client outside one.")
        next = program.next(JSON.parse(text) as Rows)
      }
      return next.value
    })
}
