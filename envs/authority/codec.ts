import { defineCodec } from "../core/components.ts";
import { SCHEDULES } from "../offers/schedules.ts";
import { TACTICS } from "./actions.ts";
import { AuthorityController } from "./controller.ts";
import type { AuthorityView } from "./model/view.ts";
import { createDefaultObservation } from "./observations.ts";

/** Creates an `authority` codec. */
export const createAuthorityCodec = defineCodec({
  observations: { default: createDefaultObservation },
  schedules: SCHEDULES,
  distinguishesSides: true,
  getActionLabels: () => TACTICS.map(({ label }) => label),
  createController: (view: AuthorityView, observation, isDecisionRound) =>
    new AuthorityController(view, observation.createObserver(view), isDecisionRound),
});
