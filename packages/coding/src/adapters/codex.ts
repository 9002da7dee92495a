import { readdir, readFile } from "node:fs/promises"
import { homedir } from "node:os"
import { join } from "node:path"
import type { JsonObject } from "@stillrun/core"
import type { RateLimitReading } from "./adapter.js"
import {
  type AdapterOptions,
  type AgentAdapter,
  type AgentEvent,
  flag,
  numberOf,
  objectOf,
  parseObject,
  textOf,
} from "./adapter.js"
import { strictSchema } from "./strict-schema.js"

/** Options of `codex`. */
export interface CodexOptions extends AdapterOptions {
  /** Lets the agent's commands reach the network. Default: false. */
  readonly network?: boolean | undefined
  /** The account to use: `CODEX_HOME`. */
  readonly home?: string | undefined
}

function readItem(item: JsonObject, completed: boolean): Array<AgentEvent> {
  if (item.type === "command_execution") {
    return completed
      ? [{ type: "tool_result", output: item.aggregated_output, failed: item.status !== "completed" }]
      : [{ type: "tool_call", tool: "shell", input: { command: item.command } }]
  }
  if (!completed || item.type === "reasoning") return []
  const text = textOf(item.text) ?? textOf(item.message) ?? ""
  if (item.type === "agent_message")
    return [
      { type: "text", text },
      { type: "answer", text },
    ]
  if (item.type === "error") return [{ type: "text", text }]
  const { id: _id, type, ...input } = item
  return [{ type: "tool_call", tool: String(type), input }]
}

function read(message: JsonObject): Array<AgentEvent> {
  switch (message.type) {
    case "thread.started":
      return typeof message.thread_id === "string" ? [{ type: "session", id: message.thread_id }] : []
    case "item.started":
    case "item.completed":
      return readItem(objectOf(message.item), message.type === "item.completed")
    case "turn.completed":
      return [{ type: "usage", tokens: message.usage }, { type: "done" }]
    case "turn.failed":
      return [{ type: "failure", message: textOf(objectOf(message.error).message) ?? "the turn failed" }]
    case "error":
      return [{ type: "failure", message: textOf(message.message) ?? "an error" }]
    default:
      return []
  }
}

/** The stream has no rate limits, but the thread's log does. */
async function readings(
  thread: string,
  env: Readonly<Record<string, string | undefined>>,
): Promise<Array<RateLimitReading>> {
  const folder = join(env.CODEX_HOME ?? join(homedir(), ".codex"), "sessions")
  const log = (await readdir(folder, { recursive: true })).find((file) => file.endsWith(`${thread}.jsonl`))
  const lines = log === undefined ? [] : (await readFile(join(folder, log), "utf8")).split("\n")
  const limitsIn = (line: string) => objectOf(objectOf(parseObject(line)?.payload).rate_limits)
  const limits = limitsIn(lines.findLast((line) => line.includes('"used_percent"') && limitsIn(line).primary) ?? "")
  return Object.entries({ primary: "five_hour", secondary: "seven_day" }).flatMap(([key, usual]) => {
    const { used_percent, resets_at, window_minutes } = objectOf(limits[key])
    const window = window_minutes === 10_080 ? "seven_day" : usual
    return typeof used_percent === "number"
      ? [{ window, used: used_percent / 100, resetsAt: numberOf(resets_at, 1000) }]
      : []
  })
}

/** Codex, through `codex exec --json`. */
export function codex(options: CodexOptions = {}): AgentAdapter {
  const command = [options.command ?? "codex"].flat()
  return {
    name: options.name ?? "codex",
    env: { ...(options.home && { CODEX_HOME: options.home }), ...options.env },
    login: { check: [...command, "login", "status"], mend: "codex login" },
    wrongSession: /no rollout found|(thread|session) not found|no saved session found/i,
    read,
    readings,
    invoke({ prompt, resume, schema, readOnly, scratch, gitDirs }) {
      const schemaFile = join(scratch, "schema.json")
      return {
        stdin: prompt,
        files: schema && { [schemaFile]: JSON.stringify(strictSchema(schema)) },
        argv: [
          ...[...command, "exec", "--json", "--sandbox", readOnly ? "read-only" : "workspace-write"],
          // The sandbox keeps a worktree's own git folder read-only, even inside a writable one, unless it is named.
          ...(readOnly ? [] : gitDirs.flatMap((dir) => ["--add-dir", dir])),
          ...(options.network && !readOnly ? ["-c", "sandbox_workspace_write.network_access=true"] : []),
          ...flag("--model", options.model),
          ...flag("--output-schema", schema && schemaFile),
          ...["-o", join(scratch, "answer.txt"), ...(options.args ?? [])],
          ...flag("resume", resume),
          "-",
        ],
      }
    },
  }
}
