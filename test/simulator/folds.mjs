// Prints how often the engine's history and the reducer were compared, at every prefix of every simulated history, and
// where they differed. It is a program of its own, because the simulator takes over the timers of its process.
import { isDeepStrictEqual } from "node:util"
import { applyEvent, emptySnapshot, executionRef, explain, isOpenExecution, stepKey } from "../../dist/core/index.js"
import { History } from "../../dist/engine/index.js"
import { loadSimulator } from "./bundle.mjs"

const byStep = (entries) => Object.fromEntries(entries.filter(([, facts]) => facts.kind !== "patched"))

function replayed({ status, end, cancel, compensating, signals, tickets, steps, deadline }) {
  const open = [...steps.open]
  // A run that undoes its steps waits for nothing else.
  const awaited = open.some(({ kind }) => kind === "compensation") ? [] : open.filter(({ news }) => !news)
  return {
    status,
    deadline,
    ending: end ? undefined : (compensating?.status ?? (cancel && "cancelled")),
    unread: signals.list(),
    tickets: [...tickets.values()],
    open: byStep(open.map(({ key, kind, until, news }) => [key, { kind, until: news ? undefined : until }])),
    asked: awaited.flatMap(({ ref }) => ref.decision ?? []).sort(),
    children: awaited.flatMap(({ child }) => child ?? []).sort(),
  }
}

function explained(snapshot) {
  const { run, signals, slots, executions } = snapshot
  const open = executions.filter(isOpenExecution)
  // Before any deadline, and with no end in sight, `explain` names every wait.
  const { waitingOn } = explain({ ...snapshot, run: { ...run, ending: undefined } }, { now: 0 })
  return {
    status: run.status,
    deadline: run.deadline,
    ending: run.ending,
    unread: signals,
    tickets: slots,
    open: byStep(open.map((row) => [stepKey(executionRef(row)), { kind: row.kind, until: row.waitingFor?.until }])),
    asked: waitingOn.flatMap((wait) => (wait.type === "decision" ? wait.decision : [])).sort(),
    children: waitingOn.flatMap((wait) => (wait.type === "child" ? wait.child : [])).sort(),
  }
}

const { simulate, storyOf } = await loadSimulator()
const differences = []
let compared = 0
for (let seed = 1; seed <= Number(process.argv[2]); seed++) {
  for (const { id: runId, events } of (await simulate(storyOf(seed))).runs.values()) {
    const history = new History(-1)
    let snapshot = emptySnapshot
    for (const { seq, at, kind, payload } of events) {
      const event = JSON.parse(JSON.stringify({ id: `${seq}`, runId, seq, at, kind, source: "observed", payload }))
      history.apply(event)
      snapshot = applyEvent(snapshot, event)
      const [a, b] = [replayed(history), explained(snapshot)]
      compared++
      const fact = Object.keys(a).find((name) => !isDeepStrictEqual(a[name], b[name]))
      if (fact === undefined) continue
      differences.push({ seed, runId, seq, kind, fact, replayed: a[fact], explained: b[fact] })
      break
    }
  }
}
process.stdout.write(JSON.stringify({ compared, differences: differences.slice(0, 10) }), () => process.exit())
