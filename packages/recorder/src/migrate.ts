import { SqliteStore } from "@stillrun/sqlite"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

/** Creates the ledger's tables, waiting at most `openTimeout` milliseconds for a lock. */
export const migrate = (filename: string, openTimeout: number): Promise<void> =>
  Effect.runPromise(Effect.asVoid(Effect.scoped(Layer.build(SqliteStore.layer({ filename, openTimeout })))))
