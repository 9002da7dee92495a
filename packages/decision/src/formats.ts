// A module of its own, to be loaded with the first form. The build copies the formats in, which spares a host Ajv.
export { fullFormats } from "ajv-formats/dist/formats.js"
