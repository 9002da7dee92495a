import { mayBeSecret, REDACTED, redact } from "@stillrun/core"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { GitHub } from "./github.js"

const GITHUB_TOKENS = /^(GH|GITHUB)_(ENTERPRISE_)?TOKEN$/i
const WITHHELD = /(^|_)API_KEY$|^ANTHROPIC_AUTH_TOKEN$|^STILLRUN_(LEDGER|KEYS|TOKEN)$/i
const URL_CREDENTIALS = /(?<=https?:\/\/)[^\s/@"]{1,500}(?=@)/g

const hostTokens = (): Array<string> =>
  Object.entries(process.env).flatMap(([name, value = ""]) =>
    GITHUB_TOKENS.test(name) && mayBeSecret(value.trim()) ? [value.trim()] : [],
  )

/** A function that blanks out GitHub tokens, wherever they were given, and the credentials in URLs. */
export const redactor: Effect.Effect<(text: string) => string> = Effect.map(Effect.serviceOption(GitHub), (github) => {
  const tokens = hostTokens()
  return (text) =>
    redact(Option.isSome(github) ? github.value.redact(text) : text, tokens).replace(URL_CREDENTIALS, REDACTED)
})

/**
 * The environment of an agent, or of a command that runs an agent's code: the host's, less API keys and stillrun's own
 * secrets, plus `configured`. No variable that holds a GitHub token is passed on, whatever its name.
 */
export const untrustedEnv = (
  configured: Readonly<Record<string, string>>,
): Effect.Effect<Record<string, string | undefined>> =>
  Effect.map(Effect.serviceOption(GitHub), (github) => {
    const host = Object.entries(process.env)
    const tokens = hostTokens()
    const holdsToken = (name: string, value = ""): boolean =>
      GITHUB_TOKENS.test(name) ||
      tokens.some((token) => value.includes(token)) ||
      Option.exists(github, ({ redact }) => redact(value) !== value)
    const all = [...host.filter(([name]) => !WITHHELD.test(name)), ...Object.entries(configured)]
    return Object.fromEntries(all.filter(([name, value]) => !holdsToken(name, value)))
  })
