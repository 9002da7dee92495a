export { storyOf } from "./generate.js"
export { shrink } from "./shrink.js"
export { simulate } from "./simulate.js"
export { fingerprint, tellRuns, tellStory } from "./tell.js"
