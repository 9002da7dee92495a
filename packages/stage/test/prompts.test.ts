import { ConfigDir, type PromptValues } from "@stillrun/flow"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { activity, defineFlow, renderPrompt } from "stillrun"
import { expect, test } from "vitest"
import { openApp } from "../../../test/support/apps.js"
import { project } from "../../../test/support/projects.js"

const render = (text: string | Buffer, values: PromptValues = {}, name = "p") =>
  renderPrompt(name, values).pipe(
    Effect.provideService(ConfigDir, project({ "prompts/p.md": text })),
    Effect.merge,
    Effect.runSync,
  )

test.each([
  ["{{a}} {{ a.b_1 }} {{n}}", { a: "x", "a.b_1": "y", n: 0 }, "x y 0"],
  ["{{list}}\n{{empty}}", { list: ["a", 2], empty: [] }, "- a\n- 2\n- none"],
  ["[{{none}}{{some}}]", { none: Option.none(), some: Option.some("s") }, "[s]"],
  ["{{missing}} {{constructor}} {{a-b}}", {}, "{{missing}} {{constructor}} {{a-b}}"],
  ["{{a}} {{b}}", { a: "{{b}} $& $1", b: "b" }, "{{b}} $& $1 b"],
  ["\uFEFFé {{\u00a0a }}\r\nnext\r\n", { a: "x" }, "é x\nnext\n"],
])("renders %j", (text, values, expected) => {
  expect(render(text, values)).toBe(expected)
})

test("a missing file, another encoding and a path as a name are StepFailed", () => {
  expect(render("", {}, "absent")).toMatchObject({
    _tag: "StepFailed",
    message: expect.stringContaining("/prompts/absent.md"),
  })
  expect(render("", {}, "../settings")).toMatchObject({ message: expect.stringContaining("separator") })
  for (const bytes of [
    Buffer.from("\uFEFFhi", "utf16le"),
    Buffer.from("hi", "utf16le"),
    Buffer.from("café", "latin1"),
  ]) {
    expect(render(bytes)).toMatchObject({ _tag: "StepFailed", message: expect.stringMatching(/p\.md is not UTF-8/) })
  }
})

test("async flows and activities read the prompts of the app's folder", async () => {
  const a = defineFlow({
    name: "a",
    run: async (ctx) =>
      ctx.activity(
        "echo",
        (
          (text) => () =>
            text
        )(await ctx.renderPrompt("p", { who: "A" })),
      ),
  })
  const b = defineFlow({ name: "b", workflow: () => activity("render", renderPrompt("p", { who: "B" })) })
  const app = await openApp({ dir: project({ "prompts/p.md": "Hi {{who}}" }), flows: [a, b] })
  expect([await (await app.launch(a, undefined)).result(), await (await app.launch(b, undefined)).result()]).toEqual([
    "Hi A",
    "Hi B",
  ])
})
