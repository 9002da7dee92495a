import { availableParallelism } from "node:os"
import { fileURLToPath } from "node:url"
import { defaultExclude, defineConfig } from "vitest/config"
import { BaseSequencer, type TestSpecification } from "vitest/node"
import { publicEntries } from "./scripts/entries.mjs"
import { SQLITE_PACKAGE } from "./test/support/sqlite-package.mjs"

// Tests import what is built, as users and child processes do. Node loads it three times as fast as Vite loads the source.
const dist = fileURLToPath(new URL("dist", import.meta.url))

// Most suites wait on child processes and timers, so two overlap well even on two cores.
const workers = Math.max(2, availableParallelism() - 1)

/** Those that kill processes, play stories, drive a browser or wait for a slow disk. `npm test` runs the rest. */
const SLOW = [
  "packages/console/test/**/*.test.ts",
  "test/{cluster,coding,format/upgrade,processes,simulator}/**/*.test.ts",
  "test/{examples,engine/crash-property,pipelines/durability,stores/chaos,stores/slow-disk,triggers/workers}.test.ts",
]

const isLong = ({ moduleId }: TestSpecification) => /chaos|kills|examples|story|ownership|simulator/.test(moduleId)

/** A long suite that started last would run on alone. */
class LongestFirst extends BaseSequencer {
  override async sort(files: Array<TestSpecification>) {
    return (await super.sort(files)).sort((a, b) => Number(isLong(b)) - Number(isLong(a)))
  }
}

export const config = defineConfig({
  resolve: {
    alias: [
      { find: /^better-sqlite3$/, replacement: SQLITE_PACKAGE },
      ...publicEntries.map(({ specifier, name, file }) => ({
        find: new RegExp(`^${specifier}$`),
        replacement: `${dist}/${name}/${file}.js`,
      })),
      { find: /^@stillrun\/([a-z]+)\/([a-z]+)$/, replacement: `${dist}/$1/$2.js` },
      { find: /^@stillrun\/(\w+)$/, replacement: `${dist}/$1/index.js` },
    ],
  },
  test: {
    include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: ["test/support/global-setup.ts"],
    maxWorkers: workers,
    // With fewer, Vitest 3 can end an idle worker twice, and fails the run with "Terminating worker thread".
    minWorkers: workers,
    // Loading Effect again for each file took a sixth of the run. So a test must leave no global state behind.
    isolate: false,
    unstubEnvs: true,
    restoreMocks: true,
    // Tests reach only this machine, and Node reads these certificates at the start of every child process.
    env: {
      NODE_EXTRA_CA_CERTS: "",
      TSX_TSCONFIG_PATH: fileURLToPath(new URL("examples/tsconfig.json", import.meta.url)),
    },
    sequence: { sequencer: LongestFirst },
    server: { deps: { external: [new RegExp(`^${dist}/`)], inline: ["@effect/sql-sqlite-node"] } },
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
})

const SELECTIONS: Record<string, object> = { quick: { exclude: [...defaultExclude, ...SLOW] }, slow: { include: SLOW } }

export default defineConfig(({ mode }) => ({ ...config, test: { ...config.test, ...SELECTIONS[mode] } }))
