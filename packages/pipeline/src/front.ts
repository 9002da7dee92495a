// What the root exports of this package. Importing it loads none of the code that only an open app needs.
export { InstanceNotFound, PipelineInvalid, PipelineNotFound, WebhookNotFound } from "./errors.js"
export { Pipelines } from "./service.js"
