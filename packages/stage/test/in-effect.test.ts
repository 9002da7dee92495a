import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { defineFlow, defineStage, Runs, StepRunner, Stillrun, step, Triggers } from "stillrun"
import { SqliteStore } from "stillrun/sqlite"
import { expect, test } from "vitest"
import { freshFile } from "../../../test/support/apps.js"
import { project } from "../../../test/support/projects.js"

test("Stillrun.layer loads a folder, keeps the host's step runner and registers stages by layer", async () => {
  const dir = project({
    "flows/inbox.ts": `import { defineFlow } from "stillrun"
      export default defineFlow({ trigger: () => [{ key: "a", data: 2 }], run: (ctx, item) => ctx.child("sum", "sum", item.data) })`,
  })
  const double = defineStage({ name: "double", run: (n: number) => n * 2 })
  const sum = defineFlow({ name: "sum", workflow: (n: number) => step("double", n) })
  const live = Layer.merge(double.layer, sum.layer).pipe(
    Layer.provideMerge(Stillrun.layer({ dir })),
    Layer.provide([SqliteStore.layer({ filename: await freshFile() }), StepRunner.inProcess]),
  )
  const program = Effect.gen(function* () {
    const { started } = yield* (yield* Triggers).tick()
    return yield* (yield* Runs).result(started[0] ?? "")
  })
  expect(await Effect.runPromise(Effect.provide(program, live))).toBe(4)
})
