// One job for each schedule, so that a slow trigger delays no other flow. Every worker watches every schedule that it
// has; the version of the schedule's record decides which of them takes a tick.

import { describeError, type InvalidInput } from "@stillrun/core"
import { DueAt } from "@stillrun/engine"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type { Environment } from "./environment.js"
import type { Due, Fire } from "./fire.js"
import { keyOf, SCHEDULES, type StoreFault, type Subject, scheduleWrite } from "./records.js"
import type { Timetable } from "./timetable.js"

/** How long a worker leaves a due tick to the one that the transport prefers. */
const LEFT_TO_OWNER = 3000

const AFTER_A_FAULT = 5000

/** A schedule to watch. */
export interface Watched {
  readonly subject: Subject
  /** It is asked before each tick, because the settings may have changed. */
  readonly timetable: Effect.Effect<Timetable, InvalidInput>
  readonly fire: Fire
}

/** The schedule's record. If it is absent, or `isNew` and for other times, it is made: a new schedule has missed nothing. */
export const scheduleRecord = (
  { ledger }: Environment,
  subject: Subject,
  timetable: Timetable,
  isNew: boolean,
): Effect.Effect<Pick<Due, "record" | "version">, StoreFault> =>
  Effect.gen(function* () {
    const { cron, timeZone } = timetable
    for (;;) {
      const found = yield* ledger.read(SCHEDULES.get(ledger.store, keyOf(subject)))
      // During a deploy two workers may have different times. Each keeps to its own, and neither resets the other's.
      if (found && (!isNew || (found.value.cron === cron && found.value.timeZone === timeZone))) {
        return { record: { ...found.value, cron, timeZone }, version: found.version }
      }
      const handledUntil = Math.max(ledger.now(), found?.value.handledUntil ?? 0)
      const record = { ...found?.value, ...subject, cron, timeZone, handledUntil }
      yield* ledger.commit({ records: [scheduleWrite(record, timetable.next(handledUntil), found?.version ?? null)] })
    }
  })

/** The work of a schedule's job: it fires what is due, and says when to look again. `setResting` hears of long waits. */
export function watch(
  env: Environment,
  { subject, timetable: current, fire }: Watched,
  first: Timetable,
  setResting: (resting: boolean) => void,
): Effect.Effect<DueAt> {
  const { ledger, engine } = env
  const watchedSince = ledger.now()
  let timetable = first
  let isNew = true

  const rest: Due["rest"] = (effect) =>
    Effect.sync(() => setResting(true)).pipe(
      Effect.andThen(Effect.ignore(effect)),
      Effect.andThen(() => setResting(false)),
    )

  const round = Effect.gen(function* () {
    // Settings that have become bad show in the tick's record. The schedule stays as it was.
    const latest = yield* Effect.orElseSucceed(current, () => timetable)
    isNew ||= latest.cron !== timetable.cron || latest.timeZone !== timetable.timeZone
    timetable = latest
    const { record, version } = yield* scheduleRecord(env, subject, timetable, isNew)
    isNew = false
    const isOwner = ledger.transport?.owns?.(subject.flow) ?? true
    const dueAt = timetable.next(record.handledUntil) + (isOwner ? 0 : LEFT_TO_OWNER)
    if (dueAt <= ledger.now()) yield* fire({ timetable, record, version, watchedSince, rest })
    return new DueAt(dueAt)
  })

  const afterFault = (cause: Cause.Cause<unknown>) =>
    Effect.sync(() => {
      ledger.warn(`The schedule of "${subject.flow}" is tried again shortly: ${describeError(Cause.squash(cause))}`)
      return new DueAt(ledger.now() + AFTER_A_FAULT)
    })
  return Effect.suspend(() =>
    engine.isDraining() ? Effect.succeed(new DueAt(Number.POSITIVE_INFINITY)) : Effect.catchAllCause(round, afterFault),
  )
}
