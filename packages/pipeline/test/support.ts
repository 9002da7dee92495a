import { once } from "node:events"
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import Database from "better-sqlite3"
import type { App, OpenOptions, Pipeline } from "stillrun"
import { defineTool, type InstanceScope } from "stillrun/pipeline"
import { onTestFinished } from "vitest"
import { openApp } from "../../../test/support/apps.js"
import { query } from "../../../test/support/postgres.js"

export const echo = defineTool({ name: "echo", run: ({ value }) => value })

export const inMemory = (options: OpenOptions = {}): Promise<App> => openApp({ store: ":memory:", ...options })

/** Saves a pipeline named `p`, and starts it. */
export async function start(app: App, definition: Omit<Pipeline, "name">, params = {}, scope: InstanceScope = {}) {
  await app.pipelines.save({ name: "p", ...definition }, scope)
  return app.pipelines.run("p", params, scope)
}

export const outputOf = async (...args: Parameters<typeof start>) => (await (await start(...args)).result()).output

export const failureOf = (run: { result(): Promise<unknown> }): Promise<string> =>
  run.result().then(
    () => "It did not fail.",
    (error) => error.message,
  )

export const withoutAudit = (records: Array<Record<string, unknown>>) => records.map(({ audit: _, ...rest }) => rest)

/** Every row of every table, as text. */
export async function dump(store: string): Promise<string> {
  const isFile = !store.startsWith("postgres")
  const db = isFile ? new Database(store, { readonly: true }) : undefined
  const rows = async (sql: string) => (db ? db.prepare(sql).all() : query(store, sql)) as Array<Record<string, unknown>>
  const tables = await rows(
    isFile
      ? "SELECT name FROM sqlite_master WHERE type = 'table'"
      : "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'",
  )
  const all = await Promise.all(tables.map(({ name }) => rows(`SELECT * FROM "${name}"`)))
  db?.close()
  return all
    .flat()
    .flatMap(Object.values)
    .map((value) => (Buffer.isBuffer(value) ? value.toString() : JSON.stringify(value)))
    .join("\n")
}

/** A server on loopback that is closed after the test. */
export async function serve(handle: (request: IncomingMessage, response: ServerResponse) => unknown) {
  const requests: Array<IncomingMessage> = []
  const server = createServer((request, response) => {
    requests.push(request)
    handle(request, response)
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void server.close().closeAllConnections())
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`
  return { host, url: `http://${host}`, requests }
}
