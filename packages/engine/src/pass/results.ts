import { type StepRef, stepName } from "@stillrun/core"
import { andThen, type FlowRegistryService, type MaybePromise, richCodec, type StepRequest } from "@stillrun/flow"

/** What a primitive gets for the `value` of its `step_finished`. */
export function decodeResult(
  request: StepRequest,
  ref: StepRef,
  value: unknown,
  flows: FlowRegistryService,
): MaybePromise<unknown> {
  const what = `The result of step "${stepName(ref)}"`
  switch (request.kind) {
    case "signal": {
      const { signal, payload } = value as { signal: string; payload?: unknown }
      if (signal === "timeout") return { signal }
      return andThen((request.signals.get(signal) ?? richCodec).decode(payload, what), (payload) => ({
        signal,
        payload,
      }))
    }
    case "child": {
      const flow = typeof request.flow === "string" ? flows.get(request.flow)?.flow : request.flow
      return request.detach ? value : (flow?.output ?? richCodec).decode(value, what)
    }
    case "now":
      return new Date(value as number)
    default:
      return ("success" in request ? request.success : richCodec).decode(value, what)
  }
}
