// Only with the host's own copy of SQLite does stillrun see the host's locks.
import assert from "node:assert/strict"
import Sqlite from "better-sqlite3"
import { defineFlow, open } from "stillrun"

const nothing = defineFlow({ name: "nothing", run: async () => {} })
const app = await open({ store: "ledger.db", flows: [nothing], storeTimeout: 100 })
const db = new Sqlite("ledger.db").exec("BEGIN IMMEDIATE")
await assert.rejects(app.launch(nothing), { _tag: "StoreUnavailable" })
db.close()
await app.close()
