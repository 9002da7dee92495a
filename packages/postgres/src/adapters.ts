// The transactions of other libraries, by their shapes: none of them is imported.
import { InvalidInput } from "@stillrun/core"

/** An open transaction of the host's, for `within`. */
export interface PostgresTransaction {
  readonly _tag: "PostgresTransaction"
  /** Runs the statement that has a text parameter between each two of `parts`, and gives its rows as objects. */
  readonly run: (parts: ReadonlyArray<string>, values: Array<string>) => PromiseLike<unknown>
}

/** The statement with `$1`, `$2` and so on. */
const numbered = (parts: ReadonlyArray<string>): string => parts.reduce((sql, part, index) => `${sql}$${index}${part}`)

/** Libraries give either the rows, or the driver's result with them. */
const rowsOf = (result: unknown): unknown => (result as { rows?: unknown }).rows ?? result

function adapter(what: string, given: unknown, method: string, run: PostgresTransaction["run"]): PostgresTransaction {
  if (typeof (given as Record<string, unknown> | undefined)?.[method] !== "function")
    throw new InvalidInput({ message: `${what}, but what it was given has no method ${method}.` })
  return { _tag: "PostgresTransaction", run: async (parts, values) => rowsOf(await run(parts, values)) }
}

/** A transaction of a `pg` client, or one that an adapter has made. */
export function transactionOf(given: unknown): PostgresTransaction {
  if ((given as PostgresTransaction | undefined)?._tag === "PostgresTransaction") return given as PostgresTransaction
  const client = given as { query(sql: string, values: Array<string>): Promise<unknown> }
  const what = "within takes a pg client, or what fromDrizzle, fromKysely, fromKnex, fromPrisma or fromPostgresJs gives"
  return adapter(what, given, "query", (parts, values) => client.query(numbered(parts), values))
}

/** The `tx` of Drizzle's `db.transaction`, on any of its PostgreSQL drivers that has transactions. */
export const fromDrizzle = (tx: { execute(query: never): PromiseLike<unknown> }): PostgresTransaction =>
  adapter("fromDrizzle takes the tx of db.transaction", tx, "execute", (parts, params) =>
    tx.execute({ getSQL: () => ({ toQuery: () => ({ sql: numbered(parts), params }) }) } as never),
  )

/** The `trx` of Kysely's `db.transaction().execute` or `db.startTransaction()`. */
export const fromKysely = (trx: {
  withoutPlugins(): { executeQuery(query: never): PromiseLike<unknown> }
}): PostgresTransaction =>
  adapter("fromKysely takes the trx of db.transaction()", trx, "withoutPlugins", (parts, parameters) => {
    const sql = numbered(parts)
    const query = { kind: "RawNode", sqlFragments: [sql], parameters: [] }
    return trx.withoutPlugins().executeQuery({ sql, parameters, query, queryId: { queryId: "stillrun" } } as never)
  })

/** The `trx` of `knex.transaction`. */
export const fromKnex = (trx: { raw(sql: string, values: Array<string>): PromiseLike<unknown> }): PostgresTransaction =>
  adapter("fromKnex takes the trx of knex.transaction", trx, "raw", (parts, values) =>
    trx.raw(parts.map((part) => part.replaceAll("?", "\\?")).join("?"), values),
  )

/** The `tx` of Prisma's interactive `$transaction`. */
export const fromPrisma = (tx: {
  $queryRawUnsafe(sql: string, ...values: Array<string>): PromiseLike<unknown>
}): PostgresTransaction =>
  adapter("fromPrisma takes the tx of prisma.$transaction", tx, "$queryRawUnsafe", (parts, values) =>
    tx.$queryRawUnsafe(numbered(parts), ...values),
  )

/** The `sql` that postgres.js gives to the callback of `sql.begin` or `sql.savepoint`. */
export const fromPostgresJs = (sql: {
  unsafe(sql: string, values: Array<string>): PromiseLike<unknown>
}): PostgresTransaction =>
  adapter("fromPostgresJs takes the sql of sql.begin", sql, "unsafe", (parts, values) =>
    sql.unsafe(numbered(parts), values),
  )
