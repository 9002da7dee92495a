// The changes that docs/deploying.md lets a deploy make under unfinished runs. Each replaces one node.
import type { Node } from "../story.js"
import type { WorkNode } from "./work.js"

export interface Change {
  readonly edit: string
  /** The name of the node. */
  readonly node: string
  /** A step that is new to the flow. */
  readonly added: Node
  /** It goes after the node, not before it. */
  readonly after?: boolean | undefined
  readonly namesake?: boolean | undefined
}

export interface Edit {
  readonly weight: number
  /** The new code can still reach every step that a run has saved, without running one. */
  readonly keepsSteps?: true
  /** The manual says that it sets a run aside. */
  readonly setsAside?: true
  /** The code is registered beside the old, under the next version. */
  readonly newVersion?: true
  fits(node: WorkNode): boolean
  apply(node: WorkNode, change: Change): WorkNode | undefined
}

const isWork = ({ op }: Node) => op === "activity"
const any = () => true

const beside = (node: Node, added: Node, { after }: Change): Node => ({
  op: "inOrder",
  name: `${added.name}+`,
  parts: after ? [node, added] : [added, node],
})

export const EDITS: Readonly<Record<string, Edit>> = {
  add: { weight: 3, fits: any, apply: (node, change) => beside(node, change.added, change) },
  addPatched: {
    weight: 4,
    keepsSteps: true,
    fits: any,
    apply(node, change) {
      const { added, namesake } = change
      const guard = { op: "patched", name: `${added.name}?`, namesake, parts: [added] }
      return beside(node, guard, change)
    },
  },
  remove: { weight: 2, fits: any, apply: () => undefined },
  reorder: {
    weight: 2,
    fits: ({ parts = [] }) => parts.length > 1,
    apply: (node) => ({ ...node, parts: node.parts?.toReversed() }),
  },
  rename: { weight: 1, fits: any, apply: (node, { added }) => ({ ...node, name: added.name }) },
  changeKind: { weight: 0.7, setsAside: true, fits: isWork, apply: ({ name }) => ({ op: "sleep", name }) },
  tighten: { weight: 0.7, setsAside: true, fits: isWork, apply: (node) => ({ ...node, tightened: true }) },
  mend: { weight: 1, keepsSteps: true, fits: isWork, apply: (node) => ({ ...node, fails: undefined }) },
  changeAmount: {
    weight: 3,
    keepsSteps: true,
    fits: ({ approval }) => approval !== undefined,
    apply: (node) => ({ ...node, approval: node.approval && node.approval * 100 }),
  },
  newVersion: { weight: 1, keepsSteps: true, newVersion: true, fits: any, apply: (_, { added }) => added },
}

/** An arm of a race keeps its key whatever becomes of its code, and a race keeps its arms. */
export function edited(parts: ReadonlyArray<Node>, change: Change, parent?: Node): Array<Node> {
  const edit = EDITS[change.edit] as Edit
  return parts.flatMap((node) => {
    if (node.name !== change.node || !edit.fits(node))
      return node.parts ? { ...node, parts: edited(node.parts, change, node) } : node
    const changed = edit.apply(node, change)
    const isArm = parent?.op === "race" || parent?.op === "nativeRace"
    if (!isArm || changed?.name === node.name) return changed ?? []
    return { op: "inOrder", name: node.name, parts: changed ? [changed] : [] }
  })
}
