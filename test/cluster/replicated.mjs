import { setTimeout as delay } from "node:timers/promises"
import { startPostgres } from "../support/postgres-server.mjs"
import { query } from "./database.mjs"
import { startLink } from "./link.mjs"

/** A PostgreSQL that can fail over. `url` is the present primary's, and each link follows it to the next. */
export async function startReplicated() {
  let primary = await startPostgres()
  const servers = [primary]
  const links = []
  return {
    get url() {
      return primary.url
    },
    async link() {
      const link = await startLink(primary.port)
      links.push(link)
      return { link, url: primary.url.replace(`:${primary.port}/`, `:${link.port}/`) }
    },
    restart: (mode) => primary.restart(mode),
    /** The primary gets a synchronous standby, and dies under load without closing a connection. */
    async failOver() {
      const standby = await startPostgres({ standbyOf: primary.url })
      servers.push(standby)
      await query(primary.url, "ALTER SYSTEM SET synchronous_standby_names = '*'")
      await query(primary.url, "SELECT pg_reload_conf()")
      const caughtUp = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming'"
      while ((await query(primary.url, caughtUp)).length === 0) await delay(50)
      await delay(1000)
      for (const link of links) link.silence()
      await primary.stop()
      await standby.promote()
      primary = standby
      for (const link of links) link.target = primary.port
    },
    async stop() {
      for (const link of links) link.close()
      for (const server of servers) await server.stop()
    },
  }
}
