import { StoreUnavailable } from "@stillrun/core"
import type { Fault } from "@stillrun/sql"
import * as Effect from "effect/Effect"
import pg from "pg"
import { codeOf } from "./dialect.js"

const malformed = new StoreUnavailable({
  message:
    "The PostgreSQL URL is malformed. It should look like postgres://user:password@host:5432/database, with any of @ : / ? # % in the password percent-encoded.",
})

/** Names the database for error messages, from the parts of its URL that hold no secret. */
export function describeUrl(text: unknown): Effect.Effect<string, StoreUnavailable> {
  // A URL for a Unix socket has a user but no host.
  const whole = String(text).replace("@/", "@localhost/")
  if (!/^postgres(ql)?:\/\//i.test(whole) || !URL.canParse(whole)) return Effect.fail(malformed)
  const url = new URL(whole)
  // An @ after the host means that a bare / ? or # cut the password in two, and the rest would be printed.
  if (`${url.pathname || url.search}${url.hash}`.includes("@")) return Effect.fail(malformed)
  return Effect.succeed(`PostgreSQL at ${url.searchParams.get("host") ?? url.host}${url.pathname}`)
}

/** The schema that a URL names as Prisma's do, which `pg` ignores. */
export const schemaOfUrl = (url: string | undefined): string | undefined =>
  new URLSearchParams(url?.split("#")[0]?.split("?")[1]).get("schema") || undefined

/** `pg` lets any TLS parameter of a URL replace the whole of `ssl`. Here `ssl` adds to them. It may throw. */
export function withTls(connectionString: string | undefined, ssl: pg.ClientConfig["ssl"]): pg.ClientConfig {
  const [base, query] = connectionString?.split("?") ?? []
  if (typeof ssl !== "object" || query === undefined) return { connectionString, ssl }
  const rest = query.split("&").filter((parameter) => !/^ssl(mode|cert|key|rootcert)?=/.test(parameter))
  const ofUrl: unknown = new pg.Client({ connectionString }).ssl
  // `pg` makes a private key not enumerable.
  const entries = [ofUrl, ssl].flatMap((settings) =>
    typeof settings === "object" && settings !== null
      ? Object.getOwnPropertyNames(settings).map((name) => [name, Reflect.get(settings, name)])
      : [],
  )
  return { connectionString: `${base}?${rest.join("&")}`, ssl: Object.fromEntries(entries) }
}

const ADVICE: Record<string, string> = {
  "28P01": "Check the user and password in the URL.",
  "3D000": "Create the database first: stillrun creates only its tables.",
  "42501":
    "The user needs the right to create tables when stillrun first opens a database, and after an upgrade. Or run `stillrun schema` as one who has it, and grant this one the use of the tables.",
  ECONNREFUSED: "Check the host and port, and that the server is running.",
  ENOTFOUND: "Check the host name.",
}

/** What a fault while opening means to a person. */
export function explain({ cause, message }: Fault): string {
  return `${message}. ${ADVICE[codeOf(cause) || codeOf((cause as Error | undefined)?.cause)] ?? ""}`.trim()
}
