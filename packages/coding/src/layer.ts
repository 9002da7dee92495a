import type { InvalidInput } from "@stillrun/core"
import * as Layer from "effect/Layer"
import { Agent } from "./agent.js"
import type { AgentOptions } from "./agent-service.js"
import { Git } from "./git.js"
import { GitHub } from "./github.js"
import type { GitHubOptions } from "./github-service.js"
import { Repo } from "./repo.js"
import type { RepoOptions } from "./repo-service.js"
import { Usage } from "./usage.js"
import { Worktree } from "./worktree.js"

/** The six services of a coding project. */
export type CodingServices = Repo | GitHub | Git | Worktree | Agent | Usage

/** Options of `codingLayer`. */
export interface CodingOptions {
  readonly repo?: RepoOptions | undefined
  readonly github?: GitHubOptions | undefined
  readonly agent?: AgentOptions | undefined
}

/** The live layers of all six services, for `.stillrun/layer.ts` or `open({ layer })`. */
export const codingLayer = ({ repo, github, agent }: CodingOptions = {}): Layer.Layer<CodingServices, InvalidInput> =>
  Layer.mergeAll(Agent.layer(agent), Worktree.layer()).pipe(
    Layer.provideMerge(Layer.mergeAll(GitHub.layer(github), Git.layer(), Usage.layer(agent))),
    Layer.provideMerge(Repo.layer(repo)),
  )
