// The states of a pass, and everything that moves between them. There are two axes.
//
// The flow:   unstarted ──► running ──► closed ──► ending
//                 └────────────┴───────────────────► a verdict may come at any time
//
// The hold:   held ◄──► leaving ──► gone
//               └─────────────────► lost to another worker
import type { AnyFlow } from "@stillrun/flow"
import type { Verdict } from "../writes/end.js"
import type { PreparedInput } from "../writes/launch.js"

/** The end of a generation that is not the end of the run. */
export interface Continuation {
  readonly kind: "run_continued"
  readonly flow: AnyFlow
  readonly prepared: PreparedInput
}

type FlowState =
  /** It waits for its delay, its slot or a place in the worker. */
  | { readonly is: "unstarted" }
  /** Its code counts. */
  | { readonly is: "running" }
  /** It has returned and its output is being encoded, or it was stopped. Nothing that it asks for happens. */
  | { readonly is: "closed" }
  /** Steps are aborted and compensated, and then comes the last commit. */
  | { readonly is: "ending"; readonly verdict: Verdict | Continuation }

type Hold =
  /** The pass takes turns. */
  | "held"
  /** A commit that gives the run up is under way. If it is refused, the run is held again. */
  | "leaving"
  /** Nothing more is written. */
  | "gone"

/** When a run goes to whoever takes it next: at once, or when none of its steps is executing. */
export type HandBack = "when_idle" | "now"

export class PassState {
  flow: FlowState = { is: "unstarted" }
  hold: Hold = "held"
  handBack: HandBack | undefined

  get flowIsLive(): boolean {
    return this.flow.is === "unstarted" || this.flow.is === "running"
  }

  get verdict(): Verdict | Continuation | undefined {
    return this.flow.is === "ending" ? this.flow.verdict : undefined
  }

  startFlow(): void {
    if (this.flow.is === "unstarted") this.flow = { is: "running" }
  }

  closeFlow(): void {
    if (this.flowIsLive) this.flow = { is: "closed" }
  }

  /** The first verdict stands. */
  decide(verdict: Verdict | Continuation): void {
    if (this.flow.is !== "ending") this.overrule(verdict)
  }

  /** For a cancel that came in time, and for a run that the engine cannot go on with. */
  overrule(verdict: Verdict | Continuation): void {
    this.flow = { is: "ending", verdict }
  }

  askToHandBack(when: HandBack): void {
    if (this.handBack !== "now") this.handBack = when
  }

  leave(): void {
    this.hold = "leaving"
  }

  stay(): void {
    this.hold = "held"
  }

  letGo(): void {
    this.hold = "gone"
  }
}
