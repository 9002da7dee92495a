import type { DurationInput } from "@stillrun/core"
import { checkInteger, checkName, checkOptions, InvalidInput, toMillis } from "@stillrun/core"
import { checkApproval, type ToolApproval, type ToolSession, type ToolSource } from "../tools/tool.js"

/** Options of `mcpTools`. Give one of `command`, `url` and `transport`. */
export interface McpOptions {
  /** Its tools are named `<name>.<tool>`. */
  readonly name: string
  /** A program to talk to over stdio. It gets `env`, and of this process's variables only a few such as `PATH`. */
  readonly command?: string | undefined
  readonly args?: ReadonlyArray<string> | undefined
  readonly env?: Readonly<Record<string, string>> | undefined
  readonly cwd?: string | undefined
  /** A Streamable HTTP endpoint. */
  readonly url?: string | URL | undefined
  readonly headers?: Readonly<Record<string, string>> | undefined
  /** Makes a client `Transport` of the MCP SDK, once for each connection. */
  readonly transport?: (() => object | PromiseLike<object>) | undefined
  /** With it, each tool that the server does not mark as read-only needs write consent for this id. Default: none. */
  readonly connector?: string | undefined
  /** Asks a person before a call: of any tool, or of those in the list, by the server's names. Default: false. */
  readonly approval?: ToolApproval | ReadonlyArray<string> | undefined
  /** Calls at once. Each has a connection to itself, so that an elicitation reaches the right owner. Default: 1. */
  readonly connections?: number | undefined
  /** For connecting and for listing the tools. A call has its step's `timeout`. Default: 30 seconds. */
  readonly timeout?: DurationInput | undefined
}

const OPTIONS = [
  ...["name", "command", "args", "env", "cwd", "url", "headers", "transport"],
  ...["connector", "approval", "connections", "timeout"],
]

/**
 * The tools of an MCP server, to list among `tools`. The server is started when it is first needed, again after it has
 * died, and stopped with the app. Its elicitations become decisions.
 */
export function mcpTools(options: McpOptions): ToolSource {
  checkOptions("mcpTools", options ?? null, OPTIONS)
  const name = checkName("The name of mcpTools", options.name, 64)
  const what = `MCP server "${name}"`
  const { command, url, transport, approval, connector } = options
  if (name.includes(".")) throw new InvalidInput({ message: `The name of ${what} must not hold a dot.` })
  if ([command, url, transport].filter((way) => way !== undefined).length !== 1) {
    throw new InvalidInput({ message: `Give ${what} exactly one of command, url and transport.` })
  }
  if (url !== undefined && !URL.canParse(url)) {
    throw new InvalidInput({ message: `The url of ${what} must be a URL, such as https://example.com/mcp.` })
  }
  if (connector !== undefined) checkName(`connector of ${what}`, connector)
  if (!Array.isArray(approval)) checkApproval(what, approval)
  const settings = {
    ...options,
    connections: checkInteger(`connections of ${what}`, options.connections ?? 1),
    timeout: toMillis(`timeout of ${what}`, options.timeout ?? 30_000),
    approvalOf: (tool: string) =>
      Array.isArray(approval) ? approval.includes(tool.slice(name.length + 1)) : (approval as ToolApproval | undefined),
  }
  return {
    _tag: "ToolSource",
    name,
    approvalOf: settings.approvalOf,
    open() {
      let session: Promise<ToolSession> | undefined
      return {
        async list() {
          session ??= import("./session.js").then(({ McpSession }) => new McpSession(settings))
          return (await session).list()
        },
        close: async () => (await session?.catch(() => undefined))?.close(),
      }
    },
  }
}
