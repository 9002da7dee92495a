import type { RateLimitReading } from "./adapters/adapter.js"
import type { UsagePolicy } from "./repo-service.js"
import type { UsageRecord, UsageVerdict } from "./usage-service.js"

const HOUR = 3_600_000

/** The longest time for which a record matters. */
export const WEEK: number = 168 * HOUR

/** A record with the time at which it was made. */
export type TimedRecord = UsageRecord & { readonly at: number }

const percent = (share: number): string => `${Math.round(share * 1000) / 10}%`
const refuse = (reason: string): UsageVerdict => ({ launch: false, reason })

/** The newest reading of each window that has not reset. One with no reset time lasts as long as its window. */
function currentReadings(records: ReadonlyArray<TimedRecord>, now: number) {
  const newest = new Map<string, RateLimitReading & { readonly resetsAt: number }>()
  for (const { at, readings = [] } of records) {
    for (const reading of readings) {
      const resetsAt = reading.resetsAt ?? at + (reading.window.startsWith("seven_day") ? WEEK : 5 * HOUR)
      const before = newest.get(reading.window)
      // An agent leaves the share out of most readings, and within one window it cannot have fallen.
      const used = reading.used ?? (before?.resetsAt === resetsAt ? before.used : undefined)
      newest.set(reading.window, { ...reading, resetsAt, used })
    }
  }
  return [...newest.values()].filter(({ resetsAt }) => resetsAt > now)
}

/** Whether `adapter` may start more work. `records` are oldest first. Budgets cover all adapters together. */
export function judgeUsage(
  records: ReadonlyArray<TimedRecord>,
  adapter: string,
  policy: UsagePolicy,
  now: number,
): UsageVerdict {
  for (const [budget, span, words] of [
    [policy.dailyBudgetUsd, 24 * HOUR, "24 hours"],
    [policy.weeklyBudgetUsd, WEEK, "7 days"],
  ] as const) {
    const spent = records.reduce((sum, { at, costUsd = 0 }) => (at > now - span ? sum + costUsd : sum), 0)
    if (budget !== undefined && spent >= budget) {
      return refuse(`$${spent.toFixed(2)} was spent in the last ${words}, and the budget is $${budget.toFixed(2)}`)
    }
  }
  const readings = currentReadings(
    records.filter((record) => record.adapter === adapter),
    now,
  )
  for (const { window, used = 0, resetsAt, rejected } of readings) {
    if (rejected) return refuse(`${adapter}'s ${window} limit is reached until ${new Date(resetsAt).toISOString()}`)
    if (window === "five_hour" && used >= policy.fiveHourCeiling) {
      return refuse(
        `${adapter} has used ${percent(used)} of its five-hour limit, and the ceiling is ${percent(policy.fiveHourCeiling)}`,
      )
    }
  }
  const week = readings.find(({ window }) => window === "seven_day")
  if (week?.used !== undefined) {
    const room = policy.targetEndUsage - week.used - (policy.humanRatePerHour * (week.resetsAt - now)) / HOUR
    if (room < policy.taskCostEstimate) {
      return refuse(`${adapter} has used ${percent(week.used)} of its weekly limit, and the rest is kept for a person`)
    }
  }
  return { launch: true, reason: readings.length === 0 ? "no rate limit has been reported" : "within the limits" }
}
