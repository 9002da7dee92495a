// The entry that the recorder shares. Nothing that it imports may load Effect.
export { loadDriver } from "./driver/choose.js"
export { type Connection, codeOf, firstValue, SYNC_EVERY_COMMIT } from "./driver/connection.js"
export { watchFiles } from "./driver/identity.js"
