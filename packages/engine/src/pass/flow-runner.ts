// The flow's own code in one pass: starting it, what it returns, and stopping it.
import { describeError, type Payload, type WorkItem } from "@stillrun/core"
import type { FlowBody, Outcome, RegisteredFlow } from "@stillrun/flow"
import { prepareInput } from "../writes/launch.js"
import type { Attempts } from "./attempts.js"
import { Branch, type BranchHost } from "./branch.js"
import type { HeldRun } from "./held-run.js"
import type { Replay } from "./replay.js"

export class FlowRunner implements BranchHost {
  private main: Branch | undefined
  private body: FlowBody | undefined
  private cancelPassedOn = false

  constructor(
    readonly run: HeldRun,
    readonly replay: Replay,
    readonly attempts: Attempts,
    private readonly registered: RegisteredFlow,
    private readonly interrupted: () => void,
  ) {}

  start(): void {
    const { run } = this
    const { history, row } = run
    const { flow, runtime } = this.registered
    const start = (input: unknown) => {
      const { id: runId, name, version, tags } = row
      const item = flow.trigger ? (input as WorkItem) : undefined
      const info = {
        flow: row.flow,
        version,
        runId,
        executionId: runId,
        name,
        owner: row.owner ?? undefined,
        tags,
        item,
      }
      this.main = new Branch(this, info)
      run.state.startFlow()
      if (history.steps.size === 0) run.enter("running")
      run.turns.giveToFlow()
      this.body = flow.start(this.main, input, runtime, (outcome) => this.returned(outcome))
    }
    run.whenReady(
      () => flow.input.decode(history.input, "Its saved input"),
      start,
      (error) => run.setAside(`${describeError(error)} Mend the flow's input schema, then resume the run.`),
    )
  }

  /** Ends the run, or tells a body that ends itself. Returns false once that has been told. */
  cancel(payload: Payload<"run_cancel_requested">): boolean {
    if (this.cancelPassedOn) return false
    if (this.body?.cancel) {
      this.cancelPassedOn = true
      this.run.turns.giveToFlow()
      this.body.cancel()
    } else this.run.decide({ kind: "run_cancelled", payload })
    return true
  }

  continueAsNew(input: unknown): void {
    const { run } = this
    const { flow } = run.env.registry.get(run.row.flow) ?? this.registered
    run.state.closeFlow()
    const prepare = () => prepareInput(flow, input, run.env.settings.limits, true)
    run.whenReady(prepare, (prepared) => run.decide({ kind: "run_continued", flow, prepared }))
  }

  /** Closes the flow's gate first, so that nothing from a `catch`, `finally` or finalizer is saved. */
  stop(): void {
    const { body } = this
    this.run.state.closeFlow()
    this.body = undefined
    body?.stop()
    this.main?.stop()
  }

  private returned(outcome: Outcome): void {
    const { run } = this
    if (!run.state.flowIsLive) return
    if (!outcome.ok) return run.isInterruption(outcome.error) ? this.interrupted() : run.fail(outcome.error)
    const { output, name } = this.registered.flow
    run.state.closeFlow()
    run.whenReady(
      () => output.encode(outcome.value, `The output of flow "${name}"`, run.env.settings.limits),
      (output) => run.decide({ kind: "run_finished", payload: output === undefined ? {} : { output } }),
    )
  }
}
