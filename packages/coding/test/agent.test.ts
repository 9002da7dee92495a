import { rmSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Schema from "effect/Schema"
import { activity, defineFlow } from "stillrun"
import {
  Agent,
  type AgentRequest,
  type CodingServices,
  claudeCode,
  codingLayer,
  customAgent,
  Usage,
} from "stillrun/coding"
import { fakeGitHub, type Script, scriptedAgent, type TestRepository, testRepository } from "stillrun/testing"
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest"
import { z } from "zod"
import { freshFile, openApp } from "../../../test/support/apps.js"
import { lastJsonObject } from "../src/adapters/custom.js"
import { strictSchema } from "../src/adapters/strict-schema.js"
import { judgeUsage } from "../src/usage-policy.js"
import { asStep, run } from "./support/run.js"

const Answer = Schema.Struct({ ok: Schema.Boolean, note: Schema.optional(Schema.String) })
const sessionId = Agent.sessionIdFor("run", "purpose")
const hub = fakeGitHub()
let repository: TestRepository

beforeEach(() => {
  repository = testRepository()
})
afterEach(() => {
  vi.unstubAllEnvs()
  repository.remove()
})

function setUp(script: Omit<Script, "dir">, adapter?: ReturnType<typeof customAgent>) {
  const agent = scriptedAgent({ ...script, dir: join(repository.dir, "agent") })
  const repo = {
    slug: "acme/widgets",
    path: repository.checkout,
    agent: script.kind,
    env: { CONFIGURED_API_KEY: "k" },
    usage: { dailyBudgetUsd: 1 },
  }
  const layer = codingLayer({ repo, github: hub.options, agent: { adapters: [adapter ?? agent.adapter] } })
  const provide = <A, E>(effect: Effect.Effect<A, E, CodingServices>) => Effect.provide(effect, layer)
  const ask = <S>(request: Partial<AgentRequest<S>> = {}) =>
    provide(
      Effect.flatMap(Agent, ({ run }) =>
        run({ cwd: repository.checkout, prompt: "begin", resumePrompt: "go on", sessionId, ...request }),
      ),
    )
  return { agent, ask, provide }
}

describe.each(["claude", "codex", "custom"] as const)("%s", (kind) => {
  test("commits, answers in the schema, streams claimed events and resumes its session", async () => {
    const { agent, ask } = setUp({ kind, turns: [{ commit: { "a.txt": "a" }, answer: { ok: true, note: null } }] })
    const emitted: Parameters<typeof asStep>[1] = []
    expect((await run(asStep("k", emitted)(ask({ outputSchema: Answer })))).output).toEqual({ ok: true })
    expect(
      (await run(ask({ outputSchema: z.object({ ok: z.boolean(), note: z.string().optional() }) }))).output,
    ).toEqual({ ok: true })
    expect(repository.git(["show", "HEAD:a.txt"])).toBe("a")
    expect(agent.calls().map(({ prompt, resumed }) => [prompt.split("\n")[0], resumed])).toEqual([
      ["begin", false],
      ["go on", true],
    ])
    const claimed = emitted.filter(({ source }) => source === "claimed").map(({ name }) => name)
    expect(claimed).toEqual(
      expect.arrayContaining(["agent_text", "agent_answer", ...(kind === "custom" ? [] : ["agent_tool_call"])]),
    )
  })

  test("a failure or a wrong answer is an AgentError", async () => {
    const { ask } = setUp({ kind, turns: [{ when: "begin", fail: "out of credit" }, { answer: { ok: "yes" } }] })
    await expect(run(ask())).rejects.toMatchObject({
      _tag: "AgentError",
      message: expect.stringContaining("out of credit"),
    })
    await expect(run(ask({ outputSchema: Answer }))).rejects.toThrow(/does not fit its schema. ok:/)
  })

  test("an interrupted agent is gone, and its session is resumed", async () => {
    const { agent, ask } = setUp({ kind, turns: [{ when: "begin", hang: true }, { answer: { ok: true } }] })
    const emitted: Parameters<typeof asStep>[1] = []
    const fiber = Effect.runFork(asStep("k", emitted)(ask()))
    await expect.poll(() => emitted.length, { timeout: 20_000 }).toBeGreaterThan(0)
    await run(Fiber.interrupt(fiber))
    expect(() => process.kill(agent.calls()[0]?.pid ?? 0, 0)).toThrow("ESRCH")
    await run(ask())
    expect(agent.calls()[1]).toMatchObject({ resumed: true, prompt: "go on" })
  })
})

test("no GitHub token or API key is in the agent's environment, or in what it reports", async () => {
  for (const [name, value] of Object.entries({
    GH_TOKEN: "ghp_another_token",
    HIDDEN: `x-${hub.token}`,
    ANTHROPIC_API_KEY: "k",
    PLAIN: "1",
  }))
    vi.stubEnv(name, value)
  const { agent, ask } = setUp({ kind: "claude", turns: [{ answer: `found ${hub.token} and ghp_another_token` }] })
  expect((await run(ask())).output).toBe("found [redacted] and [redacted]")
  const passed = ["GH_TOKEN", "HIDDEN", "ANTHROPIC_API_KEY", "PLAIN", "CONFIGURED_API_KEY"].filter((name) =>
    agent.calls()[0]?.env.includes(name),
  )
  expect(passed).toEqual(["PLAIN", "CONFIGURED_API_KEY"])
})

test.each(["STILLRUN_LEDGER", "STILLRUN_KEYS", "STILLRUN_TOKEN"])(
  "the worker's %s is not in the agent's environment",
  async (name) => {
    vi.stubEnv(name, "a-secret-of-the-worker")
    const { agent, ask } = setUp({ kind: "claude", turns: [{}] })
    await run(ask())
    expect(agent.calls()[0]?.env.filter((given) => given === name || given === "PATH")).toEqual(["PATH"])
  },
)

test("finds the session when its own record is lost, and starts again when the agent's is", async () => {
  const { agent, ask } = setUp({ kind: "claude", turns: [{}] })
  await run(ask())
  rmSync(join(repository.checkout, ".stillrun/data/sessions"), { recursive: true })
  await run(ask())
  rmSync(join(repository.dir, "agent/sessions", sessionId))
  await run(ask())
  expect(agent.calls().map(({ prompt }) => prompt)).toEqual(["begin", "go on", "begin"])
})

test.each([
  ["claude", { inputTokens: 9, outputTokens: 4, costUsd: 0.25 }],
  ["codex", { inputTokens: 9, outputTokens: 4 }],
] as const)("%s adds its turn to the run's usage", async (kind, used) => {
  const { ask } = setUp({ kind, turns: [{}] })
  const flow = defineFlow({ name: "ask", workflow: () => activity("ask", ask()) })
  const app = await openApp({ store: await freshFile(), flows: [flow] })
  const asked = await app.launch(flow, undefined)
  await asked.result()
  expect(Object.values((await app.snapshot(asked.id)).run.usage ?? {})).toEqual([used])
})

test("records the increase in cost, and the gate closes when the budget is spent", async () => {
  const { ask, provide } = setUp({ kind: "claude", turns: [{ costUsd: 0.4 }] })
  const gate = () => run(provide(Effect.flatMap(Usage, (usage) => usage.gate)))
  expect([(await run(ask())).costUsd, (await run(ask())).costUsd, (await gate()).launch]).toEqual([0.4, 0.4, true])
  await run(ask())
  expect(await gate()).toEqual({ launch: false, reason: expect.stringContaining("$1.20 was spent") })
})

test.each(["claude", "codex"] as const)("the gate sees the rate limit of %s, and its login", async (kind) => {
  const { ask, provide } = setUp({ kind, loggedIn: false, turns: [{ fiveHourUse: 0.5 }] })
  await run(ask())
  expect((await run(provide(Effect.flatMap(Usage, (usage) => usage.gate)))).reason).toContain(
    "50% of its five-hour limit",
  )
  await expect(run(provide(Effect.flatMap(Usage, (usage) => usage.checkAccount)))).rejects.toMatchObject({
    _tag: "UsageError",
  })
})

test("the weekly limit keeps a share for a person, and a window past its reset counts as unused", () => {
  const policy = { fiveHourCeiling: 0.4, targetEndUsage: 0.95, humanRatePerHour: 0.005, taskCostEstimate: 0.04 }
  const launches = (reading: object, hour: number, adapter = "claude") =>
    judgeUsage(
      [{ at: 0, adapter, readings: [{ window: "seven_day", resetsAt: 100 * 3_600_000, ...reading }] }],
      "claude",
      policy,
      hour * 3_600_000,
    ).launch
  expect([launches({ used: 0.4 }, 0), launches({ used: 0.42 }, 0), launches({ used: 0.42 }, 10)]).toEqual([
    true,
    false,
    true,
  ])
  expect([
    launches({ rejected: true }, 99),
    launches({ rejected: true }, 101),
    launches({ rejected: true }, 0, "codex"),
  ]).toEqual([false, true, true])
})

test("a custom command gets the prompt as one argument, with no shell", async () => {
  const echo = customAgent({
    start: [process.execPath, "-e", "console.log(JSON.stringify({ got: process.argv[1] }))", "{prompt}"],
  })
  const prompt = "--version; $(touch ran) {cwd}"
  expect(JSON.parse((await run(setUp({ kind: "custom", turns: [] }, echo).ask({ prompt }))).output).got).toBe(
    ` ${prompt}`,
  )
  expect(lastJsonObject('{"a":1}\nSo: {"b":{"c":"}"},\n"d":{}\n}\nbye {')).toEqual({ b: { c: "}" }, d: {} })
})

test("Codex may write to both git folders of a worktree, unless it may only read", async () => {
  const cwd = join(repository.dir, "linked")
  repository.git(["worktree", "add", "--detach", cwd])
  const { agent, ask } = setUp({ kind: "codex", turns: [{ answer: "ok" }] })
  await run(ask({ cwd }))
  await run(ask({ cwd, readOnly: true }))
  const shared = repository.git(["rev-parse", "--absolute-git-dir"])
  expect(agent.calls().map(({ args }) => args.filter((_, index) => args[index - 1] === "--add-dir"))).toEqual([
    [shared, join(shared, "worktrees", "linked")],
    [],
  ])
})

test("Codex's schema requires every property and forbids extras", () => {
  expect(
    strictSchema({ type: "object", required: ["a"], properties: { a: { type: "string" }, b: { type: "number" } } }),
  ).toEqual({
    ...{ type: "object", required: ["a", "b"], additionalProperties: false },
    properties: { a: { type: "string" }, b: { anyOf: [{ type: "number" }, { type: "null" }] } },
  })
})

test("Claude Code's readings come from each of its windows, and only the named one is rejected", () => {
  const unifiedWindows = { five_hour: { utilization: 1, resetsAt: 10 }, seven_day: { utilization: 0.5, resetsAt: 20 } }
  const readings = (rate_limit_info: object) =>
    claudeCode().read({ type: "rate_limit_event", rate_limit_info } as never)
  expect(readings({ status: "rejected", rateLimitType: "five_hour", resetsAt: 10, unifiedWindows })).toMatchObject([
    { reading: { window: "five_hour", used: 1, resetsAt: 10_000, rejected: true } },
    { reading: { window: "seven_day", used: 0.5, resetsAt: 20_000, rejected: false } },
  ])
  expect(readings({ status: "allowed_warning", rateLimitType: "seven_day", utilization: 0.8 })).toMatchObject([
    { reading: { window: "seven_day", used: 0.8 } },
  ])
})
