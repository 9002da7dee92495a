// An entry of its own, so that the rest of the engine installs and bundles without @effect/workflow.
export { workflowEngineLayer } from "./workflow/layer.js"
