import { checkOptions, FlowMisuse, hasTag, InvalidInput, quote } from "@stillrun/core"
import { StepRunner } from "@stillrun/flow"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { LiteApp } from "./app.js"
import { APP_OPTIONS, type AppOptions, assembleOrReload } from "./assemble.js"
import type { Feature } from "./feature.js"

/** Options of the small `open`. */
export interface LiteOptions<Features extends ReadonlyArray<Feature> = ReadonlyArray<Feature>> extends AppOptions {
  /** `withTriggers()`, `withStages()` and `withPipelines()`, each from its own package. Default: none. */
  readonly features?: Features | undefined
}

/** The methods that these features add. */
type MethodsOf<Features> = Features extends readonly [Feature<infer Methods>, ...infer Rest]
  ? Methods & MethodsOf<Rest>
  : unknown

/** Each stands on those before it. */
const ORDER = ["stages", "triggers", "pipelines"]

const lacking = (what: string, call: string, from: string): string =>
  `${what}, which this app lacks. Give open() features: [${call}()], from "@stillrun/${from}".`

const noStages = Layer.succeed(StepRunner, {
  run: ({ name }) =>
    Effect.die(new FlowMisuse({ message: lacking(`step "${name}" needs stages`, "withStages", "stage") })),
})

function checkFeatures(features: ReadonlyArray<Feature> = []): ReadonlyArray<Feature> {
  const given: unknown = features
  if (!Array.isArray(given) || !given.every((feature) => hasTag(feature, "Feature"))) {
    throw new InvalidInput({
      message: `features must be an array such as [withTriggers()], but it is ${quote(features)}.`,
    })
  }
  const names = features.flatMap(({ parts }) => parts.names)
  const twice = names.find((name, index) => names.indexOf(name) !== index)
  if (twice) throw new InvalidInput({ message: `features has ${twice} twice.` })
  if (names.includes("pipelines") && !names.includes("triggers")) {
    throw new InvalidInput({ message: lacking("Pipelines need triggers", "withTriggers", "triggers") })
  }
  const place = ({ parts }: Feature) => ORDER.indexOf(parts.names[0] ?? "")
  return features.toSorted((a, b) => place(a) - place(b))
}

/**
 * The root's `open`, with flows, decisions and only the `features` that it is given. Unless `worker` is false, it takes
 * up every unfinished run of its flows, and keeps the process alive until `close` or `drain`.
 */
export async function open<const Features extends ReadonlyArray<Feature> = []>(
  options: LiteOptions<Features> = {},
): Promise<LiteApp & MethodsOf<Features>> {
  checkOptions("open", options, [...APP_OPTIONS, "features"])
  const features = checkFeatures(options.features)
  const has = (name: string) => features.some(({ parts }) => parts.names.includes(name))
  const app = await assembleOrReload(options, {
    features,
    base: has("stages") ? Layer.empty : noStages,
    checkFlow({ name, trigger, schedule }) {
      if (has("triggers") || options.worker === false || (trigger ?? schedule) === undefined) return
      throw new InvalidInput({
        message: lacking(`Flow "${name}" starts itself and so needs triggers`, "withTriggers", "triggers"),
      })
    },
  })
  return app as LiteApp & MethodsOf<Features>
}
