// The Effect form of the primitives that give each item or arm a branch of its own.
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { errorsOf, outcomeOf, withExecution } from "./effect-work.js"
import { Execution, type ExecutionService, type Outcome, type StepScope } from "./execution.js"
import { checkEffect } from "./foreign-effect.js"
import type { StepOptions } from "./options.js"
import { type ForEachOptions, forEachPlan, raceName } from "./requests.js"

/** Tells `ended` how `body` came out, in short. It gets `undefined` for a body that was withdrawn. */
const onEnd = <A, E, R>(
  body: Effect.Effect<A, E, R>,
  summary: (value: A) => unknown,
  ended: (outcome: Outcome | undefined) => void,
) =>
  Effect.onExit(body, (exit) =>
    Effect.sync(() =>
      ended(
        Exit.isFailure(exit) && Cause.isInterruptedOnly(exit.cause) ? undefined : outcomeOf(Exit.map(exit, summary)),
      ),
    ),
  )

/** A `forEach` or `race` that was withdrawn by its signal never ends, however its branches do. */
const unlessWithdrawn = <A, E, R>(execution: ExecutionService, scope: StepScope, body: Effect.Effect<A, E, R>) =>
  Effect.flatMap(Effect.exit(body), (exit) => (execution.open && !scope.open ? Effect.never : exit))

/** Runs `each` for every item, in a branch where its steps may reuse names, and gives the results in order. */
export const forEach = <Item, A, E, R>(
  name: string,
  items: Iterable<Item>,
  each: (item: Item, index: number) => Effect.Effect<A, E, R>,
  options?: ForEachOptions,
): Effect.Effect<Array<A>, E, R | Execution> =>
  withExecution((execution) => {
    const { step, list, width, goOn } = forEachPlan(name, items, each, options)
    const scope = execution.scope("for_each", step)
    const runItem = (item: Item, index: number) =>
      onEnd(
        Effect.suspend(() => Effect.provideService(each(item, index), Execution, scope.branch(String(index)))),
        () => undefined,
        (outcome) => outcome && scope.endItem(String(index), outcome),
      )
    const tryAll = Effect.gen(function* () {
      const exits = yield* Effect.forEach(list, (item, index) => Effect.exit(runItem(item, index)), {
        concurrency: width,
      })
      const causes = exits.flatMap((exit) => (Exit.isFailure(exit) ? [exit.cause] : []))
      if (causes[0] === undefined) return exits.map((exit) => (exit as Exit.Success<A, E>).value)
      const errors = causes.flatMap(errorsOf)
      execution.blame(errors[0], errors)
      return yield* Effect.failCause(causes[0])
    })
    const body = goOn ? tryAll : Effect.forEach(list, runItem, { concurrency: width })
    return onEnd(
      unlessWithdrawn(execution, scope, body),
      (results) => ({ items: results.length }),
      (outcome) => scope.end(outcome),
    )
  })

type Arms = Readonly<Record<string, Effect.Effect<unknown, unknown, unknown>>>

/** The first arm to finish, or its failure. The others are withdrawn: their steps abort and they take no signal. */
export const race = <const A extends Arms>(
  name: string,
  arms: A,
  options?: StepOptions,
): Effect.Effect<
  { [Key in keyof A]: { readonly key: Key; readonly value: Effect.Effect.Success<A[Key]> } }[keyof A],
  Effect.Effect.Error<A[keyof A]>,
  Effect.Effect.Context<A[keyof A]> | Execution
> =>
  withExecution((execution) => {
    const step = raceName(name, arms, options)
    const checked = Object.entries(arms).map(
      ([key, arm]) => [key, checkEffect(`Arm "${key}" of race "${name}"`, arm)] as const,
    )
    const scope = execution.scope("race", step, Object.keys(arms))
    const ends = checked.map(([key, arm]) =>
      Effect.flatMap(Effect.exit(Effect.provideService(arm, Execution, scope.branch(key))), (exit) =>
        scope.mayWin(key) ? Effect.succeed({ key, exit }) : Effect.never,
      ),
    )
    let first: string | undefined
    const decided = Effect.flatMap(Effect.raceAll(ends), ({ key, exit }) => {
      first = key
      return Effect.map(exit, (value) => ({ key, value }))
    })
    return onEnd(
      unlessWithdrawn(execution, scope, decided),
      ({ key }) => ({ key }),
      (outcome) => scope.end(outcome, first),
    ) as Effect.Effect<never>
  })
