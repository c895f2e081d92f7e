import { defineCodec, EVERY_ROUND } from "../core/components.ts";
import { ACTIONS } from "./actions.ts";
import { BarterController } from "./controller.ts";
import type { BarterView } from "./model/view.ts";
import { createDefaultObservation } from "./observations.ts";

/** Creates a `barter` codec. */
export const createBarterCodec = defineCodec({
  observations: { default: createDefaultObservation },
  schedules: EVERY_ROUND,
  distinguishesSides: true,
  getActionLabels: () => ACTIONS.labels,
  createController: (view: BarterView, observation) =>
    new BarterController(view, observation.createObserver(view)),
});
