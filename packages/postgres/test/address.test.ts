import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { describeUrl, schemaOfUrl } from "../src/address.js"

const described = (url: string) =>
  Effect.runSync(Effect.catchAll(describeUrl(url), ({ message }) => Effect.succeed(message)))

it("names a database without its password", () => {
  expect(described("postgres://app:hunter2@localhost:5432/shop")).toBe("PostgreSQL at localhost:5432/shop")
  expect(described("postgres://app:hunter2@/shop?host=/run/pg")).toBe("PostgreSQL at /run/pg/shop")
})

it.each(["/", "?", "#"])("refuses a password with a bare %s, and prints no part of it", (character) => {
  const message = described(`postgres://app:123${character}hunter2@localhost/shop`)
  expect(message).toContain("malformed")
  expect(message).not.toMatch(/123|hunter2/)
})

it("reads the schema of a URL as Prisma writes it", () => {
  expect(schemaOfUrl("postgres://localhost/shop?sslmode=require&schema=jobs")).toBe("jobs")
  expect(schemaOfUrl("postgres://localhost/shop?schema=")).toBeUndefined()
})
