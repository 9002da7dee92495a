import { canonicalJson, decodeValue, type RunEvent, type StoreUnavailable } from "@stillrun/core"
import { hashOf } from "@stillrun/flow"
import type { LedgerService } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import type { Catalog } from "./catalog.js"
import type { RunInput } from "./interpret.js"
import type { Records } from "./records.js"
import type { Workshop } from "./tools/call.js"

/** What the operations of `Pipelines` work with. */
export interface PipelinesEnv {
  readonly ledger: LedgerService
  readonly records: Records
  readonly workshop: Workshop
  readonly catalog: Catalog
}

/**
 * The flows behind every pipeline. Each worker has the first. Only one with tools or a sink of the host's has the
 * second, so that a worker of another service on the same store does not take a run that it could only fail.
 */
export const FLOWS = { builtIn: "stillrun:data-pipeline", host: "stillrun:pipeline" } as const

export const isPipelineFlow = (flow: unknown): boolean => flow === FLOWS.builtIn || flow === FLOWS.host

export const flowFor = ({ workshop }: PipelinesEnv, usesHostTools: boolean): string =>
  usesHostTools || workshop.sink ? FLOWS.host : FLOWS.builtIn

/** The SHA-256 of a pipeline's JSON, whatever its layout and the order of its keys. */
export const hashOfPipeline = (definition: unknown): string => hashOf(canonicalJson(definition))

export const eventAt = (
  { ledger }: PipelinesEnv,
  runId: string,
  seq: number,
): Effect.Effect<RunEvent | undefined, StoreUnavailable> =>
  Effect.map(ledger.read(ledger.store.readStream({ runId, from: seq, limit: 1 })), ([event]) => event)

/** The input of a pipeline's run. It is `null` for a run of any other flow, and `undefined` if there is no such run. */
export const inputOfRun = (
  env: PipelinesEnv,
  runId: string,
): Effect.Effect<RunInput | null | undefined, StoreUnavailable> =>
  Effect.map(eventAt(env, runId, 0), (event) =>
    !event ? undefined : isPipelineFlow(event.payload.flow) ? (decodeValue(event.payload.input) as RunInput) : null,
  )
