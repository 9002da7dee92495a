import { toMillis } from "@stillrun/core"
import type { RetryPolicy } from "@stillrun/flow"
import { isVerdict } from "../failures.js"

/** Milliseconds until the attempt after this one, or `undefined` if there is none. It throws what the policy throws. */
export function backoff(
  policy: RetryPolicy | undefined,
  error: unknown,
  attempt: number,
  random: number,
): number | undefined {
  if (!policy || attempt >= policy.attempts || isVerdict(error) || (policy.when && !policy.when(error)))
    return undefined
  const { delay, factor, maxDelay } = policy
  if (typeof delay === "function") return toMillis("What retry.delay returned", delay(error, attempt))
  return delay === 0 ? 0 : Math.ceil(Math.min(delay * factor ** (attempt - 1), maxDelay) * (1 - random / 4))
}
