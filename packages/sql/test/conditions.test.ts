import { expect, it } from "vitest"
import { Conditions, startsWith } from "../src/conditions.js"

it("leaves out a filter that was not given, and matches nothing for a NUL", () => {
  expect(new Conditions().and("flow = ?", undefined).sql).toBe("1 = 1")
  const { sql, params } = new Conditions().and("flow = ?", "f").and("owner = ?", "a\0b")
  expect([sql, params]).toEqual(["flow = ? AND 1 = 0", ["f"]])
})

it.each([
  ["ab", ["ab", "ac"]],
  ["a\ud7ff", ["a\ud7ff", "a\ue000"]],
  ["a\u{10ffff}", ["a\u{10ffff}", "b"]],
  ["\u{10ffff}", ["\u{10ffff}"]],
])("makes a range of the prefix %j, with no lone surrogate at its end", (prefix, bounds) => {
  expect(startsWith("id", prefix).slice(1)).toEqual(bounds)
})
