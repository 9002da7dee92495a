import type { StepRequest } from "@stillrun/flow"
import type { Step } from "../pass/step.js"
import { child } from "./child.js"
import { decision } from "./decision.js"
import type { Kind } from "./kind.js"
import { signal } from "./signal.js"
import { sleep } from "./sleep.js"
import { now, patched, uuid } from "./values.js"
import { work } from "./work.js"

const KINDS: { readonly [Name in StepRequest["kind"]]: Kind<Name> } = {
  activity: work,
  stage: work,
  transaction: work,
  compensation: work,
  sleep,
  signal,
  decision,
  child,
  now,
  uuid,
  patched,
}

export const kindOf = (step: Step): Kind<StepRequest["kind"], Step> => KINDS[step.request.kind]
