// Finds a ledger's schema, and creates or upgrades what is in it.
import { InvalidInput, quote } from "@stillrun/core"
import { checkPrefix, DEFAULT_PREFIX, FORMAT, migrationsOf, type Program } from "@stillrun/sql"
import pg from "pg"
import { commitFunctions, NOW, VERSION } from "./commit-function.js"
import { postgresDialect, type Tables } from "./dialect.js"

export { schemaOfUrl } from "./address.js"

/** Throws `InvalidInput` unless PostgreSQL would keep the name as it is. */
export function checkSchema(schema: unknown): void {
  if (schema === undefined) return
  if (typeof schema === "string" && /^[^\0]+$/.test(schema) && Buffer.byteLength(schema) <= 63) return
  throw new InvalidInput({ message: `schema must be a name of 1 to 63 bytes, but it is ${quote(schema)}.` })
}

/** What opening needs to know of a database. */
export interface Survey {
  readonly encoding: string
  readonly readCommitted: boolean
  /** The first schema of the `search_path` that exists. */
  readonly first: string | null
  /** The schema of the ledger that the `search_path` leads to. */
  readonly onPath: string | null
  readonly isInNamed: boolean
}

export function* survey(prefix: string, named: string | undefined): Program<Survey> {
  const ledgers = "FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relname = ?"
  const table = `${prefix}migrations`
  const [[encoding, isolation, first, onPath, inNamed] = []] = yield [
    `SELECT current_setting('server_encoding'), current_setting('default_transaction_isolation'), current_schema()::text,
      (SELECT nspname::text ${ledgers} AND pg_table_is_visible(c.oid)), (SELECT 1 ${ledgers} AND nspname = ?)`,
    [table, table, named ?? ""],
  ]
  return {
    encoding: encoding as string,
    readCommitted: isolation === "read committed",
    first: first as string | null,
    onPath: onPath as string | null,
    isInNamed: inNamed !== null,
  }
}

const searchPath = (schema: string): string => `quote_ident(${schema}) || ', pg_temp'`

/** Whether this version's functions are there, and were made for this schema and not for one that has been renamed. */
const hasFunctions = (schema: string, prefix: string): string =>
  `EXISTS (SELECT FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace WHERE nspname = ${schema}
    AND proname = '${prefix}commit_${VERSION}' AND 'search_path=' || ${searchPath(schema)} = ANY (proconfig))`

export function* canCommit({ schema, prefix }: Tables): Program<boolean> {
  return (yield [`SELECT 1 WHERE ${hasFunctions("CAST(? AS text)", prefix)}`, [schema, schema]]).length > 0
}

const execute = (statements: ReadonlyArray<string>): string =>
  statements.map((sql) => `    EXECUTE $ddl$${sql.trim()}$ddl$;`).join("\n")

/**
 * One statement that creates or upgrades a ledger, from any format, and changes nothing if it is up to date. Without
 * `schema` it takes the ledger that the `search_path` leads to, else that path's first schema.
 */
export function schemaSql({
  schema,
  prefix = DEFAULT_PREFIX,
}: {
  schema?: string | undefined
  prefix?: string | undefined
}): string {
  checkSchema(schema)
  checkPrefix(prefix)
  const table = `${prefix}migrations`
  const onPath = `(SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = to_regclass('${table}'))`
  // Any character of the name is safe in hexadecimal, even one that would end this statement's quotes.
  const named = (name: string) =>
    /^[\w -]+$/.test(name)
      ? pg.escapeLiteral(name)
      : `convert_from(decode('${Buffer.from(name).toString("hex")}', 'hex'), 'UTF8')`
  const migrations = migrationsOf(postgresDialect(prefix)).map(
    (statements, index) =>
      `  IF found_format < ${index + 1} THEN\n${execute([...statements, `INSERT INTO ${table} (version, applied_at) VALUES (${index + 1}, ${NOW})`])}\n  END IF;`,
  )
  return `DO $stillrun$
DECLARE
  home text := ${schema === undefined ? `coalesce(${onPath}, current_schema())` : named(schema)};
  old_path text := current_setting('search_path');
  found_format int;
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended('stillrun ${prefix}', 0));
  PERFORM FROM pg_namespace WHERE nspname = home;
  IF NOT FOUND THEN EXECUTE format('CREATE SCHEMA %I', home); END IF;
  PERFORM set_config('search_path', ${searchPath("home")}, true);
  CREATE TABLE IF NOT EXISTS ${table} (version INTEGER PRIMARY KEY, applied_at BIGINT NOT NULL);
  SELECT coalesce(max(version), 0) INTO found_format FROM ${table};
${migrations.join("\n")}
  IF found_format <= ${FORMAT} AND NOT ${hasFunctions("home", prefix)} THEN
${execute(commitFunctions(prefix))}
  END IF;
  PERFORM set_config('search_path', old_path, true);
END $stillrun$`
}
