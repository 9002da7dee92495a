import { defineFlow, open } from "stillrun"
import { Effect } from "stillrun/effect"
import { nodeHandler } from "stillrun/http"
import { testApp } from "stillrun/testing"

const double = defineFlow({ name: "double", run: (ctx, n: number) => ctx.activity("double", () => n * 2) })
const one = defineFlow({ name: "one", workflow: () => Effect.succeed(1) })

export async function main(): Promise<number> {
  const app = await open({ flows: [double, one] })
  nodeHandler(await testApp({}), { authorize: () => undefined })
  // @ts-expect-error: the input is a number.
  await app.launch(double, "21")
  return (await app.launch(double, 21)).result()
}
