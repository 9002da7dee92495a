// What users import. Sibling packages import index.ts.

export { withStages } from "./feature.js"
export { StepRunner } from "./step-runner.js"
