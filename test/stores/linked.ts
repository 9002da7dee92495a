import pg from "pg"
import { onTestFinished } from "vitest"
import { startLink } from "../cluster/link.mjs"

/** A link to the database at `direct` that closes after the test, and the URL that goes through it. */
export async function linkTo(direct: string) {
  const link = await startLink(Number(new URL(direct).port))
  onTestFinished(() => link.close())
  return { link, url: Object.assign(new URL(direct), { port: String(link.port) }).href }
}

/** A connection of the host's that ends after the test. */
export async function hostClient(url: string): Promise<pg.Client> {
  const client = new pg.Client(url)
  await client.connect()
  onTestFinished(() => client.end())
  return client
}
