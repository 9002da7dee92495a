import type { StepRef } from "@stillrun/core"
import type { Outcome, Settle, StepRequest } from "@stillrun/flow"

/** What the ledger says of a branch, or of one above it. */
export interface Standing {
  /** An earlier pass took it to its end. */
  readonly hadEnded: boolean
  /** Another arm has decided its race. It gets its saved outcomes, and starts nothing. */
  readonly hasLost: boolean
  /** It lost to a failure, which `resume` has taken back. */
  readonly isRematch: boolean
}

/** The branch of a step, which keeps a list of its open ones. */
export interface StepPlace extends Standing {
  add(step: Step): void
  remove(step: Step): void
}

export type Phase = "asked" | "waiting" | "executing" | "saving" | "saved" | "over"

/**
 * A step that the flow has asked for in this pass.
 *
 *   asked ──► waiting ◄──► executing ──► saving ──► saved ──► over
 *     └───────── saved already, in an earlier pass ────┘
 *
 * It is also `over` once it has been withdrawn, from any phase, and it stays so.
 */
export class Step<Request extends StepRequest = StepRequest> {
  phase: Phase = "asked"
  /** This pass has written its start, which may not be committed yet. */
  started = false
  /** The deadline of its wait. */
  until: number | undefined
  /** An outcome that follows from the ledger, and need not wait for a commit of its own. */
  implied: Outcome | undefined
  /** What the ledger has of the step no longer counts, so it starts afresh. */
  outdated = false

  constructor(
    readonly key: string,
    readonly ref: StepRef,
    readonly request: Request,
    /** Absent for a compensation, which the engine asks for. */
    readonly branch: StepPlace | undefined,
    readonly settle: Settle,
  ) {}

  moveTo(phase: Phase): void {
    if (this.phase !== "over") this.phase = phase
  }

  waitUntil(until: number | undefined): void {
    this.moveTo("waiting")
    this.until = until
  }

  markStarted(): void {
    this.started = true
  }

  markOutdated(): void {
    this.outdated = true
  }

  imply(outcome: Outcome): void {
    this.implied = outcome
  }
}

/** A step of one kind. */
export type StepOf<Kind extends StepRequest["kind"]> = Step<StepRequest & { readonly kind: Kind }>
