export { openOn } from "./front.js"
export * from "./public.js"
