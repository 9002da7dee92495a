import type { RunPatch, RunRow } from "@stillrun/ledger"

/**
 * Lets go of a run, in a write that also wakes it. The runs that a fast clock put off are found by their stamps, and a
 * write without events leaves none. So such a run is due from its last stamp.
 */
export const released = ({ epoch, updatedAt }: RunRow, events: ReadonlyArray<unknown>): RunPatch => ({
  worker: null,
  epoch: epoch + 1,
  dueAt: events.length === 0 ? updatedAt : undefined,
})
