import Sqlite from "better-sqlite3"
import { query } from "../../support/postgres.js"

/** Runs one statement on a connection of its own, in a SQLite file or a PostgreSQL database. */
export async function sql(store: string, text: string): Promise<Array<Record<string, unknown>>> {
  if (store.startsWith("postgres")) return query(store, text)
  const db = new Sqlite(store)
  try {
    const statement = db.prepare<[], Record<string, unknown>>(text)
    if (statement.reader) return statement.all()
    statement.run()
    return []
  } finally {
    db.close()
  }
}
