// The limit that the disk and SQLite set: one small row for each step, synced before its caller goes on. The rows of
// one turn of the event loop share a commit. It keeps nothing that could take a run up again.
import { statSync } from "node:fs"
import { join } from "node:path"
import Sqlite from "../../test/support/sqlite-package.mjs"

export async function open(dir, probe) {
  const file = join(dir, "raw.db")
  const db = new Sqlite(file)
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
  db.exec("CREATE TABLE rows (run TEXT, n INTEGER, value TEXT, PRIMARY KEY (run, n)) WITHOUT ROWID")
  const insert = db.prepare("INSERT INTO rows VALUES (?, ?, ?)")
  const lookUp = db.prepare("SELECT value FROM rows WHERE run = ? AND n = 2").pluck()
  const insertAll = db.transaction((rows) => {
    for (const row of rows) insert.run(row)
  })

  let turn
  function save(run, n, value) {
    if (!turn) {
      const rows = []
      const committed = new Promise(setImmediate).then(() => {
        turn = undefined
        insertAll(rows)
      })
      turn = { rows, committed }
    }
    turn.rows.push([run, n, JSON.stringify(value)])
    return turn.committed
  }

  return {
    async chain(id, steps) {
      let sum = 0
      for (let n = 1; n <= steps; n++) {
        const value = probe.step(n)
        await save(id, n, value)
        sum += value
      }
      return sum
    },
    startWaiter: (id) => save(id, 1, probe.arrive(id)).then(() => ({ result: async () => JSON.parse(lookUp.get(id)) })),
    signal: (id, value) => save(id, 2, value),
    dbBytes() {
      db.pragma("wal_checkpoint(TRUNCATE)")
      return statSync(file).size
    },
    close: () => db.close(),
  }
}
