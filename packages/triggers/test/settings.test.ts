import { defineFlow, open } from "stillrun"
import { expect, test } from "vitest"
import { project, writeFiles } from "../../../test/support/projects.js"
import { NEVER, tick, virtualApp } from "./support.js"

/** A local time of day, because hours are by the machine's clock. */
const at = (hour: number, minute = 0) => new Date(2026, 5, 1, hour, minute)

async function setUp(files: Record<string, string>, now = at(12), schedule: string | null = NEVER) {
  const state = { asked: 0, signals: [] as Array<string> }
  const flow = defineFlow({
    name: "work",
    schedule: schedule ?? undefined,
    trigger: () => [
      { key: `k${state.asked++}`, data: 1 },
      { key: "k0", data: 1, signals: state.signals, wakeOnly: true },
    ],
    run: (ctx) => ctx.awaitSignal("go", { id: 1 }),
  })
  const dir = project(files)
  return { state, dir, app: await virtualApp({ dir, flows: [flow], now }) }
}

const json = (shared: object, local: object = {}) => ({
  "settings.json": JSON.stringify(shared),
  "settings.local.json": JSON.stringify(local),
})

test.each([
  [json({ disabled: true, paused: true }), at(12), "the repo is disabled"],
  [json({ paused: true, flows: { work: { disabled: true } } }), at(12), "the flow is disabled"],
  [json({ paused: true, quietHours: "00:00-24:00" }), at(12), "the repo is paused"],
  [json({ paused: true }, { paused: false }), at(12), undefined],
  [json({ flows: { work: { paused: true } } }, { flows: { work: { quietHours: [] } } }), at(12), "the flow is paused"],
  [json({ quietHours: "22:00-07:00" }), at(22), "within quiet hours (22:00-07:00)"],
  [json({ quietHours: "22:00-07:00" }), at(6, 59), "within quiet hours (22:00-07:00)"],
  [json({ quietHours: "22:00-07:00" }), at(7), undefined],
  [
    json({ activeHours: ["9:00 – 12:00", "13:00-17:00"] }),
    at(12, 30),
    "outside active hours (9:00 – 12:00, 13:00-17:00)",
  ],
  [
    { "settings.json": '\uFEFF{\r\n\t// for the holidays\r\n\t"paused": true,\r\n}\r\n', "settings.local.json": "" },
    at(12),
    "the repo is paused",
  ],
])("%j at %s: %s", async (files, now, reason) => {
  const { app, state } = await setUp(files, now)
  expect([(await app.tick()).skipped, state.asked]).toEqual([reason, reason ? 0 : 1])
})

test("a pause needs no restart, and blocks no signal; nor does a file that has become bad", async () => {
  const { app, state, dir } = await setUp({})
  await tick(app)
  writeFiles(dir, { "settings.json": "{ paused" })
  expect((await tick(app)).skipped).toMatch(/the settings cannot be used: .*settings.json, line 1/)
  writeFiles(dir, json({ paused: true }))
  state.signals.push("go")
  expect(await tick(app)).toEqual({ started: [], woken: ["k0"], skipped: "the repo is paused" })
  expect((await tick(app, "work", { force: true })).started).toHaveLength(1)
})

test.each([
  [
    json({ schedule: "1 * * * *", flows: { work: { schedule: "4 * * * *" } } }, { schedule: "3 * * * *" }),
    "2 * * * *",
    /^4 /,
  ],
  [json({ schedule: "1 * * * *" }, { schedule: "3 * * * *" }), "2 * * * *", /^3 /],
  [json({ schedule: "1 * * * *" }), "2 * * * *", /^2 /],
  [json({ schedule: "1 * * * *" }), null, /^1 /],
  [{}, null, /^\d\d? \* \* \* \*$/],
])("the schedule under %j and %s", async (files, own, expected) => {
  expect((await (await setUp(files, at(12), own)).app.schedules())[0]?.cron).toMatch(expected)
})

test.each([
  ['{ "quietHours": "10pm-7am" }', /quietHours must be a range/],
  ['{ "activeHours": "09:00-09:00" }', /starts and ends at the same time/],
  ['{ "paused": "false" }', /paused must be true or false/],
  ['{ "quiethours": "22:00-07:00" }', /Did you mean "quietHours"/],
  ['{ "flows": { "work": { "pause": true } } }', /flows.work has no option "pause"/],
  ["{\n“paused”: true }", /line 2: .*straight quotes/],
  ['{ "paused": true,\n"paused": false }', /line 2: the key "paused" is given twice/],
  ['{ "install": "C:\\dev\\setup" }', /invalid escape character/],
  ["[]", /must be an object/],
  [Buffer.from('\uFEFF{ "paused": true }', "utf16le"), /Save it as UTF-8/],
])("%s is refused with its cause", async (text, cause) => {
  const error = await open({ dir: project({ "settings.local.json": text }) }).catch((error) => error)
  expect(error).toMatchObject({ _tag: "InvalidInput", message: expect.stringMatching(cause) })
  expect(error.message).toContain("settings.local.json")
})
