import type { Journal } from "./journal.js"

const MAX_LINE = 1024 * 1024

/** Writes a run's log. Past the limit it keeps the first half and the newest half, which leaves a gap in the offsets. */
export class RunLogWriter {
  constructor(
    private readonly journal: Journal,
    private readonly limit: number,
    public bytes: number,
  ) {}

  write(tag: string | null, message: string): void {
    const { limit } = this
    const line = message.length > MAX_LINE ? `${message.slice(0, MAX_LINE)}… (cut)` : message
    const text = `${line.replace(/\n$/, "").replace(/[\0\p{Cs}]/gu, "\ufffd")}\n`
    const offset = this.bytes
    this.bytes += Buffer.byteLength(text)
    // Dropping in sixteenths of the limit keeps deletes rare.
    const stride = Math.ceil(limit / 16)
    const drop =
      this.bytes > limit && (offset <= limit || Math.floor(this.bytes / stride) > Math.floor(offset / stride))
    const half = Math.floor(limit / 2)
    const dropLogs = drop ? { from: half, to: Math.min(offset, this.bytes - half + stride) } : undefined
    this.journal.appendLater({
      logs: [{ offset, tag, text }],
      set: { logBytes: this.bytes },
      dropLogs,
      streamed: text.length,
    })
    if (offset <= limit && this.bytes > limit)
      this.write(null, `This log is over its limit of ${limit} bytes, so its middle is dropped.`)
  }
}
