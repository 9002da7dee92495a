// Checks what a flow or a host asks for. Everything here is synchronous and pure.

import type { DurationInput } from "@stillrun/core"
import {
  canonicalJson,
  checkName,
  checkOneOf,
  checkOptions,
  encodeValue,
  InvalidInput,
  type Json,
  type JsonObject,
  quote,
  toMillis,
} from "@stillrun/core"
import { parseForm } from "./form.js"
import { APPROVAL_OPTIONS, type ApprovalOption, compact, type Decision, type Routing } from "./model.js"
import { parseQuestions, type QuestionInput } from "./questions.js"

/** `bypass` approves and `deny` rejects without asking anyone. */
export type PolicyVerdict = "bypass" | "deny" | "needsApproval"

/** The verdicts, from the mildest to the strictest. */
export const VERDICTS: ReadonlyArray<PolicyVerdict> = ["bypass", "needsApproval", "deny"]

/**
 * Answers an approval before any person does. A function sees the decision that would be opened, and may return
 * `undefined` for no opinion. Where both the app and the call have a verdict, the stricter one holds.
 */
export type ApprovalPolicy = PolicyVerdict | ((decision: Decision) => PolicyVerdict | undefined)

/** The options that approvals and questions share. */
export interface DecisionOptions extends Routing {
  /** Tells apart the rounds of a loop. */
  readonly id?: string | number | undefined
  readonly title?: string | undefined
  /** Any value that a step could return, shown beside the title. */
  readonly details?: unknown
  /** Default: no end inside a run, and 10 minutes outside one. */
  readonly expiresIn?: DurationInput | undefined
  /** Default: the step's name for an approval, and `ask_user` for questions. */
  readonly toolName?: string | undefined
  readonly toolInput?: unknown
  /** The only values of `by` that may answer. Default: anyone. */
  readonly responders?: ReadonlyArray<string> | undefined
  /** Kept with the decision's record, and never sent to clients. */
  readonly providerMetadata?: unknown
}

/** The options of `approve`. */
export interface ApproveOptions extends DecisionOptions {
  readonly title: string
  /** Choices to offer besides a plain yes or no. Default: none. */
  readonly options?: ReadonlyArray<ApprovalOption> | undefined
  readonly policy?: ApprovalPolicy | undefined
}

/** The options of `ask`: 1 to 4 `questions`, or a flat JSON `schema`. */
export type AskOptions = DecisionOptions &
  (
    | { readonly questions: ReadonlyArray<QuestionInput>; readonly schema?: undefined }
    | { readonly schema: Readonly<Record<string, unknown>> }
  )

interface Request<Kind> extends Routing, Pick<Decision, "title" | "details" | "payload" | "responders"> {
  readonly kind: Kind
  readonly toolName?: string | undefined
  readonly toolInput?: Json | undefined
  readonly providerMetadata?: Json | undefined
  /** In milliseconds. */
  readonly expiresIn?: number | undefined
}

/** Checked options of `approve`. */
export interface ApprovalRequest extends Request<"approval"> {
  readonly policy?: ApprovalPolicy | undefined
}

/** Checked options of `ask`. */
export interface InputRequest extends Request<"user_input"> {}

/** What `openDecision` takes. */
export type DecisionRequest = ApprovalRequest | InputRequest

/** The keys of `Routing`. */
export const ROUTING_KEYS: ReadonlyArray<keyof Routing> = [
  "routeId",
  "channelIdentityId",
  "sourcePlatform",
  "replyTarget",
  "conversationType",
  "promptMessageId",
  "workspaceTargetId",
]
const SHARED_KEYS = ["id", "title", "details", "expiresIn", "toolName", "toolInput", "responders", "providerMetadata"]

/** The routing fields of `options`, checked. */
export const routingOf = (options: Routing): Routing =>
  Object.fromEntries(
    ROUTING_KEYS.flatMap((key) => (options[key] === undefined ? [] : [[key, checkName(key, options[key])]])),
  )

function nonEmpty<A>(what: string, value: ReadonlyArray<A> | undefined): ReadonlyArray<A> | undefined {
  if (value === undefined) return undefined
  if (Array.isArray(value) && value.length > 0) return [...new Set(value)]
  throw new InvalidInput({ message: `${what} must be an array that is not empty, but it is ${quote(value)}.` })
}

function checkTitle(what: string, title: unknown): string {
  if (typeof title === "string" && title.trim() !== "") return encodeValue(title.trim(), "The title") as string
  throw new InvalidInput({ message: `The title of ${what} must be text that is not blank, but it is ${quote(title)}.` })
}

function shared(
  what: string,
  options: DecisionOptions,
  own: ReadonlyArray<string>,
): Omit<InputRequest, "kind" | "payload"> {
  checkOptions(what, options, [...own, ...SHARED_KEYS, ...ROUTING_KEYS])
  const { title, expiresIn, toolName } = options
  return compact({
    ...routingOf(options),
    title: title === undefined ? undefined : checkTitle(what, title),
    details: encodeValue(options.details, `The details of ${what}`),
    expiresIn: expiresIn === undefined ? undefined : toMillis("expiresIn", expiresIn),
    toolName: toolName === undefined ? undefined : checkName("toolName", toolName),
    toolInput: encodeValue(options.toolInput, `The toolInput of ${what}`),
    responders: nonEmpty("responders", options.responders)?.map((name) => checkName("A responder", name)),
    providerMetadata: encodeValue(options.providerMetadata, "providerMetadata"),
  })
}

/** Checks the options of `approve`. Throws `InvalidInput` or `LimitExceeded`. */
export function approvalRequest(options: ApproveOptions): ApprovalRequest {
  if (options === undefined)
    throw new InvalidInput({ message: 'approve needs options with a title, such as { title: "Refund?" }.' })
  const request = shared("approve", options, ["options", "policy"])
  const { policy } = options
  if (policy !== undefined && typeof policy !== "function") checkOneOf("policy", policy, VERDICTS)
  const offered = nonEmpty("options", options.options)?.map((name) => checkOneOf("An option", name, APPROVAL_OPTIONS))
  const title = checkTitle("approve", options.title)
  return compact({ ...request, kind: "approval", title, payload: compact({ options: offered }), policy })
}

/** Checks the options of `ask`. Throws `InvalidInput`, `LimitExceeded` or `UnsupportedSchema`. */
export function inputRequest(options: AskOptions): InputRequest {
  if (options === undefined) throw new InvalidInput({ message: "ask needs either questions or a schema." })
  const request = { ...shared("ask", options, ["questions", "schema"]), kind: "user_input" as const }
  const given = "questions" in options ? options.questions : undefined
  if (options.schema === undefined) {
    if (given === undefined) throw new InvalidInput({ message: "ask needs either questions or a schema." })
    return { ...request, payload: { version: 2, questions: encodeQuestions(parseQuestions(given)) } }
  }
  const questions = encodeQuestions(parseForm(options.schema, request.title))
  // `fromElicitation` returns a form together with its questions.
  if (given !== undefined && canonicalJson(given) !== canonicalJson(questions)) {
    throw new InvalidInput({ message: "ask takes either questions or a schema, but it was given both." })
  }
  const schema = encodeValue(JSON.parse(JSON.stringify(options.schema)), "The schema") as JsonObject
  return { ...request, payload: { version: 2, questions, schema } }
}

/** Holds questions to the limit on a value's size. */
const encodeQuestions = <A>(questions: A): A => encodeValue(questions, "The list of questions") as A
