// A pipeline's run: one saved step for each step or item, and one for the sink.

import type { DurationInput } from "@stillrun/core"
import { describeError, type Graph, hasTag, quote, StepFailed } from "@stillrun/core"
import { ActivityContext, activity, Execution, forEach, Run, type StepError } from "@stillrun/flow"
import * as Effect from "effect/Effect"
import type { Pipeline, PipelineOutput, PipelineSink, PipelineStep, PipelineTrigger, Report } from "./definition.js"
import type { Place } from "./instances.js"
import { getPath } from "./paths.js"
import { patientRecordsOf } from "./records.js"
import { NO_COUNTS, sumReports } from "./reports.js"
import { type Bindings, type Reference, resolve } from "./resolve.js"
import { sinkOutput } from "./sink.js"
import type { Workshop } from "./tools/call.js"
import { type Called, type CallToolOptions, toolStep } from "./tools/step.js"

/** A run's input. It carries the whole definition, so a later edit does not affect the run. */
export interface RunInput {
  readonly definition: Pipeline
  readonly params: Readonly<Record<string, unknown>>
  readonly instance: string
  readonly trigger: PipelineTrigger
  /** A digest of what the caller asked for, by which a repeated start is recognised. */
  readonly request: string
}

const nameOf = ({ bind }: PipelineStep, index: number) => bind ?? `step${index}`
const sinkNameOf = ({ steps }: Pipeline) => (steps.some(({ bind }) => bind === "sink") ? ".sink" : "sink")

/** The steps in their order, also those that have yet to run. */
export function graphOfPipeline(definition: Pipeline): Graph {
  const nodes = [
    ...definition.steps.map((step, index) => ({
      id: nameOf(step, index),
      kind: step.forEach === undefined ? "activity" : "for_each",
    })),
    ...(definition.sink ? [{ id: sinkNameOf(definition), kind: "activity" }] : []),
  ]
  const edges = nodes.slice(1).map(({ id }, index) => ({ from: nodes[index]?.id ?? "", to: id }))
  return { entry: nodes[0]?.id ?? "", nodes, edges }
}

const reportOf = (error: unknown): Report => getPath(error, "cause.data.report") ?? {}
const originalOf = (error: unknown) => (hasTag(error, "StepFailed") && (error as StepFailed).cause) || error

class Interpreter {
  private readonly outputs = new Map<string, unknown>()
  private readonly done: Array<PipelineOutput["steps"][number]> = []

  constructor(
    private readonly workshop: Workshop,
    private readonly input: RunInput,
    private readonly place: Place,
    private readonly execution: Execution["Type"],
  ) {}

  run(): Effect.Effect<PipelineOutput, StepError, Execution | Run> {
    return Effect.gen(this, function* () {
      const { steps, sink } = this.input.definition
      let output: unknown
      for (const [index, step] of steps.entries()) {
        const name = nameOf(step, index)
        const called = yield* this.step(step, name)
        output = called.output
        this.outputs.set(name, output).set(`step${index}`, output)
        this.done.push({ step: name, tool: step.tool, ...called.report })
      }
      return { output, steps: this.done, sunk: sink ? yield* this.sink(sink, output) : null }
    })
  }

  private step(step: PipelineStep, name: string): Effect.Effect<Called, StepError, Execution | Run> {
    const { tool, inputs = {}, concurrency } = step
    const options = { retry: step.retry as CallToolOptions["retry"], timeout: step.timeout as DurationInput }
    const warned = new Set<string>()
    const missing = ({ kind, path }: Reference) => {
      if (warned.size === warned.add(kind + path).size) return
      this.execution.log(`WARN: ${name}: the ${kind} ${quote(path)} found nothing.`)
    }
    const resolved = (value: unknown, each?: Bindings["each"], onMissing = missing) =>
      resolve(value, { outputs: this.outputs, params: this.input.params, each }, onMissing)
    // What is only for show is resolved in a replay too, where the one warning would be dropped.
    const inputOf = (each: Bindings["each"]) => (purpose?: "show") =>
      resolved(inputs, each, purpose ? () => {} : missing)
    const call = (name: string, each?: Bindings["each"]) =>
      toolStep(this.workshop, this.place, tool, inputOf(each), { ...options, name })
    const failed = (error: StepError, what = "", report: Report = { errors: 1, ...reportOf(error) }) =>
      this.fail(name, error, `Tool "${tool}" failed${what}: ${error.message}`, report)
    if (step.forEach === undefined) return Effect.catchAll(call(name), failed)

    const items = resolved(step.forEach)
    if (!Array.isArray(items)) {
      const problem = new Error(`forEach needs an array, but ${JSON.stringify(step.forEach)} is ${quote(items)}.`)
      return Effect.catchAll(activity(name, Effect.fail(problem)), failed)
    }
    const reports: Array<Report> = []
    const failures: Array<number> = []
    const one = (item: unknown, index: number) =>
      Effect.tapBoth(call(tool, { item }), {
        onSuccess: ({ report = {} }) =>
          Effect.sync(() => {
            reports[index] = report
          }),
        onFailure: (error) =>
          Effect.sync(() => {
            reports[index] = { errors: 1, ...reportOf(error) }
            failures.push(index)
          }),
      })
    return Effect.matchEffect(forEach(name, items, one, { concurrency, onError: "continue" }), {
      onSuccess: (all) =>
        Effect.succeed({ output: all.map(({ output }) => output ?? null), report: sumReports(reports) }),
      onFailure: (error) => {
        const first = failures.reduce((a, b) => Math.min(a, b))
        return failed(
          error,
          ` for ${failures.length} of ${items.length} items, first for item ${first}`,
          sumReports(reports),
        )
      },
    })
  }

  private sink(sink: PipelineSink, output: unknown): Effect.Effect<PipelineOutput["sunk"], StepError, Execution | Run> {
    const { definition } = this.input
    const { collection } = sink
    const last = this.done.at(-1)
    if (last?.stored) {
      const detail = `The sink stood down, because step "${last.step}" stored the records itself.`
      this.execution.log(detail)
      return Effect.succeed({ collection, ...NO_COUNTS, detail })
    }
    const step = sinkNameOf(definition)
    const isPaged = last?.tool === "fanOut" && this.workshop.toolbox.isBuiltIn("fanOut")
    const write = Effect.gen(this, function* () {
      const { ledger, sink: host } = this.workshop
      const detail = `Run ${(yield* Run).runId} of "${definition.name}": ${this.done.map(({ tool }) => tool).join(", ")}`
      const sunk = yield* sinkOutput(patientRecordsOf(ledger), host, {
        ...sink,
        ...this.place,
        output: isPaged ? [output].flat().flatMap((swept) => getPath(swept, "items")) : output,
        idempotencyKey: (yield* ActivityContext).idempotencyKey,
        audit: [{ step, detail, at: new Date(ledger.now()).toISOString() }],
      })
      const report = { ...sunk.counts, ...(sunk.detail && { detail: sunk.detail }) }
      if (sunk.failure === undefined) return { collection, ...report }
      return yield* Effect.fail(Object.assign(new Error(describeError(sunk.failure)), { report }))
    })
    return Effect.catchAll(activity(step, write), (error) =>
      this.fail(step, error, `The write to "${collection}" failed: ${error.message}`, reportOf(error)),
    )
  }

  /** Ends the run with an error that carries the counts so far, and stands for the step's own when the run is resumed. */
  private fail(step: string, error: StepError, message: string, last: Report): Effect.Effect<never, StepError> {
    if (hasTag(error, "Skip") || hasTag(error, "NeedsHuman")) return Effect.fail(error)
    const { name, message: why } = originalOf(error) as Error
    const data = { report: sumReports([...this.done, last]) }
    const failure = new StepFailed({ step, message, cause: { name, message: why, data } })
    this.execution.blame(failure, [error])
    return Effect.fail(failure)
  }
}

/** The body of a pipeline's run. */
export const interpret = (
  workshop: Workshop,
  input: RunInput,
): Effect.Effect<PipelineOutput, StepError, Execution | Run> =>
  Effect.flatMap(Effect.all([Run, Execution]), ([{ owner }, execution]) =>
    new Interpreter(workshop, input, { instance: input.instance, owner }, execution).run(),
  )
