// After a deploy, the ledger may have steps open that the code does not get to. Nothing would ever end them, so once the
// run only waits they are withdrawn. One that the code comes to later opens again, with its deadline and its attempts.
import { refOf, type SavedStep } from "../history/saved-steps.js"
import { child } from "../kinds/child.js"
import type { PassView } from "../kinds/kind.js"
import type { Replay } from "./replay.js"
import { Step, type StepOf } from "./step.js"
import type { Steps } from "./steps.js"

export class LeftBehind {
  private readonly candidates: Set<SavedStep>

  constructor(private readonly pass: PassView & { readonly replay: Replay; readonly steps: Steps }) {
    this.candidates = new Set(pass.run.history.steps.open)
  }

  /** Gives whether it wrote anything. */
  withdraw(): boolean {
    const { replay, steps, run } = this.pass
    // A pinned flow is in a sleep of Effect's, and may get further.
    if (this.candidates.size === 0 || run.turns.isPinned || !run.journal.empty) return false
    for (const saved of this.candidates) {
      const { key, kind, open, news, childEnding } = saved
      const isLeft = open && !replay.open.has(key) && kind !== "for_each" && kind !== "race"
      // A child goes on, since the code may yet want its result.
      if (isLeft && kind === "child" && !news) continue
      this.candidates.delete(saved)
      if (!isLeft) continue
      // Only the kind of the request is read.
      const step = new Step(key, refOf(saved.ref), { kind } as StepOf<"child">["request"], undefined, () => {})
      if (news?.kind === "child_ended" && !childEnding) child.hear?.(this.pass, step, news)
      else steps.withdraw(step, "waiting")
    }
    return !run.journal.empty
  }
}
