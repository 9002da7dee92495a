// A host's own Effect, in its own runtime and in an app's.
import { Effect, Layer, Schema } from "effect"
import { activity, defineFlow, open, Runs, Stillrun } from "stillrun"
import { SqliteStore } from "stillrun/sqlite"

const double = defineFlow({
  name: "double",
  input: Schema.Number,
  workflow: (n) => activity("double", Effect.succeed(n * 2)),
})

const live = double.layer.pipe(
  Layer.provideMerge(Stillrun.layer()),
  Layer.provide(SqliteStore.layer({ filename: ":memory:" })),
)
const launch = Effect.flatMap(Runs, (runs) => Effect.flatMap(runs.launch(double, 21), (run) => run.result()))
const inHost: number = await Effect.runPromise(Effect.provide(launch, live))

const app = await open({ store: ":memory:", flows: [double] })
const run = await app.launch(double, 21)
console.log(inHost, await run.result(), ...(JSON.stringify(await app.logs(run.id)).match(/versioned/g) ?? []))
await app.close()
