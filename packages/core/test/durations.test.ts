import { toMillis } from "@stillrun/core"
import { expect, it } from "vitest"

it.each([
  ["250ms", 250],
  ["30s", 30_000],
  ["5m", 300_000],
  ["5 Minutes", 300_000],
  [" 5 min ", 300_000],
  ["1h30m", 5_400_000],
  ["1 hour 30 minutes", 5_400_000],
  ["1.5h", 5_400_000],
  ["7d", 604_800_000],
  ["PT5M", 300_000],
  ["P1DT1H0.5S", 90_000_500],
  ["1500 micros", 2],
])("takes the duration %j", (text, millis) => {
  expect(toMillis("It", text)).toBe(millis)
})

it.each(["1M", "P1M", "1h30M"])("refuses %j, which could mean months", (text) => {
  expect(() => toMillis("It", text)).toThrow("minutes or months")
})

it.each(["", "5", "-5m", "5 months", "P", "P1Y", "5m later", "1e3s"])("refuses %j", (text) => {
  expect(() => toMillis("It", text)).toThrow("It must be a duration")
})
