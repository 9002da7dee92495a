// What users import. Sibling packages import index.ts.
export { type Changes, type Locked, planCommit, recordId, splitAtDrops } from "@stillrun/ledger"
export type { FaultKind, Program, Rows, SqlDialect, Statement } from "./dialect.js"
export { makeSqlStore, type SqlStoreOptions } from "./open.js"
