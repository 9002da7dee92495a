import { defineStage } from "stillrun"

export default defineStage({ name: "double", run: (n) => n * 2 })
