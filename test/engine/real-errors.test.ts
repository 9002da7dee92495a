import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import * as Sentry from "@sentry/node"
import axios from "axios"
import pg from "pg"
import { defineFlow, type OpenOptions } from "stillrun"
import Stripe from "stripe"
import { expect, it, onTestFinished } from "vitest"
import { z } from "zod"
import { openApp, reaches } from "../support/apps.js"
import { freshDatabase, hasPostgres } from "../support/postgres.js"

const SECRET = "sk_test_do_not_store_me"

/** A server that refuses every request, and repeats its credentials as some do. */
async function refusing(body: (authorization?: string) => object) {
  const server = createServer((request, response) => {
    response.writeHead(402, {
      "content-type": "application/json",
      "set-cookie": `session=${SECRET}`,
      "request-id": "req_1",
    })
    response.end(JSON.stringify(body(request.headers.authorization)))
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  onTestFinished(() => void server.close().closeAllConnections())
  return { server, port: (server.address() as AddressInfo).port }
}

/** What the ledger keeps of the error of this work, none of which may be a credential. */
async function failure(work: () => unknown, options?: OpenOptions) {
  const app = await openApp({
    store: ":memory:",
    flows: [defineFlow({ name: "f", run: (ctx) => ctx.activity("call", work) })],
    ...options,
  })
  await app.launch("f", undefined, { id: "r", context: { tenant: "acme" } })
  await reaches(app, "r", "failed")
  expect(JSON.stringify([await app.events("r"), await app.list()])).not.toContain(SECRET)
  return { error: (await app.snapshot("r")).run.error?.cause, summary: (await app.explain("r")).summary }
}

it("keeps why fetch failed", async () => {
  const { server, port } = await refusing(() => ({}))
  await once(server.close(), "close")
  const { error, summary } = await failure(() => fetch(`http://127.0.0.1:${port}/`))
  expect(error).toMatchObject({ message: "fetch failed", cause: { code: "ECONNREFUSED", data: { port } } })
  expect(summary).toMatch(/fetch failed, caused by Error: connect ECONNREFUSED/)
  const withPassword = await failure(() => fetch(`http://user:${SECRET}@127.0.0.1:${port}/`))
  expect(withPassword.error?.message).toContain("user:[redacted]@127.0.0.1")
})

it("keeps axios's request and response", async () => {
  const { port } = await refusing((sent) => ({ problem: `No credit for ${sent}` }))
  const url = `http://127.0.0.1:${port}/pay?order=7&api_key=${SECRET}`
  const { error } = await failure(() =>
    axios.post(url, {}, { proxy: false, headers: { Authorization: `Bearer ${SECRET}` } }),
  )
  expect(error?.data).toMatchObject({
    config: { method: "post", url: url.replace(SECRET, "[redacted]") },
    response: { status: 402, data: { problem: "No credit for Bearer [redacted]" } },
  })
})

it("keeps why Stripe declined", async () => {
  const intent = { id: "pi_1", client_secret: SECRET }
  const declined = {
    type: "card_error",
    code: "card_declined",
    decline_code: "lost_card",
    message: "Declined.",
    payment_intent: intent,
  }
  const { port } = await refusing(() => ({ error: declined }))
  const stripe = new Stripe(SECRET, {
    host: "127.0.0.1",
    port,
    protocol: "http",
    telemetry: false,
    maxNetworkRetries: 0,
  })
  const { error } = await failure(() => stripe.paymentIntents.create({ amount: 100, currency: "eur" }))
  expect(error).toMatchObject({
    code: "card_declined",
    data: { decline_code: "lost_card", statusCode: 402, requestId: "req_1" },
  })
})

it.skipIf(!hasPostgres)("keeps the constraint that pg names", async () => {
  const client = new pg.Client(await freshDatabase())
  await client.connect()
  onTestFinished(() => client.end())
  const { error } = await failure(() =>
    client.query("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (1)"),
  )
  expect(error).toMatchObject({ code: "23505", data: { constraint: "t_pkey", table: "t" } })
})

it("keeps Zod's issues", async () => {
  const { error } = await failure(() => z.object({ total: z.number() }).parse({ total: "many" }))
  expect(error).toMatchObject({ name: "ZodError", data: { issues: [{ code: "invalid_type", path: ["total"] }] } })
})

it("keeps an aggregate's members, within bounds, also of errors that cause each other", async () => {
  const deep = (levels: number): Error => new Error(`level ${levels}`, levels > 0 ? { cause: deep(levels - 1) } : {})
  const all = new AggregateError(
    Array.from({ length: 1000 }, () => Object.assign(deep(100), { body: "x".repeat(60_000) })),
    "All failed.",
  )
  all.cause = all
  const { error } = await failure(() => Promise.reject(all))
  expect(error?.errors?.[0]).toMatchObject({ message: "level 100", cause: { message: "level 99" } })
  expect(JSON.stringify(error).length).toBeLessThan(400_000)
})

it("gives Sentry each failure with its run and tenant", async () => {
  const sent: Array<unknown> = []
  const client = new Sentry.NodeClient({
    dsn: "http://key@127.0.0.1/1",
    integrations: [],
    stackParser: Sentry.defaultStackParser,
    sendClientReports: false,
    transport: () => ({
      send: async ([, items]) => sent.push(...items.map(([, event]) => event)) && {},
      flush: async () => true,
    }),
  })
  const scope = new Sentry.Scope()
  scope.setClient(client)
  await failure(() => Promise.reject(new RangeError("Too much.")), {
    middleware: [
      {
        step: ({ run }, next) =>
          next().catch((error) =>
            scope.captureException(error, {
              captureContext: { tags: { run: run.runId, tenant: String(run.context.tenant) } },
            }),
          ),
      },
    ],
  })
  await client.close(5000)
  expect(sent).toMatchObject([
    { tags: { run: "r", tenant: "acme" }, exception: { values: [{ type: "RangeError", value: "Too much." }] } },
  ])
})
