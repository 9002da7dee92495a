// What users import. Sibling packages import index.ts.

export { withTriggers } from "./feature.js"
export type { SkipRecord, TickResult } from "./records.js"
export type { ScheduleStatus } from "./status.js"
export type { TickOptions } from "./tick.js"
export { Triggers, type TriggersOptions, type TriggersService } from "./triggers.js"
