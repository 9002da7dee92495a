// The `http` tool. It follows redirects itself, because each of them must be checked against the allowed hosts.
import { isUtf8 } from "node:buffer"
import type { DurationInput } from "@stillrun/core"
import { checkInteger, checkOneOf, checkOptions, describeError, InvalidInput, quote, toMillis } from "@stillrun/core"
import { parseExactly, stringifyExactly } from "../exact-json.js"
import { refusal } from "../tools/guards.js"
import { defineTool, type Tool, type ToolApproval, type ToolContext } from "../tools/tool.js"
import { inputOf, text } from "./schemas.js"

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] as const
const MAX_REDIRECTS = 5

/** Options of `httpTool`. */
export interface HttpToolOptions {
  /** Such as `api.example.com`, `*.example.com` or `localhost:8080`. Without a port, only the scheme's own is allowed. */
  readonly hosts: ReadonlyArray<string>
  /** Default: `http`. */
  readonly name?: string | undefined
  /** With any but GET and HEAD, it is a write tool. Default: all. */
  readonly methods?: ReadonlyArray<(typeof METHODS)[number]> | undefined
  /** Sends this connector's token as a bearer token, and to no other origin after a redirect. Default: none. */
  readonly connector?: string | undefined
  /** For a whole call. Default: 30 seconds. */
  readonly timeout?: DurationInput | undefined
  /** The largest body of an answer. Default: 8 MiB. */
  readonly maxBytes?: number | undefined
  readonly approval?: ToolApproval | undefined
}

interface HttpInput {
  readonly url: string
  readonly method?: string
  readonly query?: Record<string, unknown>
  readonly headers?: Record<string, string>
  readonly body?: unknown
}

const portOf = ({ port, protocol }: URL) => port || (protocol === "https:" ? "443" : "80")

/** Whether a URL is at this host. Both go through `URL`, so every spelling of a host compares equal. */
function hostMatcher(entry: unknown): (url: URL) => boolean {
  const [, wildcard, host, port] =
    /^(\*\.)?([^\s/@*:?#\\]+|\[[\da-f:.]+\])(?::(\d+))?$/i.exec(String(entry).trim()) ?? []
  if (typeof entry !== "string" || host === undefined || !URL.canParse(`http://${host}`)) {
    const message = `${quote(entry)} is not a host. Write it as api.example.com, *.example.com or localhost:8080, with no scheme or path.`
    throw new InvalidInput({ message })
  }
  const { hostname } = new URL(`http://${host}`)
  return (url) =>
    (wildcard ? url.hostname.endsWith(`.${hostname}`) : url.hostname === hostname) &&
    (port === undefined ? url.port === "" : portOf(url) === port)
}

async function readBody(response: Response, maxBytes: number): Promise<unknown> {
  const chunks: Array<Uint8Array> = []
  let size = 0
  for await (const chunk of response.body ?? []) {
    size += chunk.length
    if (size > maxBytes) throw new Error(`its answer is over the limit of ${maxBytes} bytes`)
    chunks.push(chunk)
  }
  const type = response.headers.get("content-type") ?? ""
  // Servers put `charset=utf-8` and `charset=binary` on PDFs and images too, so neither shows that it is text.
  const [bytes, charset] = [Buffer.concat(chunks), /charset="?(?!utf-?8|binary)([\w-]+)/i.exec(type)?.[1]]
  const claimsText = charset !== undefined || /^text\/|^[^;]*[/+]json\b/i.test(type)
  if (response.ok && !claimsText && !isUtf8(bytes)) return new Uint8Array(bytes)
  const body = new TextDecoder(charset).decode(bytes)
  return response.ok && body !== "" && /^[^;]*[/+]json\b/i.test(type) ? parseExactly(body) : body
}

/** A tool that makes HTTP requests to `hosts` and no others, redirects included. It gives `{ status, headers, body }`. */
export function httpTool(options: HttpToolOptions): Tool {
  const known = ["hosts", "name", "methods", "connector", "timeout", "maxBytes", "approval"]
  checkOptions("httpTool", options ?? null, known)
  const { hosts, name = "http", methods = METHODS, connector, approval } = options
  if (!Array.isArray(hosts)) {
    throw new InvalidInput({ message: `hosts of httpTool must be an array, but it is ${quote(hosts)}.` })
  }
  const matchers = hosts.map(hostMatcher)
  const timeout = Math.min(toMillis("timeout of httpTool", options.timeout ?? 30_000), 2 ** 31 - 1)
  const maxBytes = checkInteger("maxBytes of httpTool", options.maxBytes ?? 8 * 1024 * 1024)
  const isRead = (method: string) => method === "GET" || method === "HEAD"
  for (const method of methods) checkOneOf("A method of httpTool", method, METHODS)

  function checkUrl(url: URL, how: string): URL {
    if (url.protocol !== "http:" && url.protocol !== "https:") throw refusal(`${how} ${url.protocol}, not to http(s).`)
    if (url.username || url.password) throw refusal(`${how} a URL with credentials in it. Use a connector.`)
    if (matchers.some((matches) => matches(url))) return url
    throw refusal(
      `${how} ${url.host}, which is not allowed. The app has to list it: httpTool({ hosts: ["${url.host}"] }).`,
    )
  }

  async function send(first: URL, request: RequestInit): Promise<Response> {
    for (let [url, hops] = [first, 0]; ; hops++) {
      const response = await fetch(url, { ...request, redirect: "manual" })
      const location = response.headers.get("location")
      if (location === null || ![301, 302, 303, 307, 308].includes(response.status)) return response
      await response.body?.cancel()
      if (hops === MAX_REDIRECTS) throw new Error(`it was redirected more than ${MAX_REDIRECTS} times`)
      const next = checkUrl(new URL(location, url), `${url.host} redirects to`)
      const becomesGet =
        response.status === 303 ? request.method !== "HEAD" : response.status < 303 && request.method === "POST"
      if (becomesGet) request = { ...request, method: "GET", body: null }
      // Any header may hold a key that was meant for the first origin.
      if (next.origin !== url.origin) {
        const type = new Headers(request.headers).get("content-type")
        request = { ...request, headers: type === null ? {} : { "content-type": type } }
      }
      url = next
    }
  }

  async function run({ method = "GET", query = {}, body, ...input }: HttpInput, context: ToolContext) {
    checkOneOf("method", method, methods)
    if (!URL.canParse(input.url)) throw new Error(`${quote(input.url)} is not a URL. It must start with https://.`)
    const url = checkUrl(new URL(input.url), "The request goes to")
    for (const [key, values] of Object.entries(query)) {
      url.searchParams.delete(key)
      for (const value of [values].flat()) if (value !== null) url.searchParams.append(key, String(value))
    }
    const isBytes = body instanceof Uint8Array
    const isJson = body !== undefined && typeof body !== "string" && !isBytes
    const headers = new Headers({
      ...(isJson && { "content-type": "application/json" }),
      ...(isBytes && { "content-type": "application/octet-stream" }),
      ...(!isRead(method) && { "idempotency-key": context.idempotencyKey }),
    })
    for (const [key, value] of Object.entries(input.headers ?? {})) headers.set(key, value)
    if (connector !== undefined) headers.set("authorization", `Bearer ${await context.connector(connector).token()}`)
    // The query stays out of messages, because it may hold a key.
    const what = `${method} ${url.origin}${url.pathname}`
    const deadline = AbortSignal.timeout(timeout)
    try {
      const signal = AbortSignal.any([context.signal, deadline])
      const response = await send(url, {
        method,
        headers,
        signal,
        body: isJson ? stringifyExactly(body) : ((body as BodyInit | undefined) ?? null),
      })
      const answer = await readBody(response, maxBytes)
      if (!response.ok) throw new Error(`it answered ${response.status} ${String(answer).slice(0, 2000)}`.trim())
      const kept = [...response.headers].filter(([key]) => key !== "set-cookie")
      return { status: response.status, headers: Object.fromEntries(kept), body: answer }
    } catch (error) {
      if ((error as Error).name === "ToolRefused") throw error
      const why = deadline.aborted ? `it took over ${timeout} ms` : describeError((error as Error).cause ?? error)
      throw new Error(`${what} failed: ${why}`)
    }
  }

  return defineTool<HttpInput>({
    name,
    description: `Makes an HTTP request, and gives { status, headers, body }. Allowed hosts: ${hosts.join(", ") || "none"}.`,
    scope: methods.every(isRead) ? "read" : "write",
    connector,
    approval,
    input: inputOf(["url"], {
      url: text("An http or https URL."),
      method: { enum: methods, description: "Default: GET." },
      query: { type: "object", description: "Added to the URL's query. An array repeats its key." },
      headers: { type: "object", additionalProperties: { type: "string" } },
      body: { description: "Text and bytes are sent as they are, and anything else as JSON." },
    }),
    run,
  })
}
