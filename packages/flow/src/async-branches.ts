// The async form of the primitives that give each item or arm a branch of its own.
import type { ExecutionService, Outcome, Settle, StepName } from "./execution.js"

const ignore = () => {}

/** A new promise each time, so that what waits on it can be collected. */
export const never = (): Promise<never> => new Promise(ignore)

/** A flow may start a step and await it later. Its failure in between must not be an unhandled rejection. */
export function quietly<A>(promise: Promise<A>): Promise<A> {
  promise.catch(ignore)
  return promise
}

/** Calls a function that may be async, and gives its outcome. */
export async function attempt(run: () => unknown): Promise<Outcome> {
  try {
    return { ok: true, value: await run() }
  } catch (error) {
    return { ok: false, error }
  }
}

export function forEachAsync<Item>(
  execution: ExecutionService,
  plan: { readonly step: StepName; readonly list: ReadonlyArray<Item>; readonly width: number; readonly goOn: boolean },
  each: (branch: ExecutionService, item: Item, index: number) => unknown,
  settle: Settle,
): void {
  const { list } = plan
  const scope = execution.scope("for_each", plan.step)
  const results = new Array<unknown>(list.length)
  const failures: Array<{ index: number; error: unknown }> = []
  const inProgress = new Set<ExecutionService>()
  let next = 0
  let ended = false

  function end(): void {
    if (ended || !scope.open) return
    ended = true
    for (const branch of inProgress) branch.close()
    const errors = failures.sort((a, b) => a.index - b.index).map(({ error }) => error)
    if (errors.length > 0) execution.blame(errors[0], errors)
    const failure = errors.length > 0 ? ({ ok: false, error: errors[0] } as const) : undefined
    scope.end(failure ?? { ok: true, value: { items: list.length } })
    settle(failure ?? { ok: true, value: results })
  }

  async function takeItems(): Promise<void> {
    while (next < list.length && !ended && scope.open) {
      const index = next++
      const branch = scope.branch(String(index))
      inProgress.add(branch)
      const outcome = await attempt(() => each(branch, list[index] as Item, index))
      inProgress.delete(branch)
      if (branch.open) scope.endItem(String(index), outcome)
      if (outcome.ok) results[index] = outcome.value
      else failures.push({ index, error: outcome.error })
      if (!outcome.ok && !plan.goOn) end()
    }
  }

  void Promise.all(Array.from({ length: plan.width }, takeItems)).then(end)
}

export function raceAsync(
  execution: ExecutionService,
  step: StepName,
  keys: ReadonlyArray<string>,
  arm: (branch: ExecutionService, key: string) => unknown,
  settle: Settle,
): void {
  const scope = execution.scope("race", step, keys)
  const branches = keys.map((key) => ({ key, branch: scope.branch(key) }))
  for (const { key, branch } of branches) {
    void attempt(() => arm(branch, key)).then((outcome) => {
      if (!branch.open || !scope.mayWin(key)) return
      for (const other of branches) if (other.branch !== branch) other.branch.close()
      scope.end(outcome.ok ? { ok: true, value: { key } } : outcome, key)
      settle(outcome.ok ? { ok: true, value: { key, value: outcome.value } } : outcome)
    })
  }
}
