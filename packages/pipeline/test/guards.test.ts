import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { ActivityContext, type App, defineFlow, Pipelines, Skip, Stillrun } from "stillrun"
import { callTool, defineTool, ToolRegistry } from "stillrun/pipeline"
import { fakeConnector, fakeTool, MemoryStore } from "stillrun/testing"
import { expect, it } from "vitest"
import { z } from "zod"
import { eventually, gate, onEachStore, openApp, reaches } from "../../../test/support/apps.js"
import { dump, echo, failureOf, inMemory, start } from "./support.js"

const ann = { instance: "a", owner: "ann" }
const writes = { scope: "write", connector: "crm" } as const

async function pending(app: App) {
  await eventually(async () => (await app.decisions.list({ status: "pending" })).length > 0)
  return (await app.decisions.list({ status: "pending" }))[0]
}

onEachStore("tools", (fresh) => {
  it("stop a run at its next step once another process revokes consent, and say what to enable", async () => {
    const store = await fresh()
    const held = gate()
    const push = fakeTool("push", ({ n }) => n === 1 && held.promise, writes)
    const [app, other] = [await openApp({ store, tools: [push] }), await openApp({ store, worker: false })]
    await app.pipelines.allow("push", ann)
    await app.pipelines.consent("crm", ann)
    const steps = [1, 2].map((n) => ({ tool: "push", inputs: { n }, retry: { attempts: 5, delay: "1 hour" } }))
    const run = await start(app, { steps, sink: { collection: "c" } }, {}, ann)
    await eventually(() => push.calls.length === 1)
    await other.pipelines.revokeConsent("crm", ann)
    held.open()
    expect(await failureOf(run)).toMatch(
      /step1: Tool "push" failed: .*pipelines\.consent\("crm", \{ instance: "a" \}\)/,
    )
    expect([push.calls, await app.pipelines.collection("c", ann)]).toEqual([[{ n: 1 }], []])
    await other.pipelines.consent("crm", ann)
    await (await app.resume(run.id)).result()
    expect(push.calls).toEqual([{ n: 1 }, { n: 2 }])
  })

  it("leave no minted token in the database, whatever quotes it", async () => {
    const store = await fresh()
    const crm = fakeConnector("crm")
    const careless = defineTool({
      name: "careless",
      run: ({ fail }, context) =>
        Effect.gen(function* () {
          const token = yield* Effect.promise(() => context.connector("crm").token())
          const attempt = yield* ActivityContext
          context.log(`log ${token}`)
          yield* Effect.log(`effect log ${token}`)
          context.emit("seen", { token })
          context.report({ detail: `detail ${token}` })
          attempt.artifact(token)
          yield* Effect.promise(() => context.runTool("dedupeUpsert", { collection: "c", items: [{ key: token }] }))
          yield* Effect.promise(() => context.runTool("run_pipeline", { name: "idle", params: { key: token } }))
          const error = Object.assign(new Error(`401 for ${token}`, { cause: new Error(token) }), { url: token })
          if (fail === "skip") return yield* new Skip({ reason: `skipped ${token}` })
          if (fail) return yield* attempt.attempt === 1 ? Effect.fail(error) : Effect.die(error)
          return { [token]: [new Map([[1, `Basic ${btoa(token)}`]]), Buffer.from(token)] }
        }),
    })
    const pipelines = [{ name: "idle", steps: [{ tool: "echo" }] }]
    const app = await openApp({ store, tools: [crm, careless, echo], pipelines })
    const steps = [{ tool: "careless" }, { tool: "careless", inputs: { fail: true }, retry: { attempts: 2, delay: 0 } }]
    expect(await failureOf(await start(app, { steps }))).toContain("401 for [redacted]")
    const skipped = await start(app, { steps: [{ tool: "careless", inputs: { fail: "skip" } }] })
    await expect(skipped.result()).rejects.toMatchObject({ _tag: "Skip", reason: "skipped [redacted]" })
    const { token } = await app.pipelines.createWebhook("idle")
    await (await app.pipelines.deliver(token, {}, { deliveryId: "1" })).result()

    const everything = await dump(store)
    expect(crm.minted).toHaveLength(4)
    for (const place of ["log", "effect log", "detail", "401 for", "Basic"])
      expect(everything).toContain(`${place} [redacted]`)
    for (const secret of [token, ...crm.minted.flatMap((one) => [one, btoa(one).slice(0, 40)])]) {
      expect(everything).not.toContain(secret)
    }
  })
})

it("checks existence, allowance, input, a read-only connector, consent and grants, in that order", async () => {
  const input = z.object({ repo: z.string() })
  const tool = (name: string, connector?: string) =>
    defineTool({
      name,
      input,
      scope: "write",
      connector,
      run: async ({ repo }, context) => {
        await context.connector("crm").requireGrant(repo)
        return (await context.connector("crm").token(repo)).length
      },
    })
  const tools = [
    fakeConnector("crm"),
    fakeConnector("wiki", { readOnly: true }),
    tool("push", "crm"),
    tool("edit", "wiki"),
    tool("own"),
  ]
  const app = await inMemory({ tools })
  const said = async (name: string, input: unknown = { repo: "r" }) =>
    (await app.tools.runTool(name, ann, input)).content
  await app.pipelines.consent("wiki", ann)
  expect(await app.tools.runTool("psh", ann)).toEqual({
    name: "psh",
    success: false,
    content: expect.stringContaining('mean "push"'),
  })
  expect(await said("push", {})).toContain('pipelines.allow("push", { instance: "a" })')
  expect((await app.tools.list(ann)).map(({ name }) => name)).toEqual([
    ...["dedupeUpsert", "enrich", "fanOut", "filter", "flatten", "map", "parseJson", "run_pipeline", "slice"],
  ])
  await app.pipelines.allow(["push", "edit", "own"], ann)
  expect(await said("push", {})).toMatch(/does not fit.*repo/)
  expect(await said("edit")).toContain("read-only")
  expect(await said("push")).toContain("no write consent")
  expect(await said("own")).toContain('pipelines.grant("crm", "r", { instance: "a" })')
  await app.pipelines.consent("crm", ann)
  await app.pipelines.grant("crm", "r", ann)
  expect([await said("push"), await said("push", { repo: "s" })]).toEqual([41, expect.stringContaining("no grant")])
  expect((await app.tools.runTool("own", {}, { repo: "r" })).content).toContain("no grant")
  expect((await app.tools.runTool("push", { ...ann, owner: "bo" }, { repo: "r" })).content).toContain("no instance")
  expect((await app.tools.list(ann)).find(({ name }) => name === "push")?.input).toMatchObject({ required: ["repo"] })
  await app.pipelines.revokeGrant("crm", "r", ann)
  expect(await said("push")).toContain("no grant")
  await app.pipelines.disallow("push")
  expect((await app.tools.runTool("push", {})).content).toContain('pipelines.allow("push")')
})

it("cuts a token out of the host's log, and out of a message that was shortened", async () => {
  const [crm, lines] = [fakeConnector("crm"), [] as Array<string>]
  const loud = fakeTool("loud", (_, context) =>
    Effect.gen(function* () {
      const token = yield* Effect.promise(() => context.connector("crm").token())
      yield* Effect.logWarning(`using ${token}`, new Error(token))
      return yield* Effect.fail(`it answered ${token.slice(0, -5)}…`)
    }),
  )
  const app = await inMemory({ tools: [crm, loud], logger: (line) => void lines.push(line) })
  expect((await app.tools.runTool("loud", {})).content).toBe("it answered [redacted]…")
  expect(lines).toEqual(["using [redacted] Error: [redacted]"])
})

it("lets no wrapper reach a tool that the instance may not use", async () => {
  const secret = fakeTool("secret", { items: [] })
  const wrap = (name: string, dispatches?: Array<string>) =>
    fakeTool(name, (_, { runTool }) => runTool(dispatches?.[0] ?? "secret"), { dispatches })
  const loop = fakeTool("loop", async (_, { runTool }) => (await runTool("loop")).content, { dispatches: ["loop"] })
  const app = await inMemory({
    tools: [secret, wrap("sly"), wrap("inner", ["secret"]), wrap("outer", ["inner"]), loop],
  })
  await app.pipelines.allow(["sly", "inner", "outer", "loop"], ann)
  const enrich = (tool: unknown) => ({ tool: "enrich", inputs: { items: [{}], tool, as: "x" } })
  expect(
    await app.pipelines.validate({ name: "p", steps: [{ tool: "outer" }, enrich("secret"), { tool: "loop" }] }, ann),
  ).toEqual([
    { path: "steps[0].tool", message: expect.stringMatching(/^"inner" calls "secret"\. .*may not use/) },
    { path: "steps[1].inputs.tool", message: expect.stringContaining("may not use") },
  ])
  const sly = await (await start(app, { steps: [{ tool: "sly" }] }, {}, ann)).result()
  expect(sly.output).toMatchObject({ success: false, content: expect.stringContaining("may not use") })
  for (const step of [enrich({ $param: "tool" }), { tool: "fanOut", inputs: { tool: { $param: "tool" } } }]) {
    expect(await failureOf(await start(app, { steps: [step] }, { tool: "secret" }, ann))).toContain(
      'may not use the tool "secret"',
    )
  }
  expect((await app.tools.runTool("loop", ann)).content).toContain("more than 8 deep")
  expect(secret.calls).toEqual([])
})

it("asks for a tool's approval on every path, and nobody about a call that would be refused", async () => {
  const pay = fakeTool("pay", "paid", { ...writes, approval: { title: "Pay?" } })
  const flow = defineFlow({ name: "f", run: (ctx) => ctx.perform(callTool("pay", { from: "flow" })) })
  const app = await inMemory({ tools: [pay], flows: [flow] })
  const run = await start(app, { steps: [{ tool: "pay", inputs: { from: "step" } }] })
  expect(await failureOf(run)).toContain("no write consent")
  expect(await app.decisions.list()).toEqual([])
  await app.pipelines.consent("crm")
  await app.resume(run.id)
  await reaches(app, run.id, "paused_waiting_human")
  const answer = async (approved: boolean) => app.decisions.answer((await pending(app)).id, { approved })
  expect(await answer(true)).toMatchObject({
    runId: run.id,
    title: "Pay?",
    toolName: "pay",
    toolInput: { from: "step" },
  })
  expect((await run.result()).output).toBe("paid")

  const launched = await app.launch(flow, undefined)
  await answer(true)
  expect(await launched.result()).toBe("paid")
  const [refused] = await Promise.all([app.tools.runTool("pay", {}, { from: "agent" }), answer(false)])
  expect(refused).toMatchObject({ success: false, content: expect.stringContaining("approval was rejected") })
  const nested = await start(app, {
    steps: [{ tool: "enrich", inputs: { items: [{ from: "enrich" }], tool: "pay", as: "x" } }],
  })
  await answer(true)
  expect((await nested.result()).output).toEqual([{ from: "enrich", x: "paid" }])

  const late = app.tools.runTool("pay", {}, { from: "late" })
  await pending(app)
  await app.pipelines.revokeConsent("crm")
  await answer(true)
  expect((await late).content).toContain("no write consent")
  const abort = new AbortController()
  await app.pipelines.consent("crm")
  const [given] = await Promise.all([
    app.tools.runTool("pay", { signal: abort.signal }),
    pending(app).then(() => abort.abort()),
  ])
  expect([given.success, await app.decisions.list({ status: "pending" })]).toEqual([false, []])
  expect(pay.calls.map(({ from }) => from)).toEqual(["step", "flow", "enrich"])
})

it("hides another owner's instance, and starts a pipeline in no way but the audited one", async () => {
  const steps = [{ tool: "flatten", inputs: { items: [[{ id: 1 }]] } }]
  const flow = defineFlow({
    name: "f",
    run: (ctx) => ctx.perform(callTool("flatten", { items: [] }, { instance: "a" })),
  })
  const app = await inMemory({ flows: [flow] })
  const run = await start(app, { steps, sink: { collection: "c" } }, { n: 1 }, ann)
  await run.result()
  const [launched, audit] = await app.events(run.id)
  expect(audit).toMatchObject({
    at: launched.at,
    kind: "pipeline_requested",
    payload: { by: "ann", trigger: "api", params: { n: 1 } },
  })
  const { pipelines } = app
  const errorsIn = (scope: typeof ann) => {
    const calls = [
      pipelines.list(scope),
      pipelines.get("p", scope),
      pipelines.run("p", {}, scope),
      pipelines.runs(scope),
    ]
    const more = [
      pipelines.collection("c", scope),
      pipelines.instance(scope),
      pipelines.createWebhook("p", scope),
      pipelines.remove("p", scope),
    ]
    return Promise.all(
      [...calls, ...more].map((call) =>
        call.then(
          () => "allowed",
          (error) => `${error._tag} ${error.message.replace(/".*"/, "")}`,
        ),
      ),
    )
  }
  const foreign = await errorsIn({ instance: "a", owner: "bo" })
  expect(foreign).not.toContain("allowed")
  for (const instance of ["missing", "default"]) expect(await errorsIn({ instance, owner: "bo" })).toEqual(foreign)
  await expect(pipelines.consent("crm", { instance: "a", owner: "bo" })).rejects.toMatchObject({
    _tag: "InstanceNotFound",
  })
  expect([await pipelines.list(), await pipelines.collection("c"), await pipelines.runs()]).toEqual([[], [], []])
  await expect(app.launch(launched.payload.flow as string, launched.payload.input)).rejects.toThrow(
    "only through pipelines.run",
  )
  expect(await failureOf(await app.launch(flow, undefined, { owner: "bo", tags: { instance: "a" } }))).toContain(
    "no instance",
  )

  const chat = (context: object) => app.tools.runTool("run_pipeline", context, { name: "p" })
  for (const context of [{}, { owner: "ann" }])
    expect((await chat(context)).content).toContain("needs an owner and an instance")
  const answers = [await chat({ ...ann, idempotencyKey: "k" }), await chat({ ...ann, idempotencyKey: "k" })]
  const runs = await pipelines.runs(ann)
  expect(runs.map(({ trigger }) => trigger)).toEqual(["chat", "api"])
  for (const { content } of answers) expect(content).toEqual({ runId: runs[0].runId })
})

it("starts once for each id and each webhook delivery", async () => {
  const app = await inMemory({ tools: [echo] })
  await app.pipelines.allow("echo", ann)
  await app.pipelines.save({ name: "p", steps: [{ tool: "echo", inputs: { value: { $param: "n" } } }] }, ann)
  const once = (n: number) => app.pipelines.run("p", { n }, { ...ann, id: "one" })
  expect((await Promise.all([once(1), once(1), once(1)])).filter(({ created }) => created)).toHaveLength(1)
  await expect(once(2)).rejects.toMatchObject({ _tag: "RunConflict" })

  const { token, ...hook } = await app.pipelines.createWebhook("p", ann)
  expect([await app.pipelines.resolveWebhook(token), await app.pipelines.webhooks(ann)]).toEqual([hook, [hook]])
  const first = await app.pipelines.deliver(token, { n: 1 }, { deliveryId: "d" })
  await first.result()
  await app.pipelines.disallow("echo", ann)
  const again = await app.pipelines.deliver(token, { n: 2 }, { deliveryId: "d" })
  expect([again.id, again.name, again.created, (await again.result()).output]).toEqual([first.id, first.name, false, 1])
  expect((await app.snapshot(first.id)).run.owner).toBe("ann")
  await expect(app.pipelines.deliver(token)).rejects.toMatchObject({ _tag: "PipelineInvalid" })
  await expect(app.pipelines.disableWebhook(hook.id)).rejects.toMatchObject({ _tag: "WebhookNotFound" })
  await app.pipelines.disableWebhook(hook.id, ann)
  for (const tried of [token, hook.id, ""])
    await expect(app.pipelines.deliver(tried)).rejects.toMatchObject({ _tag: "WebhookNotFound" })
})

it("serves an Effect app, whose tools get the services that they were registered with", async () => {
  const Rate = Context.GenericTag<number>("Rate")
  const convert = defineTool({
    name: "convert",
    input: Schema.Struct({ amount: Schema.NumberFromString }),
    run: ({ amount }) => Effect.map(Rate, (rate) => rate * amount),
  })
  const pipelines = [{ name: "p", steps: [{ tool: "convert", inputs: { amount: "21" } }] }]
  const program = Effect.gen(function* () {
    const run = yield* (yield* Pipelines).run("p")
    const registry = yield* ToolRegistry
    const first = (yield* run.result()).output
    yield* Effect.provideService(registry.register([convert]), Rate, 3)
    return [first, (yield* registry.runTool("convert", {}, { amount: "1" })).content]
  })
  const live = Layer.provide(Stillrun.layer({ tools: [convert], pipelines }), [
    MemoryStore.layer,
    Layer.succeed(Rate, 2),
  ])
  expect(await Effect.runPromise(Effect.provide(Effect.scoped(program), live))).toEqual([42, 3])
  const app = await inMemory({ tools: [convert], pipelines, layer: Layer.succeed(Rate, 4), key: "pipelines" })
  expect((await (await app.pipelines.run("p")).result()).output).toBe(84)
  await inMemory({ tools: [fakeTool("convert", "reloaded")], pipelines, key: "pipelines" })
  expect((await (await app.pipelines.run("p")).result()).output).toBe("reloaded")
})
