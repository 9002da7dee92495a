// Turns a run's events into the chunks of one UI message.
import {
  decodeValue,
  isEnded,
  type KnownEvent,
  type PlainError,
  type RunEvent,
  type StepRef,
  statusAfter,
  stepKey,
} from "@stillrun/core"
import { type Answer, isCall, isProse } from "./answer.js"
import { refusalOf } from "./approval.js"
import { modelNode, toolStepId } from "./conversation.js"
import type { Content, sdk } from "./sdk.js"
import { TOOL_RESULT, type ToolResult } from "./stepless-calls.js"

type Chunk = sdk.UIMessageChunk
type StepEvent = KnownEvent<
  | "step_started"
  | "step_emitted"
  | "step_retrying"
  | "step_finished"
  | "step_failed"
  | "step_cancelled"
  | "decision_opened"
>

const STEP_KINDS = /^(step_|decision_opened$)/

/** The model's call that the message's last step shows. */
interface Turn {
  readonly key: string
  /** By the name of its emit: the id of a block or tool call, and how much of its text has been streamed. */
  readonly shown: Map<string, { readonly id: string; readonly length: number }>
}

function parsed(input: string): unknown {
  try {
    return JSON.parse(input || "{}")
  } catch {
    return input
  }
}

function chunkOf(part: Exclude<Content, { type: "text" | "reasoning" }>): Chunk {
  const { providerMetadata } = part
  switch (part.type) {
    case "tool-call":
      return { ...part, type: "tool-input-available", input: parsed(part.input) }
    case "tool-result": {
      const { toolCallId, result, dynamic, preliminary } = part
      const call = { toolCallId, dynamic, providerMetadata, providerExecuted: true }
      if (!part.isError) return { ...call, type: "tool-output-available", output: result, preliminary }
      return {
        ...call,
        type: "tool-output-error",
        errorText: typeof result === "string" ? result : JSON.stringify(result),
      }
    }
    case "source": {
      const { sourceType, id: sourceId, ...source } = part
      return { ...source, type: `source-${sourceType}`, sourceId } as Chunk
    }
    case "file":
    case "reasoning-file": {
      const { type, mediaType, data } = part
      if (data.type === "url") return { type, mediaType, providerMetadata, url: String(data.url) }
      const base64 = typeof data.data === "string" ? data.data : Buffer.from(data.data).toString("base64")
      return { type, mediaType, providerMetadata, url: `data:${mediaType};base64,${base64}` }
    }
    default:
      return part
  }
}

export class ChatChunks {
  private turn: Turn | undefined
  /** The last step of the message has nothing in it, as after a call that failed. */
  private isBlank = false
  /** The events of other calls of the model, since `reset-step` can take back only the last step. */
  private waiting: Array<StepEvent> = []
  /** Tool calls, by the branch and id of their steps. */
  private readonly calls = new Map<string, { toolCallId: string; branch?: string; approvalId?: string }>()
  private readonly open = new Set<string>()
  private finishReason: Answer["finishReason"]["unified"] | undefined
  private end: KnownEvent | undefined

  constructor(
    private readonly name: string | undefined,
    private readonly describe: (error: PlainError) => string,
  ) {}

  *add(given: RunEvent): Generator<Chunk> {
    const event = given as KnownEvent
    if (isEnded(statusAfter(event.kind))) this.end = event
    else if (event.kind === "run_resumed" || event.kind === "run_continued") {
      this.end = undefined
      // A call that was cut off starts again, or never ends.
      while (this.turn) {
        yield* this.reset(this.turn)
        yield* this.close()
      }
    } else if (STEP_KINDS.test(event.kind)) yield* this.step(event as StepEvent)
  }

  /** The last chunks, once there are no more events. */
  *finish(): Generator<Chunk> {
    while (this.turn) yield* this.close()
    yield this.last()
  }

  private last(): Chunk {
    const { end, finishReason } = this
    switch (end?.kind) {
      case "run_finished":
      case "run_skipped":
        return { type: "finish", finishReason }
      case "run_cancelled":
        return { type: "abort", reason: end.payload.reason }
      case "run_failed":
        return { type: "error", errorText: this.describe(end.payload.error) }
      case "run_needs_human":
        return { type: "error", errorText: this.describe({ name: "NeedsHuman", message: end.payload.reason }) }
      default:
        return { type: "error", errorText: this.describe({ name: "Error", message: "The run has not ended." }) }
    }
  }

  private *step(event: StepEvent): Generator<Chunk> {
    const { branch, node, id } = event.payload
    if (node.startsWith("compensate:")) return
    if (event.kind === "step_emitted" && node === "" && event.payload.name === TOOL_RESULT) {
      const result = Object(decodeValue(event.payload.data)) as ToolResult
      const key = this.keyOf({ branch, id: result.id })
      if (this.open.has(key)) return yield* this.stepless(key, result)
    }
    const isModel = node === modelNode(this.name) && typeof id === "number"
    if (!isModel && this.calls.has(this.keyOf(event.payload))) yield* this.tool(event)
    else if (this.turn && this.turn.key !== stepKey(event.payload)) this.waiting.push(event)
    else if (isModel) yield* this.model(event)
  }

  private keyOf({ branch, id }: Omit<StepRef, "node">): string {
    return stepKey({ branch, node: "", id })
  }

  private *model(event: StepEvent): Generator<Chunk> {
    if (event.kind === "step_started" && !this.turn) {
      yield* this.giveUpCalls(event.payload.branch)
      if (!this.isBlank) yield { type: "start-step" }
      this.isBlank = true
      this.turn = { key: stepKey(event.payload), shown: new Map() }
    } else if (!this.turn) return
    else if (event.kind === "step_emitted") yield* this.piece(this.turn, event)
    else if (event.kind === "step_finished") {
      yield* this.answer(this.turn, event)
      yield* this.close()
    } else {
      yield* this.reset(this.turn)
      if (event.kind === "step_failed" || event.kind === "step_cancelled") yield* this.close()
    }
  }

  /** Takes back what an attempt had streamed. */
  private *reset({ shown }: Turn): Generator<Chunk> {
    if (shown.size > 0) yield { type: "reset-step" }
    shown.clear()
    this.isBlank = true
  }

  private *close(): Generator<Chunk> {
    this.turn = undefined
    for (const event of this.waiting.splice(0)) yield* this.step(event)
  }

  private *piece({ shown }: Turn, { payload: { name, data }, seq }: KnownEvent<"step_emitted">): Generator<Chunk> {
    const [type, n] = name.split(":")
    const value = decodeValue(data)
    this.isBlank = false
    if (type === "tool") {
      const call = value as { toolCallId: string; toolName: string }
      shown.set(`input:${n}`, { id: call.toolCallId, length: 0 })
      yield { ...call, type: "tool-input-start" }
    } else if (type === "input")
      yield { type: "tool-input-delta", toolCallId: shown.get(name)?.id ?? "", inputTextDelta: String(value) }
    else if (type === "text" || type === "reasoning") {
      yield* this.write(shown, name, type, String(value), seq)
    }
  }

  /** Adds to a block of prose, and gives the block's id. */
  private *write(
    shown: Turn["shown"],
    name: string,
    type: "text" | "reasoning",
    delta: string,
    seq: number,
  ): Generator<Chunk, string> {
    const { id, length } = shown.get(name) ?? { id: `${seq}.${name}`, length: 0 }
    if (!shown.has(name)) yield { type: `${type}-start`, id }
    shown.set(name, { id, length: length + delta.length })
    if (delta !== "") yield { type: `${type}-delta`, id, delta }
    return id
  }

  private *answer({ shown }: Turn, { payload, seq }: KnownEvent<"step_finished">): Generator<Chunk> {
    const { content = [], finishReason } = Object(decodeValue(payload.value)) as Partial<Answer>
    let [prose, calls] = [0, 0]
    for (const part of content) {
      if (isProse(part)) {
        const { type, text, ...facts } = part
        const name = `${type}:${prose++}`
        const id = yield* this.write(shown, name, type, text.slice(shown.get(name)?.length), seq)
        yield { ...facts, type: `${type}-end`, id }
        continue
      }
      if (isCall(part)) {
        const key = this.keyOf({ branch: payload.branch, id: toolStepId(this.name, payload.id as number, calls++) })
        this.calls.set(key, { toolCallId: part.toolCallId, branch: payload.branch })
        if (!part.providerExecuted) this.open.add(key)
      }
      yield chunkOf(part)
    }
    this.isBlank = false
    this.finishReason = finishReason?.unified
    yield { type: "finish-step" }
  }

  private *stepless(key: string, { output = null, errorText }: ToolResult): Generator<Chunk> {
    const { toolCallId } = this.calls.get(key) as { toolCallId: string }
    this.open.delete(key)
    yield errorText === undefined
      ? { type: "tool-output-available", toolCallId, output }
      : { type: "tool-output-error", toolCallId, errorText }
  }

  /** The model is asked again, so a call that has had no result will get none. */
  private *giveUpCalls(branch: string | undefined): Generator<Chunk> {
    for (const key of this.open) {
      const call = this.calls.get(key)
      if (!call || call.branch !== branch) continue
      this.open.delete(key)
      yield { type: "tool-output-error", toolCallId: call.toolCallId, errorText: "The run has no result of this call." }
    }
  }

  private *tool(event: StepEvent): Generator<Chunk> {
    const key = this.keyOf(event.payload)
    const call = this.calls.get(key) as { toolCallId: string; approvalId?: string }
    const { toolCallId, approvalId } = call
    const { node } = event.payload
    if (event.kind === "decision_opened") {
      const { id, title } = event.payload.decision as { id: string; title?: string }
      call.approvalId = id
      yield { type: "tool-approval-request", toolCallId, approvalId: id, reason: title }
    } else if (event.kind === "step_emitted" && event.payload.name === "output") {
      yield { type: "tool-output-available", toolCallId, output: decodeValue(event.payload.data), preliminary: true }
    } else if (event.kind === "step_failed") {
      this.open.delete(key)
      // The model is told this text, and may repeat it.
      yield { type: "tool-output-error", toolCallId, errorText: event.payload.error.message }
    } else if (event.kind !== "step_finished" || node.startsWith("check:")) return
    else if (node.startsWith("approval:")) {
      const { outcome } = event.payload.value as { outcome: { approved: boolean; status: string; reason?: string } }
      const { approved } = outcome
      // A policy decides without a question, and a fork inherits only the answer.
      const id = approvalId ?? event.id
      if (approvalId === undefined)
        yield { type: "tool-approval-request", toolCallId, approvalId: id, isAutomatic: true }
      yield {
        type: "tool-approval-response",
        approvalId: id,
        approved,
        reason: approved ? outcome.reason : refusalOf(outcome),
      }
      if (approved) return
      this.open.delete(key)
      yield { type: "tool-output-denied", toolCallId }
    } else {
      const value = decodeValue(event.payload.value) ?? null
      this.open.delete(key)
      // A tool of the app saves a report beside its output.
      yield {
        type: "tool-output-available",
        toolCallId,
        output: "$report" in Object(value) ? Object(value).output : value,
      }
    }
  }
}
