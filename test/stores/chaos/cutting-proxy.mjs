import { once } from "node:events"
import { connect, createServer } from "node:net"

/** A `COMMIT`, or the function call that commits by itself. */
const COMMITS = /COMMIT\0|stillrun_commit_\w+\(\$1/

/** A proxy for PostgreSQL that lets every `nth` commit through, and then cuts the connection in place of its reply. */
export async function cuttingProxy(target, nth) {
  const url = new URL(target)
  const upstream = { host: url.hostname, port: Number(url.port), noDelay: true }
  const sockets = new Set()
  let commits = 0
  let cuts = 0
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect(upstream)
    let doomed = false
    const cut = () => {
      for (const socket of [client, server]) sockets.delete(socket.destroy())
    }
    client.on("data", (bytes) => {
      doomed ||= COMMITS.test(bytes.toString("latin1")) && ++commits % nth === 0
      server.write(bytes)
    })
    server.on("data", (bytes) => {
      if (!doomed) return client.write(bytes)
      cuts++
      cut()
    })
    for (const socket of [client, server]) sockets.add(socket.on("error", cut).on("close", cut))
  })
  await once(proxy.listen(0, "127.0.0.1"), "listening")
  url.port = proxy.address().port
  return {
    url: url.href,
    cuts: () => cuts,
    stop() {
      proxy.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}
