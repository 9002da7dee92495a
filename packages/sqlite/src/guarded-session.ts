import type { Fault, Session } from "@stillrun/sql"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { watchFiles } from "./driver/identity.js"

/** Reads are many and acknowledge nothing, so they go by a look that is at most this many milliseconds old. */
const READS_TRUST = 100

/** The session, unreachable while one of its files is deleted or replaced. `arm` notes them, once they all exist. */
export function guardedSession(
  session: Session,
  files: ReadonlyArray<string>,
): { readonly session: Session; readonly arm: () => void } {
  let lostFile = watchFiles()
  let trustedUntil = 0

  function look(): Fault | undefined {
    const lost = lostFile()
    trustedUntil = lost === undefined ? performance.now() + READS_TRUST : 0
    if (lost === undefined) return undefined
    const message = `${lost} was deleted, moved or replaced while it was open. Put it back, or start the app again.`
    return { kind: "unreachable", message, cause: undefined }
  }
  const unless = <A, R>(find: () => Fault | undefined, effect: Effect.Effect<A, Fault, R>) =>
    Effect.suspend(() => {
      const fault = find()
      return fault ? Effect.fail(fault) : effect
    })
  const glance = () => (performance.now() < trustedUntil ? undefined : look())
  const { writeNow } = session

  return {
    arm() {
      lostFile = watchFiles(...files)
    },
    session: {
      ...session,
      read: (work) => unless(glance, session.read(work)),
      write: (work) => unless(look, session.write(work)),
      autocommit: (work) => unless(look, session.autocommit(work)),
      reserve: unless(look, session.reserve),
      writeNow:
        writeNow &&
        ((work, clock) => {
          const fault = look()
          return fault ? Exit.fail(fault) : writeNow(work, clock)
        }),
    },
  }
}
