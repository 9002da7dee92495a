// The transaction of a `transaction` step, in which the host's code may change the role and any other setting.
import type { Connection } from "@effect/sql/SqlConnection"
import type { SqlError } from "@effect/sql/SqlError"
import type { Lender, StepSetup } from "@stillrun/sql"
import type pg from "pg"
import { BEGIN, codeOf, READ_ONLY, type Tables } from "./dialect.js"
import { driverOf } from "./session.js"
import type { Watchdog } from "./watchdog.js"

/** The host's deferred constraints and triggers run first, while its role and settings still hold. */
const AFTER_BODY = `SET LOCAL statement_timeout TO DEFAULT; DO $$ BEGIN
  IF coalesce(current_setting('stillrun.role', true), '') = '' THEN
    RAISE 'The step ended its own transaction, so its SQL was not committed with its result. Use a savepoint in place of BEGIN, COMMIT or ROLLBACK.';
  END IF;
  SET CONSTRAINTS ALL IMMEDIATE;
  PERFORM set_config('role', current_setting('stillrun.role'), true), set_config('lock_timeout', '2s', true);
END $$`

/** The client as the body gets it: it tells of its errors, stops with the step, and cannot be given back early. */
function lentClient(client: pg.PoolClient, lender: Lender): pg.PoolClient {
  const query = (...args: Array<unknown>): unknown => {
    lender.checkOpen()
    const last = args.at(-1)
    if (typeof last === "function") {
      args[args.length - 1] = (error: unknown, result: unknown) => {
        if (error) lender.note(error)
        last(error, result)
      }
    }
    const result: unknown = Reflect.apply(client.query, client, args)
    if (result instanceof Promise) result.catch(lender.note)
    return result
  }
  const keep = async (): Promise<void> => undefined
  const replaced: Record<PropertyKey, unknown> = { __proto__: null, query, release: keep, end: keep }
  return new Proxy(client, { get: (target, name) => replaced[name] ?? Reflect.get(target, name) })
}

export const stepSetup = ({ qualified }: Tables, watchdog: Watchdog): StepSetup => ({
  // A server that takes no writes, or a user without rights, fails here. After this, such a fault is the body's doing.
  // A body has half a lease, so a transaction that is idle for longer belongs to a frozen worker or a silent connection.
  begin: () => `${BEGIN}; SELECT set_config('stillrun.role', current_setting('role'), true);
    SET LOCAL idle_in_transaction_session_timeout = ${Math.min(Math.ceil((watchdog.lease ?? 0) * 0.75), 2 ** 31 - 1)};
    SAVEPOINT stillrun; SELECT FROM ${qualified}runs WHERE false FOR UPDATE; ROLLBACK TO stillrun; RELEASE stillrun`,
  afterBody: AFTER_BODY,
  isMistake: (error) => codeOf((error as SqlError).cause ?? error) === READ_ONLY,
  lend(watched, lender) {
    const client = driverOf(watched)
    return { connection: Object.getPrototypeOf(watched) as Connection, client: client && lentClient(client, lender) }
  },
})
