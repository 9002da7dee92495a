import { context, trace } from "@opentelemetry/api"
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks"
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base"
import { defineFlow } from "stillrun"
import { type Span, telemetry } from "stillrun/otel"
import { expect, it, onTestFinished } from "vitest"
import { freshFile, openApp, reaches } from "../../../test/support/apps.js"

it("takes a request's trace into a run, its child and the host's own spans, across a restart", async () => {
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable())
  onTestFinished(() => context.disable())
  const exporter = new InMemorySpanExporter()
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer("host")
  const query = (name: string) => () => {
    trace.getActiveSpan()?.setAttribute("harmless", true)
    tracer.startSpan(`query in ${name}`).end()
  }
  const child = defineFlow({ name: "child", run: (ctx) => ctx.transaction("save", query("save")) })
  const order = defineFlow({
    name: "order",
    async run(ctx) {
      await ctx.awaitSignal(["go"])
      await ctx.activity("charge", query("charge"))
      await ctx.child("next", child)
    },
  })
  const spans: Array<Span> = []
  const store = await freshFile()
  const start = () =>
    openApp({ store, flows: [order, child], observers: [telemetry({ onSpan: (span) => spans.push(span) })] })

  const first = await start()
  const request = tracer.startSpan("request")
  await context.with(trace.setSpan(context.active(), request), () => first.launch(order, undefined, { id: "traced" }))
  await first.launch(order, undefined, { id: "alone" })
  await Promise.all([reaches(first, "traced", "waiting"), reaches(first, "alone", "waiting")])
  await first.close()
  const second = await start()
  for (const id of ["traced", "alone"]) await second.signal(id, "go").then(() => second.result(id))
  await second.close()

  const { traceId, spanId } = request.spanContext()
  const roots = spans.filter((span) => span.type === "run" && span.traceId === traceId)
  expect(roots.map(({ name, parentSpanId }) => [name, parentSpanId]).sort()).toEqual([
    ["child", spanId],
    ["order", spanId],
  ])
  const underSteps = exporter.getFinishedSpans().map((own) => {
    const parent = spans.find(
      (span) => span.spanId === own.parentSpanContext?.spanId && span.traceId === own.spanContext().traceId,
    )
    return [own.name, parent?.name, parent?.traceId === traceId]
  })
  expect(underSteps).toEqual([
    ["query in charge", "charge", true],
    ["query in save", "save", true],
    ["query in charge", "charge", false],
    ["query in save", "save", false],
  ])
})
