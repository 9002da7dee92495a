import type { Readable } from "node:stream"
import * as Effect from "effect/Effect"

/** How much of a stream's end is kept for error messages, in characters. */
const TAIL_LENGTH = 20_000

/** Gets the whole, non-blank lines of one chunk of output. The process is held back until it is done. */
export type LineHandler = (lines: ReadonlyArray<string>) => Effect.Effect<void>

/** The last `count` non-blank lines of `text`. */
export function lastLines(text: string, count: number): string {
  return nonBlank(text.split(/\r?\n/)).slice(-count).join("\n")
}

const nonBlank = (lines: ReadonlyArray<string>): Array<string> => lines.filter((line) => line.trim() !== "")

/** Collects what a process writes to one pipe. */
export class Output {
  /** All that was written if it is kept, else its end. */
  text = ""
  bytes = 0
  private partial = ""
  private readonly decoder = new TextDecoder()

  constructor(
    private readonly options: {
      readonly keepAll: boolean
      /** A line that grows longer is handed on in pieces. */
      readonly maxLine: number
      readonly onLines: LineHandler | undefined
    },
  ) {}

  /** Reads until the pipe closes, or until `isEnough`, which is asked after each chunk. */
  drain(pipe: Readable, isEnough: () => boolean = () => false): Effect.Effect<void> {
    const chunks: AsyncIterator<Buffer> = pipe[Symbol.asyncIterator]()
    // A pipe that breaks or is destroyed has simply ended.
    const next = Effect.promise(() =>
      chunks.next().then(
        ({ value }): Buffer | undefined => value,
        () => undefined,
      ),
    )
    return Effect.gen(this, function* () {
      for (let chunk = yield* next; chunk !== undefined; chunk = yield* next) {
        this.bytes += chunk.length
        if (isEnough()) return
        yield* this.add(this.decoder.decode(chunk, { stream: true }), false)
      }
      yield* this.add(this.decoder.decode(), true)
    })
  }

  private add(text: string, isLast: boolean): Effect.Effect<void> {
    const { keepAll, maxLine, onLines } = this.options
    this.text = keepAll ? this.text + text : (this.text + text).slice(-TAIL_LENGTH)
    if (onLines === undefined) return Effect.void
    const lines = text.split("\n")
    lines[0] = this.partial + lines[0]
    this.partial = isLast || (lines.at(-1)?.length ?? 0) > maxLine ? "" : (lines.pop() ?? "")
    const whole = nonBlank(lines).map((line) => (line.endsWith("\r") ? line.slice(0, -1) : line))
    return whole.length === 0 ? Effect.void : onLines(whole)
  }
}
