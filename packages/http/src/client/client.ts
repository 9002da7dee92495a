import {
  checkOptions,
  decodeValue,
  encodeValue,
  ResultTimeout,
  type Snapshot,
  type Tags,
  toMillis,
} from "@stillrun/core"
import { type AnyFlow, outcomeOf, richCodec, type Signal, type SignalLike } from "@stillrun/flow"
import type { PipelineRun } from "@stillrun/pipeline"
import {
  type Artifact,
  checkField,
  fieldsOf,
  LAUNCH,
  type LaunchOptions,
  LIST,
  type Operation,
  outputOf,
  RESUME,
  type ResultOptions,
} from "@stillrun/runs"
import * as Effect from "effect/Effect"
import { NO_LIMITS } from "../body.js"
import { follow } from "./follow.js"
import { type Ask, type ClientOptions, senderOf } from "./transport.js"
import type { Client } from "./types.js"

/** The longest wait of one of Node's timers. */
const MAX_TIMER = 2 ** 31 - 1

const wordsOf = (tags: Tags) => (Array.isArray(tags) ? tags : Object.entries(tags).map((pair) => pair.join("=")))

/** Options with their durations and times as JSON can carry them. The server checks the rest. */
function onWire(operation: Operation, options: object = {}): object {
  const sent: Record<string, unknown> = { ...options }
  for (const [name, field] of fieldsOf(operation)) {
    if (sent[name] === undefined || (field.form !== "duration" && field.form !== "time")) continue
    const millis = checkField(operation.name, name, field, sent[name]) as number
    sent[name] = field.form === "time" ? new Date(millis).toISOString() : millis
  }
  return sent
}

async function signalOf(signal: SignalLike, payload: unknown) {
  const { name, codec } = typeof signal === "string" ? { name: signal, codec: richCodec } : (signal as Signal)
  return { name, payload: await codec.encode(payload, `The payload of signal "${name}"`, NO_LIMITS) }
}

/**
 * A typed client of the API that is mounted at `url`. A refusal rejects with an error that has the server's `_tag` and
 * the `status`. It repeats no request by itself, but `subscribe` and `result` reconnect after a crash of the server.
 */
export function client(url: string | URL, options: ClientOptions = {}): Client {
  const send = senderOf(url, options)
  const ask = async <A>(request: Ask) => (await send(request)).json() as Promise<A>
  const get = <A>(path: Ask["path"], query?: object) => ask<A>({ path, query: query as Ask["query"] })
  const post = <A>(path: Ask["path"], body: object = {}) => ask<A>({ method: "POST", path, body })
  /** The one member of an answer such as `{ events }`. */
  const listed = async <A>(key: string, path: Ask["path"], query?: object) =>
    (await get<Record<string, A>>(path, query))[key] as A

  async function result<Output>(runId: string, flow?: AnyFlow, wait: ResultOptions = {}): Promise<Output> {
    checkOptions("result", wait, ["timeout"])
    const timeout = wait.timeout === undefined ? undefined : toMillis("The timeout of result", wait.timeout)
    const signal = timeout === undefined || timeout > MAX_TIMER ? undefined : AbortSignal.timeout(timeout)
    for (;;) {
      const { run, lastSeq } = await get<Snapshot>(["runs", runId])
      if (run.ended) {
        const outcome = outcomeOf(
          await Effect.runPromiseExit(outputOf({ runId, kind: `run_${run.status}`, payload: { ...run } }, flow)),
        )
        if (outcome.ok) return outcome.value as Output
        throw outcome.error
      }
      if (signal?.aborted) {
        throw new ResultTimeout({
          runId,
          message: `Run ${runId} is still ${run.status} after ${timeout} ms. It goes on.`,
        })
      }
      for await (const _ of follow(send, runId, { from: lastSeq + 1, kinds: [], signal }));
    }
  }

  const handleOf = <Output>(id: string, flow?: AnyFlow) => ({
    id,
    result: (wait?: ResultOptions) => result<Output>(id, flow, wait),
  })

  async function start<Output>(path: Ask["path"], body: object, flow?: AnyFlow) {
    const { runId, name, created } = await post<{ runId: string; name: string; created: boolean }>(path, body)
    return { ...handleOf<Output>(runId, flow), name, created }
  }

  async function launch<Output>(given: AnyFlow | string, input?: unknown, launching: LaunchOptions = {}) {
    const [name, flow] = typeof given === "string" ? [given] : [given.name, given]
    const { signal } = launching
    const body = {
      ...onWire(LAUNCH, launching),
      flow: name,
      input: await (flow?.input ?? richCodec).encode(input, `The input of flow "${name}"`, NO_LIMITS),
      signal: signal && { ...signal, ...(await signalOf(signal.name, signal.payload)) },
    }
    return start<Output>(["runs"], body, flow)
  }

  const inInstance = (instance = "default", ...rest: Array<string>) => ["instances", instance, ...rest]

  return {
    me: () => get(["me"]),
    flows: () => listed("flows", ["flows"]),
    schedules: () => listed("schedules", ["schedules"]),
    health: () => get(["health"]),
    launch: (flow, ...[input, launching]) => launch(flow, input, launching),
    result: (id, wait) => result(id, undefined, wait),
    async signal(id, signal, sent, sending) {
      const { name, payload } = await signalOf(signal, sent)
      await post(["runs", id, "signals", name], { ...sending, payload })
    },
    cancel: async (id, cancelling) => void (await post(["runs", id, "cancel"], cancelling)),
    async resume(id, resuming) {
      await post(["runs", id, "resume"], onWire(RESUME, resuming))
      return handleOf(id)
    },
    fork: (id, forking) => start(["runs", id, "fork"], forking),
    async list({ tags, ...filter } = {}) {
      if (Array.isArray(filter.status) && filter.status.length === 0) return { runs: [] }
      return get(["runs"], { ...onWire(LIST, filter), tag: tags && wordsOf(tags) })
    },
    snapshot: (id, query) => get(["runs", id], query),
    events: (id, query) => listed("events", ["runs", id, "events"], query),
    subscribe: (id, following) => follow(send, id, following),
    explain: (id) => get(["runs", id, "explain"]),
    topology: (id) => get(["runs", id, "workflow"]),
    async logs(id, query) {
      const response = await send({ path: ["runs", id, "log"], query: { ...query } })
      const [offset, total, truncated] = ["offset", "total", "truncated"].map((it) =>
        response.headers.get(`x-log-${it}`),
      )
      return {
        offset: Number(offset),
        data: await response.text(),
        total: Number(total),
        truncated: truncated === "true",
      }
    },
    artifacts: (id, node) => listed("artifacts", ["runs", id, "artifacts", node]),
    async artifact(id, node, version) {
      const artifact = await get<Artifact>(["runs", id, "artifacts", node, version ?? "latest"])
      return { ...artifact, value: decodeValue(artifact.value) }
    },
    decisions: {
      list: (filter) => listed("decisions", ["decisions"], filter),
      get: (id) => get(["decisions", id]),
      answer: (id, answer, answering) => post(["decisions", id, "answer"], { ...answer, ...answering }),
    },
    pipelines: {
      list: (scope) => listed("pipelines", inInstance(scope?.instance, "pipelines")),
      get: (name, scope) => get(inInstance(scope?.instance, "pipelines", name)),
      save: (body, scope) => ask({ method: "PUT", path: inInstance(scope?.instance, "pipelines", body.name), body }),
      async run(name, params, { instance, ...running } = {}) {
        const body = { ...running, params: encodeValue(params, "params", NO_LIMITS) }
        return handleOf((await post<{ runId: string }>(inInstance(instance, "pipelines", name, "run"), body)).runId)
      },
      async runs({ instance, ...filter } = {}) {
        const runs = await listed<Array<PipelineRun>>("runs", inInstance(instance, "pipeline-runs"), filter)
        return runs.map((run) => ({ ...run, params: decodeValue(run.params) as PipelineRun["params"] }))
      },
    },
  }
}
