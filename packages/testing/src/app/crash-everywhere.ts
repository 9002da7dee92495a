import type { DurationInput } from "@stillrun/core"
import { checkInteger, describeError, InvalidInput, quote, type StepRef, stepName, toMillis } from "@stillrun/core"
import { type AnyFlow, checkFlow } from "@stillrun/flow"
import type { Unit } from "@stillrun/ledger"
import { describeDifference, differences, type Outcome, outcomeOf } from "./outcome.js"
import type { StoreOption } from "./store-option.js"
import { appOf, openRig, type TestApp, type TestAppOptions } from "./test-app.js"

/** The options of `testApp`, with the scenario. */
export interface CrashOptions<Result> extends Omit<TestAppOptions, "store" | "clock"> {
  /** Drives the flows, from an empty store each time. Reset your fakes at its start. */
  readonly scenario: (app: TestApp) => Result | Promise<Result>
  /** The flows of your next release. The worker that takes over after each crash runs these in place of `flows`. */
  readonly deploy?: ReadonlyArray<AnyFlow> | undefined
  /** Runs after each scenario. It fails by throwing, or by returning false. */
  readonly check?: ((app: TestApp, result: Result) => unknown) | undefined
  /** Whether the scenario's result, and the runs' statuses and outputs, must equal those without a crash. Default: true. */
  readonly compare?: boolean | undefined
  /** Tries only this `point` of a failure, for debugging. */
  readonly only?: number | undefined
  /** The real time that one pass of the scenario may take. Default: 10 seconds. */
  readonly timeout?: DurationInput | undefined
  /** Makes an empty store for each pass. Default: SQLite in memory. */
  readonly store?: (() => StoreOption | Promise<StoreOption>) | undefined
}

/** A crash that the flows did not survive. */
export interface CrashFailure {
  /** Counts from 1: just before the first commit, just after it, just before the second, and so on. */
  readonly point: number
  readonly when: "before" | "after"
  /** What that commit held, such as `step_finished "charge"`. */
  readonly commit: string
  /** All of it in one sentence. */
  readonly message: string
  /** What the scenario or `check` threw. */
  readonly error?: unknown
}

/** How many crashes were tried, and the ones that broke something. */
export interface CrashReport {
  readonly crashes: number
  readonly failures: ReadonlyArray<CrashFailure>
}

interface Trial {
  points: number
  crash?: Pick<CrashFailure, "when" | "commit">
  outcome?: Outcome
  setAside?: ReadonlyArray<string>
  problem?: { readonly what: string; readonly error?: unknown }
}

function describeCommit(units: ReadonlyArray<Unit>): string {
  const events = units.flatMap((unit) => unit.runs ?? []).flatMap((write) => write.events ?? [])
  const names = events.map(({ kind, payload }) =>
    typeof payload.node === "string" ? `${kind} "${stepName(payload as StepRef)}"` : kind,
  )
  const records = units.flatMap((unit) => unit.records ?? []).map(({ collection }) => collection)
  return [...new Set(names.length > 0 ? names : records)].join(", ") || "a run's row"
}

async function describeStall(app: TestApp, millis: number): Promise<Error> {
  const { runs } = await app.list({ active: true, limit: 3 })
  const states = await Promise.all(runs.map(async ({ id, flow }) => `${flow}: ${(await app.explain(id)).summary}`))
  return new Error([`It did not end within ${millis} ms. Time moves only with app.advance().`, ...states].join(" "))
}

async function reasonsForSettingAside(app: TestApp): Promise<Array<string>> {
  // A scenario may have closed its app.
  const { runs } = await app.list({ status: "needs_human" }).catch(() => ({ runs: [] }))
  const snapshots = await Promise.all(runs.map(({ id }) => app.snapshot(id)))
  return snapshots.flatMap(({ run }) => (run.setAside ? [`a run of "${run.flow}" was set aside: ${run.reason}`] : []))
}

/** One pass of the scenario, with a crash at `crashAt`, or with none for 0. */
async function runTrial<Result>(options: CrashOptions<Result>, crashAt: number): Promise<Trial> {
  const { scenario, check, deploy, compare: _compare, only: _only, timeout = "10 seconds", store, ...rest } = options
  const millis = toMillis("timeout", timeout)
  const rig = await openRig({ ...rest, store: await store?.() })
  const app = appOf(rig)
  const trial: Trial = { points: 0 }
  rig.shared.onCommit = (when, units) => {
    if (++trial.points !== crashAt) return
    trial.crash = { when, commit: describeCommit(units) }
    if (deploy) rig.options = { ...rig.options, flows: deploy }
    void rig.restart(true)
  }
  let timer: NodeJS.Timeout | undefined
  let what = "the scenario failed"
  try {
    const stalled = new Promise<never>((_, reject) => {
      timer = setTimeout(() => describeStall(app, millis).then(reject, reject), millis)
    })
    const result = await Promise.race([Promise.resolve(scenario(app)).finally(() => app.idle()), stalled])
    rig.shared.onCommit = undefined
    trial.outcome = await outcomeOf(app, result)
    what = "check failed"
    if ((await Promise.race([check?.(app, result), stalled])) === false) throw new Error("It returned false.")
  } catch (error) {
    trial.problem = { what: `${what}: ${describeError(error)}`, error }
  } finally {
    clearTimeout(timer)
    rig.shared.onCommit = undefined
    trial.setAside = await reasonsForSettingAside(app)
    await app.close()
  }
  return trial
}

/**
 * Runs `scenario` and `check` once, and then again for each crash point: the worker dies just before, or just after,
 * one commit, and a new one takes over. It rejects if they fail without any crash, or commit nothing.
 */
export async function crashEverywhere<Result>(given: CrashOptions<Result>): Promise<CrashReport> {
  if (typeof given?.scenario !== "function")
    throw new InvalidInput({ message: "crashEverywhere needs a scenario function." })
  if (given.deploy !== undefined && !Array.isArray(given.deploy))
    throw new InvalidInput({ message: `deploy must be a list of flows, but it is ${quote(given.deploy)}.` })
  for (const flow of given.deploy ?? []) checkFlow("A flow of deploy", flow)
  const options = { ...given, now: given.now ?? Date.now() }
  const clean = await runTrial(options, 0)
  const expected = clean.outcome
  if (clean.problem || !expected)
    throw new Error(`Without any crash, ${clean.problem?.what}`, { cause: clean.problem?.error })
  // With no point to try, an empty list of failures would read as a pass.
  if (clean.points === 0)
    throw new InvalidInput({
      message:
        "The scenario committed nothing, so there is nowhere to crash. Launch a run on the app that it is given.",
    })
  if (options.only !== undefined && checkInteger("only", options.only) > clean.points)
    throw new InvalidInput({ message: `only is ${options.only}, but the scenario has ${clean.points} crash points.` })

  // What differs between two passes without a crash, such as a random id, says nothing about crashes.
  let unstable: ReadonlyArray<string> | undefined
  async function mismatch({ outcome }: Trial): Promise<Trial["problem"]> {
    if (options.compare === false || !outcome || !expected || differences(outcome, expected).length === 0)
      return undefined
    unstable ??= differences(expected, (await runTrial(options, 0)).outcome ?? expected)
    const aspect = differences(outcome, expected).find((name) => !unstable?.includes(name))
    return aspect === undefined ? undefined : { what: describeDifference(aspect, outcome, expected) }
  }

  const failures: Array<CrashFailure> = []
  let crashes = 0
  for (let point = options.only ?? 1; point <= (options.only ?? clean.points); point++) {
    const trial = await runTrial(options, point)
    if (!trial.crash) continue
    crashes++
    const setAside = trial.setAside?.[clean.setAside?.length ?? 0]
    const problem = setAside ? { ...trial.problem, what: setAside } : (trial.problem ?? (await mismatch(trial)))
    if (!problem) continue
    const { when, commit } = trial.crash
    const message = `With a ${options.deploy ? "deploy" : "crash"} just ${when} the commit of ${commit} (point ${point}), ${problem.what}`
    failures.push({ point, when, commit, message, error: problem.error })
  }
  return { crashes, failures }
}
