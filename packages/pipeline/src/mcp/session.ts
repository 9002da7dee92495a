// Talks to one MCP server. The protocol does not say which call an elicitation belongs to, so a connection carries one
// call at a time. This file is loaded only when a server is first needed.
import "@stillrun/core/prelude"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js"
import { type CallToolResult, ElicitRequestSchema, type Tool as McpTool } from "@modelcontextprotocol/sdk/types.js"
import { describeError, mayBeSecret, redact } from "@stillrun/core"
import { fromElicitation, toElicitationResult } from "@stillrun/decision"
import * as Effect from "effect/Effect"
import { inside } from "../tools/dispatch.js"
import { defineTool, type Tool, type ToolContext, type ToolSession, type ToolSource } from "../tools/tool.js"
import type { McpOptions } from "./options.js"

type Settings = McpOptions & Pick<ToolSource, "approvalOf"> & { readonly connections: number; readonly timeout: number }

/** The longest that a timer can wait. A step's own timeout ends a call. */
const NO_TIMEOUT = 2 ** 31 - 1
const STDERR_KEPT = 1000

class Connection {
  /** The call that has the connection. */
  caller: ToolContext | undefined
  private client: Promise<Client> | undefined
  private stderr = ""

  constructor(private readonly settings: Settings) {}

  get isOpen(): boolean {
    return this.client !== undefined
  }

  /** Runs a request, connecting first if need be. */
  async use<A>(request: (client: Client) => Promise<A>): Promise<A> {
    const client = this.client ?? this.connect(() => this.client === client && this.forget())
    this.client = client
    try {
      return await request(await client)
    } catch (error) {
      // After a fault of the transport, such as an HTTP session that the server has forgotten, start afresh.
      if ((error as Error).name !== "McpError" && this.client === client) await this.close()
      const said = this.client === undefined && this.stderr.trim()
      throw new Error(describeError(error) + (said ? `. It printed: ${said}` : ""))
    }
  }

  async close(): Promise<void> {
    const { client } = this
    this.forget()
    await client?.then((open) => open.close()).catch(() => undefined)
  }

  private forget(): void {
    this.client = undefined
  }

  private async connect(onClose: () => void): Promise<Client> {
    this.stderr = ""
    const client = new Client({ name: "stillrun", version: "1" }, { capabilities: { elicitation: { form: {} } } })
    client.onclose = onClose
    client.setRequestHandler(ElicitRequestSchema, async ({ params }, { signal }) => {
      if (!this.caller) return { action: "cancel" }
      const { title, schema } = fromElicitation(params)
      return toElicitationResult(await this.caller.ask({ title, schema, signal }))
    })
    try {
      await client.connect(await this.transport(), { timeout: this.settings.timeout })
      return client
    } catch (error) {
      onClose()
      await client.close()
      throw error
    }
  }

  private async transport(): Promise<Transport> {
    const { transport, url, headers, command = "", args = [], env, cwd } = this.settings
    if (transport) return (await transport()) as Transport
    if (url !== undefined) {
      const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js")
      return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { ...headers } } })
    }
    const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js")
    const stdio = new StdioClientTransport({ command, args: [...args], env: { ...env }, cwd, stderr: "pipe" })
    stdio.stderr?.on("data", (chunk) => {
      this.stderr = (this.stderr + chunk).slice(-STDERR_KEPT)
    })
    return stdio
  }
}

/** Text that begins with `{` or `[` and parses as JSON becomes that value. Other text stays text. */
function valueOfText(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text
  } catch {
    return text
  }
}

function contentOf({ content = [], structuredContent, isError }: CallToolResult): unknown {
  const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []))
  if (isError) throw new Error(texts.join("\n") || "The tool failed and gave no reason.")
  return structuredContent ?? (texts.length === content.length ? valueOfText(texts.join("\n")) : content)
}

export class McpSession implements ToolSession {
  private readonly connections: ReadonlyArray<Connection>
  private readonly turns: Effect.Semaphore
  /** The server's own `env` and `headers` are credentials too. */
  private readonly secrets: ReadonlyArray<string>
  private closed = false

  constructor(private readonly settings: Settings) {
    this.connections = Array.from({ length: settings.connections }, () => new Connection(settings))
    this.turns = Effect.unsafeMakeSemaphore(settings.connections)
    this.secrets = Object.entries({ ...settings.env, ...settings.headers })
      .filter(([name]) => /auth|cookie|password|secret|token|key/i.test(name))
      .map(([, value]) => String(value).replace(/^(Bearer|Basic) /i, ""))
      .filter(mayBeSecret)
  }

  /** A connection may have gone stale while it was idle, which says nothing about the server. */
  list(): Promise<ReadonlyArray<Tool>> {
    const connection = this.connections[0] as Connection
    const wasOpen = connection.isOpen
    return this.listOn(connection).catch((error) =>
      wasOpen && !connection.isOpen ? this.listOn(connection) : Promise.reject(error),
    )
  }

  private listOn(connection: Connection): Promise<ReadonlyArray<Tool>> {
    return this.on(connection, async (client) => {
      const tools: Array<McpTool> = []
      const cursors = new Set<string | undefined>()
      for (let cursor: string | undefined; !cursors.has(cursor); ) {
        cursors.add(cursor)
        const page = await client.listTools({ cursor }, { timeout: this.settings.timeout })
        tools.push(...page.tools)
        cursor = page.nextCursor
      }
      return tools.map((tool) => this.toolOf(tool))
    })
  }

  async close(): Promise<void> {
    this.closed = true
    await Promise.all(this.connections.map((connection) => connection.close()))
  }

  private async on<A>(connection: Connection, request: (client: Client) => Promise<A>): Promise<A> {
    if (this.closed) throw new Error("Its app has closed.")
    return connection.use(request).catch((error: Error) => {
      throw new Error(redact(error.message, this.secrets))
    })
  }

  private toolOf({ name: own, description, inputSchema, annotations }: McpTool): Tool {
    const name = `${this.settings.name}.${own}`
    return defineTool({
      name,
      description,
      input: inputSchema,
      scope: annotations?.readOnlyHint ? "read" : "write",
      connector: this.settings.connector,
      approval: this.settings.approvalOf(name),
      run: (input, context) => this.turns.withPermits(1)(this.call(own, input, context)),
    })
  }

  private call(name: string, input: Record<string, unknown>, context: ToolContext): Effect.Effect<unknown, unknown> {
    return Effect.suspend(() => {
      const connection = this.connections.find(({ caller }) => caller === undefined) as Connection
      connection.caller = context
      for (const secret of this.secrets) inside(context).call.secrets.add(secret)
      const request = (signal: AbortSignal) =>
        this.on(connection, (client) =>
          client.callTool({ name, arguments: input }, undefined, { signal, timeout: NO_TIMEOUT }),
        )
      return Effect.tryPromise({
        try: async (signal) => contentOf((await request(signal)) as CallToolResult),
        catch: (error) => error,
      }).pipe(
        // A call that was given up might still elicit, and that would reach the owner of the next.
        Effect.onInterrupt(() => Effect.promise(() => connection.close())),
        Effect.ensuring(Effect.sync(() => (connection.caller = undefined))),
      )
    })
  }
}
