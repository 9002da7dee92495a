// All that only an open app needs, as one module to load.
export { stillrunLayer } from "./layer.js"
export { open, openOn } from "./open.js"
