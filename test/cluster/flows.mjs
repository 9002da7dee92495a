import { readFileSync } from "node:fs"
import { setTimeout as delay } from "node:timers/promises"
import { defineFlow } from "stillrun"
import { effect } from "../fixtures/flows.mjs"

export const LIMIT = 8

const work = (ctx, millis) => async (step) => {
  const token = effect(ctx, step)
  await delay(millis)
  effect(ctx, step, { endOf: token })
  return token
}

/** Stops the whole process in the step's first execution. It returns when the process is continued. */
const freezeOnce = (ctx) => (step) => {
  const isFirst = !readFileSync(process.env.EFFECTS, "utf8").includes(`"run":"${ctx.run.runId}"`)
  const token = effect(ctx, step)
  if (isFirst) process.kill(process.pid, "SIGSTOP")
  return token
}

const leaf = defineFlow({ name: "leaf", run: (ctx, n) => ctx.activity("work", work(ctx, 1)).then(() => n * 2) })

/** What a run does after its first step, by its number. Each gives `n * 2`. */
export const KINDS = {
  sleep: (ctx, n) => ctx.sleep("nap", 50).then(() => n * 2),
  signal: async (ctx) => (await ctx.receive("go")).payload,
  child: (ctx, n) => ctx.child("leaf", leaf, n),
  decision: async (ctx, n) => ((await ctx.approve("ok", { title: "OK?" })).approved ? n * 2 : -1),
  transaction: (ctx, n) => ctx.transaction("pay", (sql) => sql`INSERT INTO payments VALUES (${n})`.then(() => n * 2)),
  limited: (ctx, n) =>
    ctx.activity("limited", work(ctx, 15), { concurrency: { key: "scarce", limit: LIMIT } }).then(() => n * 2),
  once: (ctx, n) =>
    ctx.activity("once", work(ctx, 10), { atMostOnce: true }).then(
      () => n * 2,
      (error) => (error._tag === "OutcomeUnknown" ? n * 2 : -1),
    ),
}

export const kindOf = (n) => Object.keys(KINDS)[n % Object.keys(KINDS).length]

export const flows = [
  leaf,
  defineFlow({
    name: "mix",
    async run(ctx, n) {
      await ctx.activity("first", work(ctx, 20))
      return KINDS[kindOf(n)](ctx, n)
    },
  }),
  defineFlow({ name: "frozen", run: (ctx) => ctx.activity("freeze", freezeOnce(ctx)) }),
  defineFlow({ name: "io", run: (ctx, millis) => ctx.activity("wait", work(ctx, millis)) }),
]
