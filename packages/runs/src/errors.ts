import { recogniseByTag } from "@stillrun/core"
import * as Schema from "effect/Schema"

/** The run's node has written no artifact, or none of this version. */
export class ArtifactNotFound extends Schema.TaggedError<ArtifactNotFound>()("ArtifactNotFound", {
  runId: Schema.String,
  message: Schema.String,
}) {}
recogniseByTag(ArtifactNotFound)
