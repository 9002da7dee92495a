// Where definitions come from. Of several with one name, a saved one hides one from code, which hides a file.
import { didYouMean, InvalidInput, quote, type StoreUnavailable } from "@stillrun/core"
import * as Effect from "effect/Effect"
import type { Pipeline } from "./definition.js"
import { PipelineNotFound } from "./errors.js"
import { type Found, readFolder } from "./files.js"
import { DEFINITIONS, keyOf, type Records } from "./records.js"

/** Checks the `pipelines` option. Whether each is valid depends on the instance, and is checked at its start. */
export function checkPipelines(pipelines: unknown): ReadonlyArray<Found> {
  if (!Array.isArray(pipelines)) {
    throw new InvalidInput({ message: `pipelines must be an array of definitions, but it is ${quote(pipelines)}.` })
  }
  const names = new Set<string>()
  return pipelines.map((definition: Pipeline | undefined, index) => {
    const name = definition?.name
    if (typeof name !== "string" || name.trim() === "") {
      throw new InvalidInput({ message: `pipelines[${index}] must be an object with a name.` })
    }
    if (names.size === names.add(name).size) {
      throw new InvalidInput({ message: `Two of the pipelines have the name "${name}". Give one another.` })
    }
    return { name, source: "code", definition }
  })
}

const byName = (found: ReadonlyArray<Found>): Array<Found> =>
  [...new Map(found.map((one) => [one.name, one])).values()].sort((a, b) => (a.name < b.name ? -1 : 1))

export class Catalog {
  /** Those of the `pipelines` option. */
  given: ReadonlyArray<Found> = []

  constructor(
    private readonly records: Records,
    private readonly dir: string | undefined,
  ) {}

  /** The app's own, which every instance has. */
  own(): Effect.Effect<Array<Found>> {
    const { dir } = this
    const files = dir === undefined ? Effect.succeed([]) : Effect.promise(() => readFolder(dir))
    return Effect.map(files, (files) => byName([...files, ...this.given]))
  }

  all(instance: string): Effect.Effect<Array<Found>, StoreUnavailable> {
    return Effect.zipWith(this.own(), this.saved({ prefix: keyOf(instance, "") }), (own, saved) =>
      byName([...own, ...saved]),
    )
  }

  find(instance: string, name: string): Effect.Effect<Found, PipelineNotFound | StoreUnavailable> {
    return Effect.gen(this, function* () {
      const [saved] = yield* this.saved({ keys: [keyOf(instance, name)] })
      const isIt = (one: Found) => one.name === name
      const found = saved ?? this.given.find(isIt) ?? (yield* this.own()).find(isIt)
      if (found) return found
      const all = yield* this.all(instance)
      const names = all.map((one) => one.name)
      // Its name may be inside a file that cannot be read.
      const broken = all.find(({ unreadable }) => unreadable)?.unreadable
      const message = `There is no pipeline named ${quote(name)}.${didYouMean(name, names)}${broken ? ` But ${broken}` : ""}`
      return yield* new PipelineNotFound({ pipeline: name, message })
    })
  }

  private saved(query: { prefix: string } | { keys: Array<string> }): Effect.Effect<Array<Found>, StoreUnavailable> {
    return Effect.map(this.records.read(DEFINITIONS, query), (records) =>
      records.map(({ value }) => ({ name: value.name, source: "saved", definition: value })),
    )
  }
}
