// Checks a filled-in form before it commits, so that the person can still correct it.
import { quote, setOwn } from "@stillrun/core"
import type { AnsweredQuestion, FormContent, FormField, Question } from "./model.js"
import { checkKeys, invalid } from "./submission.js"

/** Whether a string has a format. */
export type FormatCheck = (format: NonNullable<FormField["format"]>, value: string) => boolean

const EXAMPLES = {
  email: "an email address",
  uri: "a URI such as https://example.com/",
  date: "a date such as 2026-07-28",
  "date-time": "a date and time such as 2026-07-28T09:30:00Z",
}
/** The formats' regular expressions can take very long over a huge string. */
const MAX_FORMATTED = 8192

/** Loads the checks of JSON Schema's formats. */
export async function loadFormats(): Promise<FormatCheck> {
  const { fullFormats } = await import("./formats.js")
  type Check = RegExp | ((value: string) => boolean)
  return (format, value) => {
    const definition = fullFormats[format] as Check | { validate: Check }
    const check = "validate" in definition ? definition.validate : definition
    return value.length <= MAX_FORMATTED && (typeof check === "function" ? check(value) : check.test(value))
  }
}

function checkBounds({ name, min, max }: FormField, size: number, unit: string): void {
  if (min !== undefined && size < min) throw invalid(name, `must be at least ${min}${unit}, but it is ${size}`)
  if (max !== undefined && size > max) throw invalid(name, `must be at most ${max}${unit}, but it is ${size}`)
}

function checkText(field: FormField, value: unknown, hasFormat: FormatCheck): void {
  if (typeof value !== "string") throw invalid(field.name, `must be a string, but it is ${quote(value)}`)
  if (field.min !== undefined || field.max !== undefined) checkBounds(field, [...value].length, " characters long")
  if (field.format !== undefined && !hasFormat(field.format, value)) {
    throw invalid(field.name, `must be ${EXAMPLES[field.format]}, but it is ${quote(value)}`)
  }
}

function checkValue(question: Question, field: FormField, value: unknown, hasFormat: FormatCheck): void {
  const { name, type } = field
  const allowed = question.options?.map((option) => option.value)
  if (allowed === undefined) {
    if (type === "string") checkText(field, value, hasFormat)
    else if (type === "integer" ? Number.isSafeInteger(value) : Number.isFinite(value))
      checkBounds(field, value as number, "")
    else throw invalid(name, `must be a ${type === "integer" ? "whole " : ""}number, but it is ${quote(value)}`)
    return
  }
  if (type === "array" && !Array.isArray(value)) throw invalid(name, `must be a list, but it is ${quote(value)}`)
  const chosen = type === "array" ? (value as Array<unknown>) : [value]
  for (const member of chosen) {
    if (allowed.includes(member as string)) continue
    throw invalid(name, `must be one of ${allowed.slice(0, 20).map(quote).join(", ")}, but it is ${quote(member)}`)
  }
  if (new Set(chosen).size < chosen.length) throw invalid(name, "names a choice twice")
  if (type === "array") checkBounds(field, chosen.length, " choices long")
}

/** The content in declaration order, if it fits the form. Else it throws `InvalidAnswer`, naming the property. */
export function checkContent(
  questions: ReadonlyArray<Question>,
  given: Record<string, unknown>,
  hasFormat: FormatCheck,
): FormContent {
  const fields = questions.flatMap(({ field }) => (field?.custom ? [field, field.custom] : field ? [field] : []))
  checkKeys(
    given,
    fields.map(({ name }) => name),
  )
  const own = (field?: FormField) => (field && Object.hasOwn(given, field.name) ? given[field.name] : undefined)
  const content: Record<string, unknown> = {}
  for (const question of questions) {
    const field = question.field as FormField
    const [value, custom] = [own(field), own(field.custom)]
    if (value !== undefined) {
      checkValue(question, field, value, hasFormat)
      setOwn(content, field.name, value)
    } else if (question.required) throw invalid(field.name, "is required")
    if (custom === undefined || custom === "" || field.custom === undefined) continue
    checkText(field.custom, custom, hasFormat)
    if ([value ?? []].flat().length > 0 && (question.kind === "singleSelect" || question.customExclusive)) {
      throw invalid(field.name, `takes a choice or ${quote(field.custom.name)}, not both`)
    }
    setOwn(content, field.custom.name, custom)
  }
  return content as FormContent
}

/** `Number` alone would take "0x10" and "". What is no number stays text, which `checkContent` then refuses. */
const toNumber = (text: string): number | string =>
  /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text

/** The content that answers to a form's questions stand for: values, never labels, and nothing for a skipped field. */
export function contentOf(
  questions: ReadonlyArray<Question>,
  answers: ReadonlyArray<AnsweredQuestion>,
): Record<string, unknown> {
  const content: Record<string, unknown> = {}
  questions.forEach(({ field, options }, index) => {
    const { text, selected, customText } = answers[index] ?? {}
    if (field === undefined) return
    const values = selected?.map(({ id }) => options?.find((option) => option.id === id)?.value)
    if (text !== undefined) setOwn(content, field.name, field.type === "string" ? text : toNumber(text))
    if (values !== undefined) setOwn(content, field.name, field.type === "array" ? values : values[0])
    if (customText !== undefined && field.custom) setOwn(content, field.custom.name, customText)
  })
  return content
}
