// Judges a chaos run by the ledger's tables, read with plain SQL, and by the file that the steps wrote.
import { query } from "./database.mjs"
import { kindOf, LIMIT } from "./flows.mjs"

const groupBy = (items, keyOf) => {
  const groups = new Map()
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item])
  return groups
}

/** Everything that is wrong, as sentences. `acknowledged` is the number of runs whose launch and signal or answer resolved. */
export async function check(url, acknowledged, lines) {
  const problems = []
  const events = await query(url, "SELECT run_id, kind, payload::json FROM stillrun_history ORDER BY run_id, seq")
  const byRun = groupBy(events, (event) => event.run_id)
  const payments = groupBy(await query(url, "SELECT n FROM payments"), ({ n }) => n)
  const starts = groupBy(
    lines.filter((line) => !line.endOf),
    (line) => `${line.run} ${line.step}`,
  )
  const saved = new Set()

  for (let n = 0; n < acknowledged; n++) {
    const own = byRun.get(`run-${n}`) ?? []
    const count = (kind) => own.filter((event) => event.kind === kind).length
    const expected = {
      run_launched: 1,
      signal_received: kindOf(n) === "signal" ? 1 : 0,
      decision_closed: kindOf(n) === "decision" ? 1 : 0,
    }
    for (const [kind, times] of Object.entries(expected))
      if (count(kind) !== times) problems.push(`run-${n} has ${count(kind)} ${kind}`)
    if (own.at(-1)?.payload.output !== n * 2) problems.push(`run-${n} is stuck or wrong: ${JSON.stringify(own.at(-1))}`)
    const paid = payments.get(n)?.length ?? 0
    if (paid !== (kindOf(n) === "transaction" ? 1 : 0)) problems.push(`run-${n} has paid ${paid} times`)
    if (starts.get(`run-${n} once`)?.length > 1) problems.push(`run-${n} ran its atMostOnce step twice`)
  }

  for (const [runId, own] of byRun) {
    if (runId.startsWith("rolled-back")) problems.push(`${runId} exists`)
    if (own.filter(({ kind }) => kind === "run_finished").length !== 1)
      problems.push(`${runId} did not finish exactly once`)
    for (const [node, results] of groupBy(
      own.filter(({ kind }) => kind === "step_finished"),
      ({ payload }) => payload.node,
    )) {
      if (results.length > 1) problems.push(`${runId} saved ${node} ${results.length} times`)
      const last = starts.get(`${runId} ${node}`)?.at(-1)
      if (last && last.token !== results[0].payload.value)
        problems.push(`${runId} ran ${node} again after it was saved`)
      saved.add(results[0].payload.value)
    }
  }

  // A replaced worker's attempt may outlive its slot, so only the attempts that were saved count.
  let inside = 0
  let peak = 0
  for (const { step, token, endOf } of lines) {
    if (step === "limited" && saved.has(endOf ?? token)) inside += endOf ? -1 : 1
    peak = Math.max(peak, inside)
  }
  if (peak > LIMIT) problems.push(`${peak} steps ran at once under a limit of ${LIMIT}`)
  const repeats = [...starts.values()].reduce((sum, { length }) => sum + length - 1, 0)
  return { problems, events: events.length, unsavedStepsRunAgain: repeats, peak }
}
