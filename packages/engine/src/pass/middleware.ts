import { describeError, FlowMisuse } from "@stillrun/core"
import type { Outcome } from "@stillrun/flow"

/** One middleware, given its call. */
export type Wrapper = (next: () => Promise<unknown>) => unknown

const ignore = () => {}

/**
 * Calls `start` inside the wrappers, the first outermost. Once they have all returned it gives the outcome of `start`,
 * which they can see but not change. If they never let it begin, that is the failure.
 */
export async function through(
  wrappers: ReadonlyArray<Wrapper>,
  what: string,
  start: (done: (outcome: Outcome) => void) => void,
  warn: (message: string) => void,
): Promise<Outcome> {
  let own: Promise<Outcome> | undefined
  let isOver = false
  const work = async () => {
    if (isOver && !own) throw new FlowMisuse({ message: `A middleware called next for ${what} after it had returned.` })
    own ??= new Promise<Outcome>(start).catch((error) => ({ ok: false, error }))
    const outcome = await own
    if (outcome.ok) return outcome.value
    throw outcome.error
  }
  const enter = (depth: number): Promise<unknown> => {
    const wrapper = wrappers[depth]
    const result = wrapper ? (async () => wrapper(() => enter(depth + 1)))() : work()
    result.catch(ignore)
    return result
  }
  const [wrapped] = await Promise.allSettled([enter(0)])
  isOver = true
  const outcome = await own
  if (wrapped.status === "rejected" && outcome?.ok)
    warn(`A middleware threw after ${what}: ${describeError(wrapped.reason)}`)
  if (outcome) return outcome
  const message = `A middleware returned without calling next for ${what}.`
  return { ok: false, error: wrapped.status === "rejected" ? wrapped.reason : new FlowMisuse({ message }) }
}
