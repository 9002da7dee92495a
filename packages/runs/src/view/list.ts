import { createHash } from "node:crypto"
import {
  checkInteger,
  checkName,
  checkOneOf,
  checkOptions,
  InvalidInput,
  isEnded,
  quote,
  type RunHeader,
  RunStatus,
  type StoreUnavailable,
  type Tags,
  toTime,
} from "@stillrun/core"
import { definedOnly, nodeLabel, tagLabels } from "@stillrun/engine"
import { checkTags } from "@stillrun/flow"
import type { RunQuery, RunRow } from "@stillrun/ledger"
import * as Effect from "effect/Effect"
import { type BadInput, checked, type Parts } from "../parts.js"

/** Which runs to list. All that is given must match. */
export interface ListFilter {
  readonly status?: RunStatus | ReadonlyArray<RunStatus> | undefined
  /** Runs that have not ended, or with `false` those that have. */
  readonly active?: boolean | undefined
  readonly flow?: string | undefined
  /** Runs that changed at or after this time. */
  readonly since?: Date | number | string | undefined
  /** Runs that ever started a step of this name, without its `id`. */
  readonly node?: string | undefined
  readonly owner?: string | undefined
  readonly parent?: string | undefined
  readonly tags?: Tags | undefined
  /** Runs whose id or friendly name starts with this. */
  readonly prefix?: string | undefined
  /** Default: 100. */
  readonly limit?: number | undefined
  readonly cursor?: string | undefined
}

/** Runs without their `input` and `output`, newest first, and a cursor if there are more. */
export interface RunList {
  readonly runs: ReadonlyArray<RunHeader>
  readonly cursor?: string | undefined
}

/** A store takes a cursor that it did not make for the end of the list, so a mangled one must be caught here. */
const seal = (cursor: string): string => `${cursor}-${createHash("sha256").update(cursor).digest("hex").slice(0, 6)}`

function unseal(sealed: string): string {
  const cursor = sealed.slice(0, -7)
  if (seal(cursor) === sealed) return cursor
  throw new InvalidInput({ message: `cursor must be one that list gave, but it is ${quote(sealed)}.` })
}

const FILTERS = ["status", "active", "flow", "since", "node", "owner", "parent", "tags", "prefix", "limit", "cursor"]

function queryOf(filter: ListFilter): RunQuery {
  checkOptions("list", filter, FILTERS)
  const { status, active, since, node, tags, limit = 100 } = filter
  const name = (key: "flow" | "owner" | "parent" | "prefix") =>
    filter[key] === undefined ? undefined : checkName(key, filter[key])
  const named =
    status === undefined ? undefined : [status].flat().map((one) => checkOneOf("status", one, RunStatus.literals))
  const labels = [
    ...(node === undefined ? [] : [nodeLabel(checkName("node", node))]),
    ...(tags ? tagLabels(checkTags(tags)) : []),
  ]
  return {
    status: active === undefined ? named : (named ?? RunStatus.literals).filter((one) => isEnded(one) !== active),
    flow: name("flow"),
    owner: name("owner"),
    parent: name("parent"),
    prefix: name("prefix"),
    cursor: filter.cursor === undefined ? undefined : unseal(checkName("cursor", filter.cursor, 4096)),
    since: since === undefined ? undefined : toTime("since", since),
    labels: labels.length > 0 ? labels : undefined,
    limit: checkInteger("limit", limit),
  }
}

export function headerOf(row: RunRow, active: boolean): RunHeader {
  const { id, name, flow, version, flowHash, status, tags, createdAt, updatedAt } = row
  const optional = {
    owner: row.owner ?? undefined,
    parent: row.parent ?? undefined,
    finishedAt: row.finishedAt ?? undefined,
  }
  const ended = isEnded(status)
  return definedOnly({
    id,
    name,
    flow,
    version,
    flowHash,
    status,
    ended,
    tags,
    createdAt,
    updatedAt,
    active,
    ...optional,
    ...row.details,
    lostWaiting: undefined,
  })
}

export function list(
  { ledger, engine }: Parts,
  filter: ListFilter = {},
): Effect.Effect<RunList, BadInput | StoreUnavailable> {
  return Effect.gen(function* () {
    const query = yield* checked(() => queryOf(filter))
    if (query.status?.length === 0) return { runs: [] }
    const { runs, cursor } = yield* ledger.read(ledger.store.queryRuns(query))
    return definedOnly({
      runs: runs.map((row) => headerOf(row, row.finishedAt === null && engine.holds(row.id))),
      cursor: cursor && seal(cursor),
    })
  })
}
