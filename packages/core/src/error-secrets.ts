// HTTP clients hang the whole request, credentials included, on their errors, and servers repeat what they were sent.
import { mayBeSecret, REDACTED, redact } from "./redact.js"

const SECRET_KEY = /authorization|cookie|password|passwd|secret|token$|api.?key/i
const SECRET_PARAMETER = new RegExp(`${SECRET_KEY.source}|^(key|sig)$|signature|credential`, "i")

type Fields = Readonly<Record<string, unknown>> | undefined

export class ErrorRedactor {
  private readonly known = new Set<string>()

  /** Notes the credentials of the request that an error is about. */
  learnFrom(error: NonNullable<Fields>): void {
    for (const request of [error.config, error.options, error.request] as Array<Fields>) {
      for (const holder of [request?.headers, request?.auth, request?.params]) {
        const entries = holder instanceof Headers ? [...holder] : Object.entries(Object(holder))
        for (const [key, value] of entries) {
          const secret = typeof value === "string" && SECRET_KEY.test(key) ? value.split(" ").at(-1) : undefined
          if (secret && mayBeSecret(secret)) this.known.add(secret)
        }
      }
    }
  }

  /** The text without those, and without the credentials of any URL in it. */
  text(given: string): string {
    return redact(given, [...this.known])
      .replace(/(:\/\/[^\s/@:]{0,256}:)[^\s/@]{1,1024}@/g, `$1${REDACTED}@`)
      .replace(/([?&])([\w.-]{1,64})=[^\s&"'#]+/g, (whole, mark, name) =>
        SECRET_PARAMETER.test(name) ? `${mark}${name}=${REDACTED}` : whole,
      )
  }

  /** For `JSON.stringify`. */
  readonly replacer = (key: string, value: unknown): unknown => {
    if (SECRET_KEY.test(key) && (typeof value === "string" || Array.isArray(value))) return REDACTED
    return typeof value === "string" ? this.text(value) : value
  }
}
