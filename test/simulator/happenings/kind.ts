import type { Random } from "../random.js"
import type { FlowCode, Node } from "../story.js"
import type { World } from "../world.js"

/** What a happening is generated with. */
export interface Plot {
  readonly random: Random
  /** The run that a call is about, and its flow. A fault gets any. */
  readonly run: string
  readonly flow: FlowCode
  /** A step that no flow has yet. */
  newLeaf(): Node
}

export interface Kind<Fields = object> {
  readonly weight: number
  /** Gives nothing if it makes no sense for this flow. */
  generate(plot: Plot): Fields | undefined
  /** A fault has passed when this resolves. */
  happen(world: World, fields: Fields): Promise<unknown>
}

export const kind = <Fields extends object>(entry: Kind<Fields>): Kind => entry as Kind
