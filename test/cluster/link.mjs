import { once } from "node:events"
import { connect, createServer } from "node:net"

/** PostgreSQL ends each answer with this, ReadyForQuery. */
const READY = Buffer.from("Z\0\0\0\x05")

/** A loopback link to a port, which can fail as networks do. `latency` is added to each round trip, in milliseconds. */
export async function startLink(targetPort, { latency = 0 } = {}) {
  const sockets = new Set()
  /** For each socket that has gone silent, what it has swallowed. */
  const swallowed = new Map()
  let isCut = false
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (near) => {
    link.connections++
    const far = connect({ port: link.target, host: "127.0.0.1", noDelay: true })
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from)
      from.on("data", (bytes) => {
        if (swallowed.has(from)) return void swallowed.get(from).push(() => to.write(bytes))
        if (from === far && bytes.subarray(-6, -1).equals(READY)) link.roundTrips++
        if (from === near && latency > 0) setTimeout(() => to.write(bytes), latency)
        else to.write(bytes)
      })
      from.on("error", () => {})
      const passOnEnd = () => swallowed.has(from) || to.destroySoon()
      from.on("end", passOnEnd).on("close", () => {
        sockets.delete(from)
        passOnEnd()
      })
      if (isCut) from.pause()
    }
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  const link = {
    port: server.address().port,
    /** Where new connections go. */
    target: targetPort,
    /** How many answers a PostgreSQL behind the link has given. */
    roundTrips: 0,
    connections: 0,
    /** Nothing passes in either direction, and nobody is told. */
    cut() {
      isCut = true
      for (const socket of sockets) socket.pause()
    },
    /** With `reset`, the connections are lost, and with them what was on its way. */
    heal(reset) {
      isCut = false
      for (const socket of sockets) socket[reset ? "destroy" : "resume"]()
    },
    /** The open connections swallow everything, even their end, and new ones work, as when a NAT forgets them. */
    silence() {
      for (const socket of sockets) if (!swallowed.has(socket)) swallowed.set(socket, [])
    },
    /** What the silent connections have swallowed arrives after all. */
    deliverLate() {
      for (const writes of swallowed.values()) for (const write of writes.splice(0)) write()
    },
    /** The silent connections are found to be dead at last. */
    dropSilent() {
      for (const socket of swallowed.keys()) socket.destroy()
    },
    close() {
      for (const socket of sockets) socket.destroy()
      server.close()
    },
  }
  return link
}
