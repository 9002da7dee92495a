// What the root exports of this package. Importing it loads none of the code that only an open app needs.
export { ArtifactNotFound } from "./errors.js"
export { Runs } from "./tag.js"
