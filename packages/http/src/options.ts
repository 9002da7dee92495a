import type { IncomingMessage } from "node:http"
import { checkInteger, checkName, checkOptions, InvalidInput, quote } from "@stillrun/core"
import { type Hook, hooksOf, type Later, type Webhook } from "./webhooks/options.js"

/** Who makes a request. An admin reaches every run, an owner only their own. Each change records `id` as its `by`. */
export type Caller =
  | { readonly id: string; readonly admin: true; readonly owner?: undefined }
  | { readonly id: string; readonly owner: string; readonly admin?: false | undefined }

/** The console's built files: `webConsole` of `stillrun/console`. */
export interface ConsoleFiles {
  readonly read: (path: string) => Promise<{ readonly type: string; readonly body: Uint8Array } | undefined>
}

/** Options of `fetchHandler` and `nodeHandler`. */
export interface HttpOptions {
  /**
   * Who the request is from, or `undefined` for 401. It must not read the body. Under `nodeHandler`, `message` is
   * Node's own request, with whatever earlier middleware put on it. A stream is authorized once, when it opens.
   */
  readonly authorize: (request: Request, message: IncomingMessage | undefined) => Later<Caller | undefined>
  /** Where it is mounted, such as `/stillrun`. Default: the root, or under Express the path of `use`. */
  readonly basePath?: string | undefined
  /** Serves the web console at the base path. Default: only the API is served. */
  readonly console?: ConsoleFiles | undefined
  /** The names of the flows that an owner may see and launch. An admin has all. Default: all. */
  readonly flows?: ReadonlyArray<string> | undefined
  /** Other origins whose pages may call the API, such as `https://admin.example.com`. Default: none. */
  readonly origins?: ReadonlyArray<string> | undefined
  /** What `POST /webhook/<token>` does, by token. Default: only the tokens of `pipelines.createWebhook` are known. */
  readonly webhooks?: Readonly<Record<string, Webhook>> | undefined
  /** The largest request body in bytes. Default: the app's `limits.valueBytes`, which is 16 MiB. */
  readonly bodyLimit?: number | undefined
}

/** The options, checked. `basePath` is empty or starts with a slash, and is encoded as in a URL. */
export interface Settings extends HttpOptions {
  readonly basePath: string
  readonly origins: ReadonlyArray<string>
  readonly hooks: ReadonlyMap<string, Hook>
}

const refuse = (option: string, expected: string, value: unknown) =>
  new InvalidInput({ message: `${option} must be ${expected}, but it is ${quote(value)}.` })

function listOf(option: string, value: unknown, check: (item: string) => string): Array<string> {
  if (!Array.isArray(value)) throw refuse(option, "an array of strings", value)
  return value.map((item) => check(checkName(`Each of ${option}`, item)))
}

function checkOrigin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (url && url.href === `${url.origin}/` && !text.includes("*")) return url.origin
  throw refuse("Each of origins", 'a scheme and a host, such as "https://admin.example.com"', text)
}

function checkBasePath(path: unknown): string {
  if (typeof path !== "string" || /[?#*\\]|\/\/|\/:/.test(path)) {
    throw refuse("basePath", 'a plain path, such as "/stillrun"', path)
  }
  return new URL(path.trim().replace(/^\/?/, "/"), "http://localhost").pathname.replace(/\/$/, "")
}

/** Throws `InvalidInput` for a bad option, so that a mistake shows at start-up. */
export function settingsOf(what: string, options: HttpOptions): Settings {
  checkOptions(what, options, ["authorize", "basePath", "console", "flows", "origins", "webhooks", "bodyLimit"])
  if (typeof options?.authorize !== "function") {
    throw new InvalidInput({
      message: `${what} needs authorize, a function from a request to { id, admin: true }, { id, owner } or undefined.`,
    })
  }
  const { basePath = "", console: files, flows, origins = [], webhooks = {}, bodyLimit } = options
  if (files !== undefined && typeof files?.read !== "function") {
    throw refuse("console", 'webConsole from "stillrun/console"', files)
  }
  if (bodyLimit !== undefined) checkInteger("bodyLimit", bodyLimit)
  return {
    ...options,
    basePath: checkBasePath(basePath),
    flows: flows === undefined ? undefined : listOf("flows", flows, String),
    origins: listOf("origins", origins, checkOrigin),
    hooks: hooksOf(webhooks),
  }
}
