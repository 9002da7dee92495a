import type { StepRef } from "@stillrun/core"
import type { Decision } from "@stillrun/decision"
import type { Outcome, Settle, StepRequest } from "@stillrun/flow"
import type { Branch } from "./branch.js"

/**
 * A step that the flow has asked for in this pass.
 *
 *   asked ──► waiting ◄──► executing ──► saving ──► saved ──► over
 *     └───────── saved already, in an earlier pass ────┘
 *
 * It is also `over` once it has been withdrawn, from any phase.
 */
export interface Step<Request extends StepRequest = StepRequest> {
  readonly key: string
  readonly ref: StepRef
  readonly request: Request
  /** Absent for a compensation, which the engine asks for. */
  readonly branch: Branch | undefined
  readonly settle: Settle
  phase: "asked" | "waiting" | "executing" | "saving" | "saved" | "over"
  /** This pass has written its start, which may not be committed yet. */
  started: boolean
  until: number | undefined
  decision: Decision | undefined
  /** An outcome that follows from the ledger, and need not wait for a commit of its own. */
  implied: Outcome | undefined
  /** Why the step's saved approval no longer counts. */
  asksAgain: "changed" | "inherited" | undefined
}

export function newStep<Request extends StepRequest>(
  key: string,
  ref: StepRef,
  request: Request,
  branch: Branch | undefined,
  settle: Settle,
): Step<Request> {
  return {
    key,
    ref,
    request,
    branch,
    settle,
    phase: "asked",
    started: false,
    until: undefined,
    decision: undefined,
    implied: undefined,
    asksAgain: undefined,
  }
}

/** A step of one kind. */
export type StepOf<Kind extends StepRequest["kind"]> = Step<StepRequest & { readonly kind: Kind }>
