import type { Connection } from "@effect/sql/SqlConnection"
import { duringCommit, type Fault, faultOf, type Rows, type Session, type SqlDialect, type Work } from "@stillrun/sql"
import type { Clock } from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { Connection as Database, Statement } from "./driver/connection.js"
import type { stepClient } from "./step-client.js"
import { commitIn, type Transaction } from "./thread/commit.js"
import type { Pace } from "./thread/pace.js"

const NO_ROWS: Rows = []
/** Lists of flows and combinations of filters make statements without end, so the cache is emptied at this size. */
const MAX_STATEMENTS = 500

/**
 * A session that runs each program to its end in one synchronous call, on statements that are prepared once. While the
 * disk is slow, its commits are made in another thread.
 */
export function directSession(dialect: SqlDialect, db: Database, pace: Pace): Session {
  const prepared = new Map<string, Statement>()

  function prepare(sql: string): Statement {
    let statement = prepared.get(sql)
    if (statement === undefined) {
      if (prepared.size >= MAX_STATEMENTS) prepared.clear()
      statement = db.prepare(sql)
      prepared.set(sql, statement)
    }
    return statement
  }

  const givesRows = (sql: string): boolean => prepare(sql).reads

  function execute(sql: string, params: ReadonlyArray<unknown>): Rows {
    const statement = prepare(sql)
    if (statement.reads) return statement.values(params)
    statement.run(params)
    return NO_ROWS
  }

  function run<A>(work: Work<A>, clock: Clock, perform = execute): A {
    const program = work(Math.floor(clock.unsafeCurrentTimeMillis()))
    let next = program.next(NO_ROWS)
    while (!next.done) next = program.next(perform(next.value[0], next.value[1]))
    return next.value
  }

  function read<A>(work: Work<A>, clock: Clock): Exit.Exit<A, Fault> {
    try {
      return Exit.succeed(run(work, clock))
    } catch (error) {
      return Exit.fail(faultOf(dialect, error))
    }
  }

  function write<A>(work: Work<A>, clock: Clock): Exit.Exit<A, Fault> {
    let committing = false
    try {
      execute(dialect.begin, NO_ROWS)
      const result = run(work, clock)
      committing = true
      const began = performance.now()
      execute("COMMIT", NO_ROWS)
      pace.note(performance.now() - began)
      return Exit.succeed(result)
    } catch (error) {
      const fault = faultOf(dialect, error)
      if (db.inTransaction()) execute("ROLLBACK", NO_ROWS)
      return Exit.fail(committing ? duringCommit(fault) : fault)
    }
  }

  // Only a `transaction` step keeps the connection across turns of the event loop. Everything else then waits for it.
  const turn = Effect.unsafeMakeSemaphore(1)
  let lent = false
  let inThread = false
  const inTurn = turn.withPermits(1)
  const readInTurn: Session["read"] = (work) =>
    Effect.clockWith((clock) => (lent ? inTurn(Effect.suspend(() => read(work, clock))) : read(work, clock)))
  const writeNow: NonNullable<Session["writeNow"]> = (work, clock) =>
    lent || inThread || pace.thread ? undefined : write(work, clock)
  const writeLater = <A>(work: Work<A>, clock: Clock) =>
    Effect.async<A, Fault>((resume) => {
      const { thread } = pace
      if (!thread) return resume(write(work, clock))
      inThread = true
      const transaction: Transaction<A> = { run: (perform) => run(work, clock, perform), givesRows, readHere: execute }
      commitIn(thread, dialect, transaction, (exit, millis) => {
        inThread = false
        if (millis !== undefined) pace.note(millis)
        resume(exit)
      })
    })
  const writeInTurn: Session["write"] = (work) =>
    Effect.clockWith((clock) => writeNow(work, clock) ?? inTurn(Effect.uninterruptible(writeLater(work, clock))))
  const setLent = (value: boolean): Effect.Effect<void> =>
    Effect.sync(() => {
      lent = value
    })

  // Not `Effect.cached`, which would pass an interruption of its first user on to all later ones.
  let loaded: Effect.Effect.Success<ReturnType<typeof stepClient>> | undefined
  const load = Effect.promise(() => import("./step-client.js")).pipe(
    Effect.flatMap((module) => module.stepClient(db)),
    Effect.map((made) => (loaded ??= made)),
  )
  const step = Effect.suspend(() => (loaded ? Effect.succeed(loaded) : load))

  return {
    read: readInTurn,
    write: writeInTurn,
    writeNow,
    autocommit: writeInTurn,
    client: Effect.map(step, ({ client }) => client),
    reserve: Effect.uninterruptibleMask((restore) =>
      Effect.gen(function* () {
        const connection: Connection = (yield* step).connection
        yield* restore(turn.take(1))
        yield* setLent(true)
        yield* Effect.addFinalizer(() => Effect.zipRight(setLent(false), turn.release(1)))
        return connection
      }),
    ),
  }
}
