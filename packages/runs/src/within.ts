import { InvalidInput } from "@stillrun/core"
import { HostTransaction, type LedgerService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import type { RunsService } from "./service.js"

/** An open PostgreSQL transaction: a `pg` client, or what an adapter of `stillrun/postgres` gives. */
export type OpenTransaction =
  { query(sql: string, values: Array<string>): unknown } | { readonly _tag: "PostgresTransaction" }

/** The calls that can commit or roll back with a transaction of the host's. */
export type RunsWithin = Pick<RunsService, "launch" | "signal" | "cancel">

/** They are the ordinary calls: the store finds the transaction in their context, and the ledger leaves them to it. */
export function within({ store }: LedgerService, runs: RunsWithin, transaction: OpenTransaction): RunsWithin {
  const message = `within needs a PostgreSQL store, but this one is "${store.name}".`
  const joined = <A, E>(call: Effect.Effect<A, E>): Effect.Effect<A, E> =>
    Effect.flatMap(store.inHostTransaction ?? Effect.succeed(false), (joins) =>
      joins ? call : Effect.die(new InvalidInput({ message })),
    ).pipe(Effect.provideService(HostTransaction, { transaction }))
  return {
    launch: (flow, ...rest) => joined(runs.launch(flow, ...rest)),
    signal: (id, signal, payload, options) => joined(runs.signal(id, signal, payload, options)),
    cancel: (id, options) => joined(runs.cancel(id, options)),
  }
}
