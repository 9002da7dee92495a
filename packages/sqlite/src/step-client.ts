// Loaded by the first `transaction` step: nothing else needs @effect/sql on a store's own connection.
import { isUint8Array } from "node:util/types"
import * as Reactivity from "@effect/experimental/Reactivity"
import * as SqlClient from "@effect/sql/SqlClient"
import type { Connection } from "@effect/sql/SqlConnection"
import { SqlError } from "@effect/sql/SqlError"
import * as Statement from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type * as Sqlite from "./driver/connection.js"

/** The driver refuses a boolean, and would spread an array or an object over the statement's other parameters. */
function bindable(value: unknown, index: number): unknown {
  if (typeof value === "boolean") return value ? 1n : 0n
  if (typeof value !== "object" || value === null || isUint8Array(value)) return value
  const [what, advice] =
    value instanceof Date
      ? ["a Date", "Give its toISOString() or getTime()"]
      : Array.isArray(value)
        ? ["an array", "Give its JSON.stringify(), which IN (SELECT value FROM json_each(…)) reads as a list"]
        : ["an object", "Give its JSON.stringify()"]
  throw new TypeError(`Value ${index + 1} of the statement is ${what}, for which SQLite has no type. ${advice}.`)
}

/** The store's connection as an `@effect/sql` client, which works inside a `transaction` step and nowhere else. */
export function stepClient(
  db: Sqlite.Connection,
): Effect.Effect<{ readonly client: SqlClient.SqlClient; readonly connection: Connection }> {
  const attempt = <A>(sql: string, use: (statement: Sqlite.Statement) => A): Effect.Effect<A, SqlError> =>
    Effect.try({
      try: () => use(db.prepare(sql)),
      catch: (cause) => new SqlError({ cause, message: (cause as Error).message }),
    })
  const rows = <Row>(sql: string, params: ReadonlyArray<unknown>, raw: boolean): Effect.Effect<Array<Row>, SqlError> =>
    attempt(sql, (statement) => {
      if (statement.reads) return statement[raw ? "values" : "objects"](params.map(bindable)) as Array<Row>
      statement.run(params.map(bindable))
      return []
    })
  const execute: Connection["execute"] = (sql, params, transform) =>
    Effect.map(rows<object>(sql, params, false), (found) => transform?.(found) ?? found)
  const connection: Connection = {
    execute,
    executeUnprepared: execute,
    executeValues: (sql, params) => rows(sql, params, true),
    executeRaw: (sql, params) =>
      attempt(sql, (statement) => statement[statement.reads ? "objects" : "run"](params.map(bindable))),
    executeStream: (...args) => Stream.fromIterableEffect(execute(...args)),
  }
  return SqlClient.make({
    acquirer: Effect.dieMessage("This SqlClient belongs to a transaction step, and was used outside it."),
    compiler: Statement.makeCompilerSqlite(),
    spanAttributes: [["db.system.name", "sqlite"]],
  }).pipe(
    Effect.provide(Reactivity.layer),
    Effect.map((client) => ({ client, connection })),
  )
}
