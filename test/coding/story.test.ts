import { once } from "node:events"
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { codingLayer, fixFlow, implementFlow, reviewFlow } from "stillrun/coding"
import { expect, onTestFinished, test, vi } from "vitest"
import { setUpStory } from "../../examples/coding/story.js"
import { departures } from "../../packages/coding/test/support/openapi.js"
import { eventually, openApp } from "../support/apps.js"
import { startNode } from "../support/projects.js"

type Story = Awaited<ReturnType<typeof setUpStory>>

async function begin(kind?: "codex" | "custom"): Promise<Story & { labels: Array<string> }> {
  const story = await setUpStory(kind)
  onTestFinished(story.tearDown)
  const labels: Array<string> = []
  story.github.onLabel = ({ number, label, added }) => labels.push(`${number}${added ? "+" : "-"}${label.slice(5)}`)
  story.github.openIssue({ title: "$(touch ran) `touch ran`", body: "--help; touch ran", labels: ["auto:eligible"] })
  return { ...story, labels }
}

const isOver = ({ labels }: { labels: Array<string> }) =>
  labels.length >= 11 || labels.some((label) => label.endsWith("needs-human"))

function expectOneOfEverything({ github, repository, labels }: Awaited<ReturnType<typeof begin>>): void {
  expect(labels).toEqual([
    ...["1+eligible", "1+in-progress", "1-eligible", "2+needs-review", "1-in-progress"],
    ...[
      "2+changes-requested",
      "2-needs-review",
      "2+needs-review",
      "2-changes-requested",
      "2+approved",
      "2-needs-review",
    ],
  ])
  expect(repository.git(["for-each-ref", "--format=%(refname:short)", "refs/heads"], repository.remote)).toBe(
    "auto/issue-1\nmain",
  )
  expect(repository.git(["rev-list", "--count", "main..auto/issue-1"], repository.remote)).toBe("4")
  const counts = github.issues.map(({ comments, reviews, lineComments }) => [
    comments.length,
    reviews.length,
    lineComments.length,
  ])
  expect(counts).toEqual([
    [2, 0, 0],
    [2, 2, 1],
  ])
  expect(github.issue(2).body).toMatch(/^Closes #1\n/)
  expect(github.calls.flatMap(departures)).toEqual([])
}

test("the story, with the worker killed after each write to GitHub and before it is saved", {
  timeout: 240_000,
}, async () => {
  const story = await begin()
  const { github, repository, agent, url } = story
  const [dir, store] = [join(repository.checkout, ".stillrun"), join(repository.dir, "ledger.db")]
  const start = () =>
    startNode(new URL("worker.mjs", import.meta.url), [
      JSON.stringify({ dir, store, baseUrl: url, token: github.token, command: agent.command }),
    ])
  const world = () => JSON.stringify([github.issues, github.refs.get("refs/heads/auto/issue-1") !== undefined])
  let [worker, kills] = [start(), 0]
  github.intercept = async (request, answer) => {
    const before = request.method === "GET" ? undefined : world()
    const response = await answer()
    if (before === undefined || before === world() || worker.killed) return response
    kills++
    worker.kill("SIGKILL")
    await once(worker, "exit")
    worker = start()
    return response
  }
  await eventually(() => isOver(story), 220_000)
  const app = await openApp({ store, worker: false })
  const statuses = async () => (await app.list()).runs.map(({ flow, status }) => `${flow} ${status}`)
  await expect.poll(statuses, { timeout: 60_000 }).toEqual(["fix finished", "review waiting", "implement finished"])
  expect(kills).toBeGreaterThanOrEqual(19)
  expectOneOfEverything(story)
  expect(agent.calls()).toHaveLength(6)
})

test.each(["codex", "custom"] as const)(
  "the story with %s leaks no token, and records claims beside what was observed",
  async (kind) => {
    const story = await begin(kind)
    const { github, repository, agent, url } = story
    vi.stubEnv("GH_TOKEN", github.token)
    onTestFinished(() => void vi.unstubAllEnvs())
    const repo = { localGate: ["env", "node --check greet.mjs"], install: `echo ${github.token}` }
    const layer = codingLayer({
      repo,
      github: { baseUrl: url, writeInterval: 0 },
      agent: { adapters: [agent.adapter] },
    })
    const data = join(repository.checkout, ".stillrun/data")
    const app = await openApp({
      dir: join(repository.checkout, ".stillrun"),
      flows: [implementFlow, reviewFlow, fixFlow],
      layer,
    })
    await eventually(() => isOver(story), 110_000)
    expectOneOfEverything(story)
    expect(agent.calls().map(({ resumed }) => resumed)).toEqual([false, true, true, false, true, false])
    expect(agent.calls().flatMap(({ env }) => env)).not.toContain("GH_TOKEN")

    const [{ id = "" } = {}] = (await app.list({ flow: "implement" })).runs
    const emitted = (await app.events(id))
      .filter(({ kind }) => kind === "step_emitted")
      .map(({ source, payload }) => `${source} ${payload.name}`)
    expect(emitted).toEqual(
      expect.arrayContaining(["claimed agent_text", "claimed agent_answer", "observed commits", "observed push"]),
    )
    expect((await app.logs(id)).data).toContain("CI=1")
    const ledger = readdirSync(data)
      .filter((file) => /^ledger\.db(-wal)?$/.test(file))
      .map((file) => readFileSync(join(data, file), "latin1"))
      .join("")
    expect([ledger.includes("agent_answer"), ledger.includes(github.token)]).toEqual([true, false])
    expect(readdirSync(repository.dir, { recursive: true }).filter((file) => `${file}`.endsWith("ran"))).toEqual([])

    github.close(2, { merged: true })
    await eventually(async () => (await app.list()).runs.every(({ status }) => status === "finished"))
    expect(repository.git(["worktree", "list"]).split("\n")).toHaveLength(1)
  },
)
