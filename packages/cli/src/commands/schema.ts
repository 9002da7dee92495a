import { InvalidInput } from "@stillrun/core"
import { type CliCommand, defineCommand, flag, option } from "../command.js"
import { out } from "../output.js"

export const schema: CliCommand = defineCommand({
  name: "schema",
  summary: "Create or upgrade a ledger's tables, or print the SQL that does it on PostgreSQL.",
  examples: ["stillrun schema --store postgres://owner@db/app", "stillrun schema --sql --schema jobs > stillrun.sql"],
  options: {
    sql: flag("sql", "Print the SQL for your own migration tool, and connect to nothing."),
    schema: option("schema", "name", "The PostgreSQL schema. Default: the URL's, else by the search_path."),
    prefix: option("prefix", "prefix", "The start of every table's name. Default: stillrun_."),
  },
  async run({ sql, schema, prefix }, session) {
    if (sql) {
      const { schemaOfUrl, schemaSql } = await import("@stillrun/postgres/schema")
      const url = session.namesStore ? session.store : undefined
      if (url !== undefined && !isUrl(url))
        throw new InvalidInput({ message: "--sql prints SQL for PostgreSQL, but the store is a SQLite file." })
      const text = `${schemaSql({ schema: schema ?? schemaOfUrl(url), prefix })};`
      if (session.json) out.json({ sql: text })
      else out.text(`${text}\n`)
      return
    }
    const { store: where } = session
    if (schema !== undefined && !isUrl(where))
      throw new InvalidInput({ message: "--schema is for PostgreSQL, but the store is a SQLite file." })
    const store = isUrl(where)
      ? (await import("@stillrun/postgres")).PostgresStore.layer({ url: where, schema, prefix })
      : (await import("@stillrun/sqlite")).SqliteStore.layer({ filename: where, prefix })
    await session.open({ store, worker: false })
    if (session.json) out.json({ ok: true })
    else out.line("The ledger's tables are up to date.")
  },
})

const isUrl = (store: string): boolean => /^\w+:\/\//.test(store)
