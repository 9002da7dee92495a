// HTTP clients hang the whole request, credentials included, on their errors, and servers repeat what they were sent.
const HIDDEN = "[redacted]"
const SECRET_KEY = /authorization|cookie|password|passwd|secret|token$|api.?key/i
const SECRET_PARAMETER = new RegExp(`${SECRET_KEY.source}|^(key|sig)$|signature|credential`, "i")
/** A shorter value would turn up in ordinary words. */
const SHORTEST_SECRET = 8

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
          if (secret && secret.length >= SHORTEST_SECRET) this.known.add(secret)
        }
      }
    }
  }

  /** The text without those, and without the credentials of any URL in it. */
  text(given: string): string {
    let text = given
    for (const secret of this.known) text = text.replaceAll(secret, HIDDEN)
    return text
      .replace(/(:\/\/[^\s/@:]{0,256}:)[^\s/@]{1,1024}@/g, `$1${HIDDEN}@`)
      .replace(/([?&])([\w.-]{1,64})=[^\s&"'#]+/g, (whole, mark, name) =>
        SECRET_PARAMETER.test(name) ? `${mark}${name}=${HIDDEN}` : whole,
      )
  }

  /** For `JSON.stringify`. */
  readonly replacer = (key: string, value: unknown): unknown => {
    if (SECRET_KEY.test(key) && (typeof value === "string" || Array.isArray(value))) return HIDDEN
    return typeof value === "string" ? this.text(value) : value
  }
}
