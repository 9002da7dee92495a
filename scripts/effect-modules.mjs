// Node parses Effect's long list of exports again for each file's import of `effect/<module>`, which on Node 24 took a
// third of the time that importing stillrun adds. So the packages of an app get the common modules from one file.
// `core` does not, because a bundler shakes less out of a module that it gets this way, and `core` goes to browsers.
const MODULES = `Cause Clock Context Duration Effect Either Exit Fiber FiberId FiberRef HashSet Layer Logger Option
  ParseResult Runtime Schema Scope Tracer`.split(/\s+/)
const PACKAGES = "broker ledger decision flow engine runs lite stage triggers pipeline coding sdk".split(" ")

/** The code of dist/core/modules.js. */
export const effectModules = MODULES.map((module) => `export * as ${module} from "effect/${module}";\n`).join("")

/** A package's built code, with those imports redirected. */
export function shareEffectModules(name, code) {
  if (!PACKAGES.includes(name)) return code
  return code.replace(/^import \* as (\w+) from "effect\/(\w+)"/gm, (all, local, module) =>
    MODULES.includes(module) ? `import { ${module} as ${local} } from "@stillrun/core/modules"` : all,
  )
}
