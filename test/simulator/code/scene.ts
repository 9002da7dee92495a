import type { Execution, FlowContext } from "stillrun"
import type { Effect } from "stillrun/effect"
import type { Random } from "../random.js"
import { type Pass, placeOf, type RunRecord } from "../record.js"
import type { Input, Node } from "../story.js"
import type { World } from "../world.js"

export type Durable = Effect.Effect<unknown, unknown, Execution>

/** Where in a pass a node is being run. */
export interface Scene {
  readonly world: World
  readonly run: RunRecord
  readonly pass: Pass
  readonly input: Input
  readonly branch?: string | undefined
  /** The round of the enclosing loop, and the item of the nearest `forEach`. */
  readonly id?: number | undefined
  readonly item?: number | undefined
  async(ctx: FlowContext, node: Node, scene: Scene): Promise<unknown>
  effect(node: Node, scene: Scene): Durable
}

/** What a primitive is generated with. */
export interface Grower {
  readonly random: Random
  /** The flow being written, and those that it may launch without making a circle. */
  readonly flow: string
  readonly later: ReadonlyArray<string>
  parts(least: number, most: number): Array<Node>
  leaf(): Node
}

export interface Primitive<Options = object> {
  readonly weight: number
  /** It holds other nodes. */
  readonly nests?: true
  /** Its result is saved, so every pass must be told the same. This gives what to compare, and where it is saved. */
  readonly saved?: (node: Node, scene: Scene, value: unknown) => { readonly step: string; readonly value: unknown }
  generate(grower: Grower): Options & Pick<Node, "parts">
  async(ctx: FlowContext, node: Node & Options, scene: Scene): Promise<unknown>
  effect(node: Node & Options, scene: Scene): Durable
}

export const primitive = <Options extends object>(entry: Primitive<Options>): Primitive => entry as Primitive

export const stepOf = ({ name }: Pick<Node, "name">, { input, branch, id }: Scene): string =>
  placeOf(input.round, { branch, node: name, id })

export const underItsName: Primitive["saved"] = (node, scene, value) => ({ step: stepOf(node, scene), value })

/** The scene of one arm or item. */
export const inBranch = (scene: Scene, { name }: Node, label: string | number): Scene => ({
  ...scene,
  branch: `${scene.branch === undefined ? "" : `${scene.branch}/`}${name}/${label}`,
})
