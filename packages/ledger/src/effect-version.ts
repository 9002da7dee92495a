// Beside a host's older Effect 3, stillrun gets a copy of its own. The two work together, but log a warning for every
// operation that crosses over, also into runs' logs. All copies share the level of that warning, and read its default
// only then. So a getter there gives one message in their place, whichever copy's runtime it is.
import * as FiberRef from "effect/FiberRef"
import * as ModuleVersion from "effect/ModuleVersion"
import * as Option from "effect/Option"

const level = FiberRef.versionMismatchErrorLogLevel

if (Object.getOwnPropertyDescriptor(level, "initial")?.get === undefined) {
  Object.defineProperty(level, "initial", {
    get() {
      Object.defineProperty(level, "initial", { get: Option.none })
      process.emitWarning(
        `Two versions of effect are running each other's code, and stillrun's is ${ModuleVersion.getCurrentVersion()}. Give your app effect 3.22.2 or a later 3.x and run "npm dedupe", or import Effect from "stillrun/effect".`,
        { code: "STILLRUN_EFFECT_VERSION" },
      )
      return Option.none()
    },
  })
}
