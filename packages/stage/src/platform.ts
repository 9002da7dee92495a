import type { CommandExecutor } from "@effect/platform/CommandExecutor"
import type { FileSystem } from "@effect/platform/FileSystem"
import type { Path } from "@effect/platform/Path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

/** Files and processes for the flows, triggers and stages of `open`. */
export const platformLayer: Layer.Layer<FileSystem | CommandExecutor | Path> = Layer.unwrapEffect(
  Effect.promise(async () => {
    const [files, commands, paths] = await Promise.all([
      import("@effect/platform-node/NodeFileSystem"),
      import("@effect/platform-node/NodeCommandExecutor"),
      import("@effect/platform-node/NodePath"),
    ])
    return Layer.merge(Layer.provideMerge(commands.layer, files.layer), paths.layer)
  }),
)
