import { buildSnapshot, type ExplainContext, explain } from "stillrun/core"
import { expect, test } from "vitest"
import { BOOM, type Entry, history, LAUNCHED, STARTED } from "./history.js"

const DAY = 86_400_000
const workers = [{ id: "w1", flows: [{ name: "ship", version: 2 }] }]
const WAITING: Entry = ["run_waiting", {}]
const SIGNAL: Entry = [
  "step_started",
  { node: "parcel", kind: "signal", signals: ["delivered", "lost"], until: 3 * DAY },
]
const DECISION: Array<Entry> = [
  ["step_started", { node: "ok", kind: "decision", decision: "d1" }],
  ["decision_opened", { node: "ok", decision: { id: "d1", kind: "approval", title: "Pay?", responders: ["finance"] } }],
  ["run_paused", {}],
]

const cases: Array<[string, Array<Entry>, ExplainContext, string | undefined, RegExp, RegExp]> = [
  [
    "a signal",
    [STARTED, SIGNAL, WAITING],
    {},
    "signal",
    /"delivered" or "lost", until 1970-01-04T00:00:00Z \(in 3 days\)/,
    /`stillrun signal 'r 1' delivered`/,
  ],
  [
    "a signal, with no worker",
    [STARTED, SIGNAL, WAITING],
    { workers: [] },
    "signal",
    /"delivered"/,
    /signal .* No worker is alive/,
  ],
  [
    "a signal that came",
    [STARTED, SIGNAL, WAITING, ["signal_received", { name: "lost" }]],
    { workers: [] },
    "worker",
    /No worker is alive/,
    /Start a worker/,
  ],
  ["a timeout that passed", [STARTED, SIGNAL, WAITING], { now: 4 * DAY }, "worker", /can go on/, /Nothing to do/],
  [
    "a decision",
    [STARTED, ...DECISION],
    {},
    "decision",
    /"finance" to approve "Pay\?"/,
    /`stillrun answer d1 --by finance`/,
  ],
  [
    "an answered decision",
    [STARTED, ...DECISION, ["decision_closed", { decision: "d1", status: "approved", outcome: {} }]],
    {},
    "worker",
    /can go on/,
    /takes it/,
  ],
  [
    "a backoff",
    [STARTED, ["step_retrying", { node: "label", attempt: 2, error: BOOM, until: 60_000 }], WAITING],
    {},
    "retry",
    /attempt 2 failed with TypeError: no carrier\.$/,
    /Attempt 3/,
  ],
  [
    "a sleep",
    [STARTED, ["step_started", { node: "nap", kind: "sleep", until: DAY }], WAITING],
    {},
    "sleep",
    /"nap" is sleeping until/,
    /by itself/,
  ],
  [
    "a child",
    [STARTED, ["step_started", { node: "c", kind: "child", child: "kid" }], WAITING],
    {},
    "child",
    /child run "kid"/,
    /explain kid/,
  ],
  [
    "a running step",
    [STARTED, ["step_started", { node: "label" }]],
    { now: 62_000 },
    "step",
    /running for 1 minute/,
    /logs/,
  ],
  [
    "a step whose worker died",
    [STARTED, ["step_started", { node: "label" }]],
    { workers: [] },
    "worker",
    /No worker is alive/,
    /Start/,
  ],
  [
    "a full key",
    [["slot_requested", { ticket: "t", key: "acme", limit: 1 }]],
    { holders: { t: ["r0"] } },
    "slot",
    /key "acme", which is full \(limit 1\) and held by run "r0"/,
    /explain r0/,
  ],
  [
    "a rate limit",
    [["slot_requested", { ticket: "t", key: "api", limit: 5, per: 60_000 }]],
    {},
    "slot",
    /5 starts in 1 minute/,
    /Nothing/,
  ],
  [
    "another flow's worker",
    [],
    { workers: [{ id: "w", flows: [] }] },
    "worker",
    /No live worker has the flow "ship"/,
    /Start a worker/,
  ],
  [
    "another version's worker",
    [],
    { workers: [{ id: "w", flows: [{ name: "ship", version: 3 }] }] },
    "worker",
    /version 2 .* only version 3/,
    /registers version 2/,
  ],
  [
    "a cancel with no worker",
    [STARTED, SIGNAL, WAITING, ["run_cancel_requested", {}]],
    { workers: [] },
    "worker",
    /ending as cancelled/,
    /Start/,
  ],
  [
    "a run set aside",
    [["run_needs_human", { reason: "It killed 3 workers.", setAside: true }]],
    {},
    undefined,
    /^The run was set aside: It killed 3 workers\.$/,
    /resume.*--force/,
  ],
  [
    "a failure",
    [["run_failed", { error: { ...BOOM, step: "label", cause: BOOM } }]],
    {},
    undefined,
    /failed in step "label" with TypeError/,
    /resume/,
  ],
  [
    "a compensated run",
    [
      ["step_started", { node: "undo", kind: "compensation" }],
      ["run_cancelled", { unknown: [{ node: "undo" }] }],
    ],
    {},
    undefined,
    /cancelled/,
    /Check whether "undo".*cannot be resumed/,
  ],
  [
    "unread signals",
    [
      ["signal_received", { name: "late" }],
      ["run_finished", {}],
    ],
    {},
    undefined,
    /"late" unread/,
    /Nothing/,
  ],
]

test.each(cases)("explains %s", (_, entries, context, type, summary, next) => {
  const explanation = explain(buildSnapshot(history(LAUNCHED, ...entries)), { workers, ...context })
  expect(explanation.waitingOn[0]?.type).toBe(type)
  expect(explanation.summary).toMatch(summary)
  expect(explanation.summary).toMatch(/^[A-Z][^\n]*\.$/)
  expect(explanation.next).toMatch(next)
})
