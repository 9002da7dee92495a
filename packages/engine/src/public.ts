// What users import. Sibling packages import index.ts.
export type { Engine } from "./engine.js"
export type { Limits } from "./settings.js"
export type { WorkerInfo } from "./worker/peers.js"
