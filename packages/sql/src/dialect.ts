import type { Changes, Unit, UnitResult } from "@stillrun/ledger"

/** One SQL statement, with `?` for each parameter. */
export type Statement = readonly [sql: string, params: ReadonlyArray<unknown>]

/** A result's rows, each an array of its columns. */
export type Rows = ReadonlyArray<ReadonlyArray<unknown>>

/**
 * Statements that depend on each other's rows. A generator, so that the same code runs on an Effect client and,
 * with no fiber step between statements, on a synchronous driver.
 */
export type Program<A> = Generator<Statement, A, Rows>

/**
 * What a driver's error means. After a `conflict` with another transaction the same work is tried again at once.
 * `value` is data that the database cannot hold. `failed` is the rest, such as a mistake in the SQL.
 */
export type FaultKind = "busy" | "full" | "unreachable" | "conflict" | "value" | "failed"

/** What differs between SQL databases. The rest needs recursive CTEs, partial indexes and `ON CONFLICT`. */
export interface SqlDialect {
  /** What `health()` calls the store. */
  readonly name: string
  /** The start of every table's name, such as `stillrun_`. */
  readonly prefix: string
  readonly types: {
    /** A 64-bit primary key that the database counts up from 1. */
    readonly serial: string
    /** A 64-bit primary key that the writer gives. */
    readonly key: string
    /** Text that sorts by its UTF-8 bytes. */
    readonly text: string
    /** Follows the definition of a table that is little more than its primary key. */
    readonly narrowTable: string
  }
  /** Starts a transaction that will write. */
  readonly begin: string
  /** Starts the transaction of a `transaction` step, if that differs: the host's code may pause in it. */
  readonly beginStep?: string | undefined
  /** Ends a `SELECT` that locks its rows, and one that skips locked rows. Empty if `begin` locks the database. */
  readonly forUpdate: string
  readonly skipLocked: string
  /** An expression for the time in epoch milliseconds. Without it, Effect's `Clock` tells the time. */
  readonly now?: string | undefined
  /** Follows a text column, to test that it is in the JSON array in its one parameter. */
  readonly among: string
  /** An expression for an unused negative `position` in the events table. */
  readonly recordedPosition: string
  /** A query with a row if the table named by its one parameter exists. */
  readonly tableExists: string
  /** Keeps other processes from migrating until the transaction ends, if `begin` does not. */
  readonly lockMigrations?: string | undefined
  /** Further statements for the migration to this format. */
  readonly migration?: ((format: number) => ReadonlyArray<string>) | undefined
  /** Rewrites `?` if the driver wants other placeholders. */
  readonly placeholders?: ((sql: string) => string) | undefined
  readonly classify: (error: unknown) => FaultKind
  /** Whether a `conflict` is a duplicate key. In a `transaction` step that is the host's mistake, not a fault. */
  readonly isDuplicate?: ((error: unknown) => boolean) | undefined
  /** Writes the rows of a plan, apart from its drops. By default each row is a statement. */
  readonly writeChanges?: ((changes: Changes) => Program<void>) | undefined
  /** Commits a lone unit in one statement if it can. A result of `undefined` must have changed nothing. */
  readonly shortcut?: ((unit: Unit) => ((clock: number) => Program<UnitResult | undefined>) | undefined) | undefined
  /** Runs after a write inside the host's transaction, to tell workers of it once that commits. */
  readonly announce?: ((units: ReadonlyArray<Unit>) => Program<void>) | undefined
}

/** A condition that `column` is one of `values`, and its one parameter. */
export function oneOf(dialect: SqlDialect, column: string, values: ReadonlyArray<string>): [string, string] {
  const [only] = values
  if (only !== undefined && values.length === 1) return [`${column} = ?`, only]
  // No name holds a NUL, and PostgreSQL would refuse the whole list.
  return [`${column} ${dialect.among}`, JSON.stringify(values.filter((value) => !value.includes("\0")))]
}

/** The store's time. `clock` is what Effect's `Clock` says. */
export function* readTime(dialect: SqlDialect, clock: number): Program<number> {
  return dialect.now === undefined ? clock : Number((yield [`SELECT ${dialect.now}`, []])[0]?.[0])
}
