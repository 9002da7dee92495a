// One machine of a test cluster. Its one argument is the JSON of its options.
import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import pg from "pg"
import { open } from "stillrun"
import { Store } from "stillrun/ledger"
import { PostgresStore } from "stillrun/postgres"
import { flows } from "./flows.mjs"

const { store: url, skew = 0, unfenced, cluster, ...options } = JSON.parse(process.argv[2])

const realNow = Date.now
Date.now = () => realNow() + skew

/** A store that lets any writer append and tells no worker that it was replaced, to show that the checker notices. */
const withoutFence = (store) => ({
  ...store,
  commit: (units) =>
    store.commit(
      units.map((unit) => ({
        ...unit,
        runs: unit.runs?.map((write) => (write.expect?.epoch === undefined ? write : { ...write, expect: undefined })),
        records: unit.records?.map((write) =>
          write.collection === "workers" && write.put ? { ...write, expect: undefined } : write,
        ),
      })),
    ),
})

const pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: 10_000 }).on("error", () => {})
// The host's own work takes every connection, for longer than a lease.
process.on("SIGUSR2", () => {
  for (let taken = 0; taken < pool.options.max; taken++) {
    pool.connect((_error, client, release) => {
      if (client?.on("error", () => {})) setTimeout(release, 3000, true)
    })
  }
})

const postgres = PostgresStore.fromPool(pool)
const app = await open({
  flows,
  ...options,
  store: unfenced
    ? Layer.flatMap(postgres, (services) =>
        Layer.succeedContext(Context.add(services, Store, withoutFence(Context.get(services, Store)))),
      )
    : postgres,
  transport: cluster && (await import("stillrun/cluster")).ClusterTransport.layer(cluster),
})
process.on("message", () => app.drain().then(() => process.disconnect()))
process.on("disconnect", () => app.close())
process.send({ ready: true })
