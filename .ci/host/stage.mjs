import { defineStage } from "@stillrun/lite"

export default defineStage({ name: "double", run: (n) => n * 2 })
