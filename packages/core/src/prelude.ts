// Import this before a CommonJS dependency that needs Node's modules. In an ES module that esbuild has bundled, such code
// calls a stand-in for `require`, which throws unless there is a global one. Anywhere else, this does nothing.
if (typeof require === "function") {
  try {
    require("node:module")
  } catch {
    Object.assign(globalThis, { require: process.getBuiltinModule("node:module").createRequire(import.meta.url) })
  }
}

export {}
