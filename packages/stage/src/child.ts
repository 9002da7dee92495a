// The entry of a module stage's process. It is a program of its own, so it handles signals and exits.
import { writeFileSync } from "node:fs"
import { json } from "node:stream/consumers"
import { checkUsage, decodeValue, encodeValue, InvalidInput, toMillis } from "@stillrun/core"
import { ActivityContext, type AttemptContext, ConfigDir, makeRunLog, Run, type RunInfo, RunLog } from "@stillrun/flow"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Inspectable from "effect/Inspectable"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import { asStageError, callStage, type StageError } from "./call-stage.js"
import { loadLayer, loadStage } from "./load-files.js"
import { makeImporter } from "./load-module.js"
import { CurrentRepo } from "./place.js"
import { platformLayer } from "./platform.js"
import {
  EMIT_PREFIX,
  type Emitted,
  EXIT_NEEDS_HUMAN,
  EXIT_SKIP,
  type ModuleCall,
  type ModuleReply,
} from "./protocol.js"

const EXIT_CODES = { Result: 0, Skip: EXIT_SKIP, NeedsHuman: EXIT_NEEDS_HUMAN, StepFailed: 1 }
const EXIT_TERMINATED = 143

const log = (message: string): void => void process.stderr.write(`${message}\n`)

const send = (emitted: Emitted): void => void process.stdout.write(`\n${EMIT_PREFIX}${JSON.stringify(emitted)}\n`)

const logger = Logger.make(({ message, logLevel }) => {
  const parts = [message].flat().map((part) => (typeof part === "string" ? part : Inspectable.toStringUnknown(part, 0)))
  log([...(logLevel._tag === "Info" ? [] : [`${logLevel.label}:`]), ...parts].join(" "))
})

function servicesOf(call: ModuleCall, signal: AbortSignal): Context.Context<ActivityContext | Run | RunLog> {
  const attempt: AttemptContext = {
    ...call.attempt,
    signal,
    log,
    emit(name, data, options) {
      const coalesce = options?.coalesce && toMillis(`coalesce of emit "${name}"`, options.coalesce)
      send({ name, data: encodeValue(data, `The data of emit("${name}")`), source: options?.source, coalesce })
    },
    usage: (usage) => send({ usage: checkUsage(usage) }),
    drained: () => new Promise((resolve) => process.stdout.write("", () => resolve())),
    artifact() {
      throw new InvalidInput({ message: "A stage cannot write an artifact. Return the value, or emit it." })
    },
  }
  return Context.make(ActivityContext, attempt).pipe(
    Context.add(Run, decodeValue(call.run) as RunInfo),
    Context.add(
      RunLog,
      makeRunLog((message) => Effect.sync(() => log(message))),
    ),
    Context.add(ConfigDir, call.configDir),
  )
}

const replyOf = (error: StageError): ModuleReply =>
  error._tag === "StepFailed"
    ? { tag: error._tag, message: error.message, cause: error.cause }
    : { tag: error._tag, reason: error.reason }

const runStage = (call: ModuleCall): Effect.Effect<ModuleReply, never, ActivityContext | Run> =>
  Effect.gen(function* () {
    const importer = makeImporter()
    const stage = yield* loadStage(importer, call.module, call.stage)
    const shared = yield* loadLayer(importer, call.configDir)
    // The worker's `Repo` wins over that of layer.ts, so that a stage sees the settings that its flow does.
    const repo = call.repo === null ? Layer.empty : Layer.succeed(CurrentRepo, call.repo)
    return yield* callStage(stage, call.input).pipe(Effect.provide(repo), Effect.provide(Layer.provide(shared, repo)))
  }).pipe(
    Effect.provide(platformLayer),
    asStageError,
    Effect.match({ onSuccess: (value): ModuleReply => ({ tag: "Result", value }), onFailure: replyOf }),
    Effect.provide(Logger.replace(Logger.defaultLogger, logger)),
  )

async function main(): Promise<number> {
  const call = (await json(process.stdin)) as ModuleCall
  const stopping = new AbortController()
  process.once("SIGTERM", () => stopping.abort())
  // A stage that waits for nothing that Node knows of has hung, and must not look as if it had succeeded.
  setInterval(() => {}, 2 ** 30)
  const work = Effect.provide(runStage(call), servicesOf(call, stopping.signal))
  const exit = await Effect.runPromiseExit(work, { signal: stopping.signal })
  if (exit._tag === "Failure") return EXIT_TERMINATED
  writeFileSync(call.outputPath, JSON.stringify(exit.value))
  return EXIT_CODES[exit.value.tag]
}

void main().then((code) => process.stdout.write("", () => process.stderr.write("", () => process.exit(code))))
