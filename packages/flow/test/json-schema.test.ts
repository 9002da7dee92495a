import { jsonSchemaOf } from "@stillrun/flow"
import * as Schema from "effect/Schema"
import { expect, it } from "vitest"
import { z } from "zod"

const takesText = { type: "object", required: ["count"], properties: { count: { type: "string" } } }

it("describes what an Effect schema or a Standard Schema takes, not what it gives", () => {
  const count = Schema.transform(Schema.String, Schema.Number, { decode: Number, encode: String })
  expect(jsonSchemaOf(Schema.Struct({ count }))).toMatchObject(takesText)
  expect(jsonSchemaOf(z.object({ count: z.string().transform(Number) }))).toMatchObject(takesText)
})

it("writes the draft that is asked for, and throws for a type that has no JSON", () => {
  expect(jsonSchemaOf(z.string()).$schema).toContain("draft-07")
  expect(jsonSchemaOf(z.string(), "draft-2020-12").$schema).toContain("2020-12")
  expect(() => jsonSchemaOf(Schema.BigIntFromSelf)).toThrow()
})
