import { join } from "node:path"
import { FileSystem } from "@effect/platform/FileSystem"
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import { describeEnding, runProcess } from "@stillrun/stage"
import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { currentAgent, findAdapter } from "./adapters/registry.js"
import type { AgentOptions } from "./agent-service.js"
import { dataFolder } from "./data-dir.js"
import { UsageError } from "./errors.js"
import { Repo } from "./repo.js"
import { untrustedEnv } from "./secrets.js"
import { judgeUsage, WEEK } from "./usage-policy.js"
import type { UsageService } from "./usage-service.js"

const LOGIN_TIMEOUT = 30_000
const { Number: Num, String: Text, optional } = Schema

const Line = Schema.parseJson(
  Schema.Struct({
    at: Num,
    adapter: Text,
    costUsd: optional(Num),
    readings: optional(
      Schema.Array(
        Schema.Struct({
          window: Text,
          used: optional(Num),
          resetsAt: optional(Num),
          rejected: optional(Schema.Boolean),
        }),
      ),
    ),
  }),
)

const fileOfMonth = (time: number): string => `${new Date(time).toISOString().slice(0, 7)}.jsonl`
const asUsageError = Effect.mapError(({ message }: { readonly message: string }) => new UsageError({ message }))

/** See `Usage.layer`. */
export const makeUsage = (options: Pick<AgentOptions, "adapters">): Effect.Effect<UsageService, never, Repo> =>
  Effect.gen(function* () {
    const repo = yield* Repo
    const fs = yield* FileSystem
    const read = (file: string) =>
      Effect.gen(function* () {
        const path = join(repo.dataDir, "usage", file)
        const text = (yield* fs.exists(path)) ? yield* fs.readFileString(path) : ""
        // A crash can leave half a line.
        return Arr.filterMap(text.split("\n"), (line) => Schema.decodeOption(Line)(line))
      })
    return {
      record: (record) =>
        Effect.gen(function* () {
          const at = yield* Clock.currentTimeMillis
          const path = join(yield* dataFolder(fs, repo.dataDir, "usage"), fileOfMonth(at))
          yield* fs.writeFileString(path, `\n${JSON.stringify({ at, ...record })}`, { flag: "a" })
        }).pipe(asUsageError),
      gate: Effect.gen(function* () {
        const now = yield* Clock.currentTimeMillis
        const records = yield* Effect.forEach(new Set([fileOfMonth(now - WEEK), fileOfMonth(now)]), read)
        return judgeUsage(records.flat(), yield* currentAgent(repo), repo.usage, now)
      }).pipe(asUsageError),
      checkAccount: Effect.gen(function* () {
        const { name, login, env: own } = yield* findAdapter(options.adapters, yield* currentAgent(repo))
        if (login === undefined) return
        const [command = "", ...args] = login.check
        const env = yield* untrustedEnv({ ...repo.env, ...own })
        const result = yield* runProcess({ command, args, env, cwd: repo.path, timeout: LOGIN_TIMEOUT })
        if (result.code === 0) return
        const message = `${name} is not logged in: its check ${describeEnding(result, LOGIN_TIMEOUT)}. Run: ${login.mend}`
        return yield* new UsageError({ message })
      }).pipe(asUsageError),
    } satisfies UsageService
  }).pipe(Effect.provide(NodeFileSystem.layer))
