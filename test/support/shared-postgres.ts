import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import pg from "pg"
import type { TestProject } from "vitest/node"
import { startPostgres } from "./postgres-server.mjs"

declare module "vitest" {
  interface ProvidedContext {
    /** `control` answers with the server's URL. `prefix` starts the name of each database of this test run. */
    postgres: { control: string; prefix: string }
  }
}

async function dropDatabases(url: string, prefix: string): Promise<void> {
  const client = new pg.Client(url)
  await client.connect()
  const { rows } = await client.query("SELECT datname FROM pg_database WHERE starts_with(datname, $1)", [prefix])
  for (const { datname } of rows) await client.query(`DROP DATABASE ${datname} WITH (FORCE)`)
  await client.end()
}

/** Offers one PostgreSQL to the whole test run. It starts when a test first asks, so other runs pay nothing. */
export async function sharePostgres(project: TestProject): Promise<() => Promise<void>> {
  const given = process.env.STILLRUN_TEST_POSTGRES
  const prefix = `stillrun_test_${randomUUID().slice(0, 8)}_`
  const path = `/${randomUUID()}`
  let started: Promise<{ url: string; stop: () => Promise<void> }> | undefined
  const control = createServer((request, response) => {
    if (request.url !== path) return response.writeHead(404).end()
    // A connection that is kept alive may time out just as a busy test process uses it again.
    response.setHeader("connection", "close")
    started ??= given ? Promise.resolve({ url: given, stop: () => dropDatabases(given, prefix) }) : startPostgres()
    started.then(
      ({ url }) => response.end(url),
      (error) => response.destroy(void console.error(error)),
    )
  })
  await once(control.listen(0, "127.0.0.1"), "listening")
  project.provide("postgres", { control: `http://127.0.0.1:${(control.address() as AddressInfo).port}${path}`, prefix })
  return async () => {
    control.close().closeAllConnections()
    await (await started)?.stop()
  }
}
