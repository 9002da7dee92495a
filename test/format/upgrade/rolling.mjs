// One program for both releases. `done` notes what its steps do.
export function program({ defineFlow }, { hang = false } = {}) {
  const done = []
  const step = (ctx, name) => ctx.activity(name, () => void done.push(`${ctx.run.runId} ${name}`))
  const work = (ctx) =>
    ctx.activity("work", ({ signal }) => {
      done.push(`${ctx.run.runId} work`)
      if (!hang) return undefined
      return new Promise((resolve) => (signal.onabort = () => resolve(done.push(`${ctx.run.runId} aborted`))))
    })
  const order = defineFlow({
    name: "order",
    async run(ctx, middle) {
      await step(ctx, "first")
      if (middle === "signal") await ctx.awaitSignal(["go"])
      if (middle === "approval") await ctx.approve("boss", { title: "Go?" })
      if (middle === "sleep") await ctx.sleep("nap", 10)
      if (middle === "work") await work(ctx)
      await step(ctx, "last")
      return middle
    },
  })
  return { flows: [order], done }
}

export default async function start(stillrun, options) {
  const { flows, done } = program(stillrun, { hang: true })
  return { app: await stillrun.open({ flows, ...options }), done: () => done }
}
