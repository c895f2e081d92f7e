import { defineCodec, EVERY_ROUND } from "../core/components.ts";
import { ACTION_LABELS, DebateController } from "./controller.ts";
import type { DebateView } from "./model/view.ts";
import { createDefaultObservation } from "./observations.ts";

/** Creates a `debate` codec. */
export const createDebateCodec = defineCodec({
  observations: { default: createDefaultObservation },
  schedules: EVERY_ROUND,
  // A side is a role, the same in every scenario, so no policy depends on the sides' names.
  distinguishesSides: false,
  getActionLabels: () => ACTION_LABELS,
  createController: (view: DebateView, observation) =>
    new DebateController(view, observation.createObserver(view)),
});
