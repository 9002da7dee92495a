import type { Connection } from "@effect/sql/SqlConnection"
import type { SqlError } from "@effect/sql/SqlError"
import type { StoreError, TransactorService, Unit, UnitResult } from "@stillrun/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { ClientTag, OpenTransaction } from "./client-session.js"
import type { Commit } from "./commit.js"
import type { SqlDialect } from "./dialect.js"
import { control, duringCommit, type Fault, faultOf, runOn, type Session, toStoreError } from "./session.js"

/** What a driver's own connection, once lent, tells the step. */
export interface Lender {
  /** Throws if the step has ended. */
  readonly checkOpen: () => void
  readonly note: (error: unknown) => void
}

/** What a database adds to a `transaction` step. */
export interface StepSetup {
  readonly begin?: () => string
  /** Undoes what the body may have set. With it, a failure of stillrun's statements after the body fails the step. */
  readonly afterBody?: string
  /** Whether an error that is otherwise a fault of the database can only be the body's doing. */
  readonly isMistake?: (error: unknown) => boolean
  /** The connection for the body's `sql`, and the driver's own for `sql.client`. */
  readonly lend: (
    connection: Connection,
    lender: Lender,
  ) => { readonly connection: Connection; readonly client: unknown }
}

const DriverClient = Context.GenericTag<unknown>("stillrun/DriverClient")
const TOO_LATE = "This SQL ran after its transaction step had ended. Await every query."

/** The connection as the host's code gets it: it notes errors, and stops working when the transaction ends. */
class Loan {
  /** The first fault of the database itself. */
  fault: Fault | undefined
  /** The last mistake in the host's SQL. */
  mistake: Fault | undefined
  ended = false
  readonly connection: Connection
  readonly client: unknown

  constructor(dialect: SqlDialect, reserved: Connection, setup: StepSetup | undefined) {
    const note = (error: unknown): void => {
      const fault = faultOf(dialect, error)
      if (isMistake(dialect, fault, setup)) this.mistake = fault
      else this.fault ??= fault
    }
    const checkOpen = (): void => {
      if (this.ended) throw new Error(TOO_LATE)
    }
    const lent = setup?.lend(reserved, { checkOpen, note })
    const real = lent?.connection ?? reserved
    this.client = lent?.client
    const watch = <A>(run: () => Effect.Effect<A, SqlError>): Effect.Effect<A, SqlError> =>
      Effect.suspend(() => {
        if (this.ended) return Effect.dieMessage(TOO_LATE)
        // SQLite may have rolled back by itself, and a further statement would then commit alone.
        if (this.fault) return Effect.fail(this.fault.cause as SqlError)
        return Effect.tapError(run(), (error) => Effect.sync(() => note(error)))
      })
    this.connection = {
      execute: (...args) => watch(() => real.execute(...args)),
      executeRaw: (...args) => watch(() => real.executeRaw(...args)),
      executeValues: (...args) => watch(() => real.executeValues(...args)),
      executeUnprepared: (...args) => watch(() => real.executeUnprepared(...args)),
      executeStream: (...args) => real.executeStream(...args),
    }
  }
}

/** A duplicate key is a `conflict` in stillrun's own tables, but in the host's it would only happen again. */
const isMistake = (dialect: SqlDialect, { kind, cause }: Fault, setup: StepSetup | undefined): boolean =>
  kind === "failed" ||
  kind === "value" ||
  (kind === "conflict" && dialect.isDuplicate?.((cause as SqlError).cause ?? cause) === true) ||
  setup?.isMistake?.(cause) === true

/** Runs the host's SQL and a unit in one transaction, on one reserved connection. */
export function makeTransactor(
  dialect: SqlDialect,
  session: Session,
  commit: Commit,
  setup?: StepSetup,
): TransactorService {
  const afterBody = setup?.afterBody
  const begin = (connection: Connection) =>
    Effect.mapError(control(dialect, connection, setup?.begin?.() ?? dialect.beginStep ?? dialect.begin), toStoreError)
  const attempt = <E, R>(connection: Connection, body: Effect.Effect<Unit, E, R>) =>
    Effect.uninterruptibleMask((restore) =>
      Effect.gen(function* () {
        const client = yield* session.client
        const loan = new Loan(dialect, connection, setup)
        const services = Context.make(ClientTag, client).pipe(
          Context.add(OpenTransaction, [loan.connection, 0]),
          Context.add(DriverClient, loan.client),
        )
        const exit = yield* Effect.exit(restore(Effect.provide(body, services) as Effect.Effect<Unit, E, R>))
        loan.ended = true
        if (loan.fault && !Exit.isInterrupted(exit)) return yield* toStoreError(loan.fault)
        const unit = yield* exit
        const results = yield* (afterBody ? control(dialect, connection, afterBody) : Effect.void).pipe(
          Effect.zipRight(runOn(dialect, connection, (clock) => commit([unit], clock))),
          Effect.catchAll((fault): Effect.Effect<Array<UnitResult>, StoreError> => {
            if (fault.kind === "value") return Effect.succeed([refusedValue(fault)])
            // PostgreSQL refuses all that follows a failed statement, even if the body caught the error.
            if (fault.kind === "failed" && loan.mistake) return Effect.die(loan.mistake.cause)
            return afterBody && isMistake(dialect, fault, setup) ? Effect.die(unsaved(fault)) : toStoreError(fault)
          }),
        )
        const result = results[0] as UnitResult
        if (!result.ok) return result
        yield* Effect.catchAll(control(dialect, connection, "COMMIT"), (fault) =>
          // A deferred constraint of the host's is checked only now.
          isMistake(dialect, fault, setup) ? Effect.die(fault.cause) : toStoreError(duringCommit(fault)),
        )
        return result
      }),
    )

  return {
    withClient: (effect) => Effect.provideServiceEffect(effect, ClientTag, session.client),
    // The body must not get this scope: what it acquires belongs to its caller's.
    transact: (body) =>
      Effect.scopedWith((scope) =>
        Effect.flatMap(Effect.mapError(Scope.extend(session.reserve, scope), toStoreError), (connection) =>
          Effect.acquireUseRelease(
            // A `begin` of several statements can fail after the first.
            Effect.tapError(begin(connection), () =>
              setup?.begin ? Effect.ignore(control(dialect, connection, "ROLLBACK")) : Effect.void,
            ),
            () => attempt(connection, body),
            (_, exit) =>
              Exit.isSuccess(exit) && exit.value.ok
                ? Effect.void
                : Effect.ignore(control(dialect, connection, "ROLLBACK")),
          ),
        ),
      ),
  }
}

const unsaved = ({ message, cause }: Fault): Error =>
  new Error(`The transaction could not be committed after its body: ${message}`, { cause: (cause as SqlError).cause })

/** The result of a unit that holds something which the database refused. */
export const refusedValue = ({ message }: Pick<Fault, "message">): UnitResult => ({
  ok: false,
  reason: "value",
  index: 0,
  message,
})
