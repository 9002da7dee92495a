import { describe, expect, it } from "vitest"
import { hasRelease } from "./support/released.js"

describe.skipIf(!hasRelease)("the check against the released surface", () => {
  it.each([
    ["Exports", /^stillrun open$/, "stillrun start", "stillrun open"],
    ["Commands", "  --dedupe key", "  --once key", "--dedupe"],
    ["Routes", " body:force", "", "body:force"],
    ["Types", "  close(): Promise<void>;\n", "", "close()"],
    ["Types", "readonly dedupe?:", "readonly dedupe:", "dedupe?:"],
    ["Types", " | Waiter", "", "Waiter"],
  ])("notices a loss among the %s: %s", async (title, found, put, named) => {
    const { lostFrom, released } = await import("../scripts/surface/released.mjs")
    const changed = released[title].map((entry: string) => entry.replace(found, put))
    expect(lostFrom(title, released[title])).toEqual([])
    expect(lostFrom(title, changed).join("\n")).toContain(named)
  })
})
