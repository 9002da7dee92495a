// The entry that the recorder shares. Nothing that it imports may load Effect.
export { loadDriver } from "./driver/choose.js"
export { type Connection, codeOf, firstValue, SYNC_EVERY_COMMIT } from "./driver/connection.js"
export { watchFiles } from "./driver/identity.js"

/** Never called. A tool that traces an app's files, as Next.js does for a standalone build, finds the driver by this. */
export async function mentionDriver(): Promise<void> {
  try {
    await import(/* webpackIgnore: true */ /* turbopackIgnore: true */ "better-sqlite3")
  } catch {
    // The `try` tells bundlers that it may be missing.
  }
}
