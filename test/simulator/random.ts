/** A number in [0, 1) that depends only on the two given. */
export function mix(seed: number, count: number): number {
  let bits = (Math.imul(seed, 0x9e3779b1) + Math.imul(count, 0x85ebca77)) | 0
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d)
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b) + seed
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d)
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32
}

export class Random {
  private count = 0
  private readonly tastes = new Map<string, number>()

  constructor(private readonly seed: number) {}

  next(): number {
    return mix(this.seed, this.count++)
  }

  /** From `least` to `most`, both included. */
  int(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1))
  }

  chance(probability: number): boolean {
    return this.next() < probability
  }

  pick<const A>(...choices: ReadonlyArray<A>): A {
    return choices[this.int(0, choices.length - 1)] as A
  }

  /** Each seed leaves some features out and favours others, which makes rare meetings far more likely than even odds do. */
  taste(feature: string): number {
    if (!this.tastes.has(feature)) this.tastes.set(feature, this.pick(0, 0, 1, 1, 1, 3))
    return this.tastes.get(feature) as number
  }

  /** The value, about as often as `probability` says, by this seed's taste for the feature. */
  maybe<A>(feature: string, probability: number, value: () => A): A | undefined {
    return this.chance(probability * this.taste(feature)) ? value() : undefined
  }

  /** A key of the table, by its weight and this seed's taste. */
  weighted(table: Readonly<Record<string, { readonly weight: number }>>): string {
    const weights = Object.entries(table).map(([key, { weight }]) => [key, weight * (this.taste(key) + 1e-6)] as const)
    let left = this.next() * weights.reduce((sum, [, weight]) => sum + weight, 0)
    for (const [key, weight] of weights) {
      left -= weight
      if (left < 0) return key
    }
    return Object.keys(table)[0] as string
  }
}
