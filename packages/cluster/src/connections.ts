// Ends the connections that Effect Cluster would leave open.
import { RpcClientProtocol } from "@effect/cluster/Runners"
import type { SqlClient } from "@effect/sql/SqlClient"
import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"

/** A connection to a runner that is replaced while in use is forgotten upstream, and would reconnect for ever. */
export const endingWithLayer: Layer.Layer<RpcClientProtocol, never, RpcClientProtocol> = Layer.scoped(
  RpcClientProtocol,
  Effect.map(
    Effect.all([RpcClientProtocol, Effect.scope]),
    ([connect, layerScope]): RpcClientProtocol["Type"] =>
      (address) =>
        Effect.acquireRelease(Scope.fork(layerScope, ExecutionStrategy.sequential), Scope.close).pipe(
          Effect.flatMap((scope) => Scope.extend(connect(address), scope)),
        ),
  ),
)

/**
 * The client, whose reserved connections never go back into the pool. Upstream lets go of one when it has stopped
 * answering, as after a failover, and would get the same one again.
 */
export function withoutReuse(client: SqlClient): SqlClient {
  const plain = client.withoutTransforms()
  const reserve = Effect.tap(plain.reserve, (connection) =>
    Effect.addFinalizer(() => Effect.sync(() => void (connection as { pg?: { end(): unknown } }).pg?.end())),
  )
  const replaced: Record<PropertyKey, unknown> = { __proto__: null, reserve, withoutTransforms: () => proxy }
  const proxy: SqlClient = new Proxy(plain, { get: (target, name) => replaced[name] ?? Reflect.get(target, name) })
  return proxy
}
