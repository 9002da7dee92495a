import * as MessageStorage from "@effect/cluster/MessageStorage"
import * as RunnerAddress from "@effect/cluster/RunnerAddress"
import * as RunnerHealth from "@effect/cluster/RunnerHealth"
import { RunnerStorage } from "@effect/cluster/RunnerStorage"
import * as Runners from "@effect/cluster/Runners"
import type { Sharding } from "@effect/cluster/Sharding"
import * as ShardingConfig from "@effect/cluster/ShardingConfig"
import * as SocketRunner from "@effect/cluster/SocketRunner"
import * as SqlRunnerStorage from "@effect/cluster/SqlRunnerStorage"
import { SocketServer, type TcpAddress } from "@effect/platform/SocketServer"
import { layerClientProtocol } from "@effect/platform-node/NodeClusterSocket"
import * as NodeSocketServer from "@effect/platform-node/NodeSocketServer"
import * as RpcSerialization from "@effect/rpc/RpcSerialization"
import { SqlClient } from "@effect/sql/SqlClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schedule from "effect/Schedule"
import { endingWithLayer, withoutReuse } from "./connections.js"

/** Where a runner listens, and how its cluster is kept. */
export interface RunnerOptions {
  /** Where the other runners reach this one. The port has no authentication. Default: `127.0.0.1`. */
  readonly host?: string | undefined
  /** Default: any free port. */
  readonly port?: number | undefined
  /** Where to listen, if that is not `host` and `port`, as behind NAT. */
  readonly listen?: { readonly host?: string | undefined; readonly port?: number | undefined } | undefined
  /** Sends wake-ups but takes no shard and opens no port. It is for an app with `worker: false`. Default: false. */
  readonly clientOnly?: boolean | undefined
  /** Starts the names of the cluster's tables. Default: `stillrun_cluster`. */
  readonly prefix?: string | undefined
  /** Settings of Effect Cluster, over stillrun's. Those about shards must be equal on all runners. */
  readonly sharding?: Partial<ShardingConfig.ShardingConfig["Type"]> | undefined
}

const SETTINGS: RunnerOptions["sharding"] = {
  // Advisory locks belong to a connection, which a pooler does not keep, and two clusters in a database share them.
  shardLockDisableAdvisory: true,
  shardLockExpiration: "15 seconds",
  shardLockRefreshInterval: "5 seconds",
  refreshAssignmentsInterval: "1 second",
  entityTerminationTimeout: "1 second",
}

/** Upstream sends these on one connection at the same time, for which `pg` prints a warning. */
const storageLayer = (prefix: string) =>
  Layer.scoped(
    RunnerStorage,
    Effect.map(
      Effect.updateService(SqlRunnerStorage.make({ prefix }), SqlClient, withoutReuse),
      (storage): RunnerStorage["Type"] => {
        const inTurn = Effect.unsafeMakeSemaphore(1).withPermits(1)
        return {
          ...storage,
          acquire: (...args) => inTurn(storage.acquire(...args)),
          refresh: (...args) => inTurn(storage.refresh(...args)),
          release: (...args) => inTurn(storage.release(...args)),
          releaseAll: (...args) => inTurn(storage.releaseAll(...args)),
        }
      },
    ),
  )

/** A member of a cluster of its own, whose runners and shard locks are rows in the database. */
export function runnerLayer(options: RunnerOptions): Layer.Layer<Sharding, unknown, SqlClient> {
  const { host = "127.0.0.1", port = 0, listen, prefix = "stillrun_cluster" } = options
  const configFor = (runnerAddress: Option.Option<RunnerAddress.RunnerAddress>) =>
    ShardingConfig.layer({ ...SETTINGS, ...options.sharding, runnerAddress })
  // Of several runners that create the tables at the same moment, all but one fail.
  const storage = Layer.retry(
    storageLayer(prefix),
    Schedule.addDelay(Schedule.recurs(5), () => "200 millis"),
  )
  const shared = Layer.mergeAll(
    MessageStorage.layerNoop,
    storage,
    Layer.provideMerge(Layer.provide(endingWithLayer, layerClientProtocol), RpcSerialization.layerNdjson),
  )
  if (options.clientOnly)
    return SocketRunner.layerClientOnly.pipe(Layer.provide(shared), Layer.provide(configFor(Option.none())))

  const config = Effect.map(SocketServer, ({ address }) =>
    configFor(Option.some(RunnerAddress.make(host, port || (address as TcpAddress).port))),
  )
  return SocketRunner.layer.pipe(
    Layer.provide(Layer.provide(RunnerHealth.layerPing, Runners.layerRpc)),
    Layer.provide(shared),
    Layer.provide(Layer.unwrapEffect(config)),
    Layer.provide(NodeSocketServer.layer({ host: listen?.host ?? host, port: listen?.port ?? port })),
  )
}
