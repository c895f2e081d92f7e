import { defineCodec, EVERY_ROUND } from "../core/components.ts";
import { ACTIONS } from "./actions.ts";
import { MediationController } from "./controller.ts";
import type { MediationView } from "./model/view.ts";
import { createDefaultObservation } from "./observations.ts";

/** Creates a `mediation` codec. */
export const createMediationCodec = defineCodec({
  observations: { default: createDefaultObservation },
  schedules: EVERY_ROUND,
  // Observations hold normalised gains, so all sides share them.
  distinguishesSides: false,
  getActionLabels: () => ACTIONS.map(({ label }) => label),
  createController: (view: MediationView, observation) =>
    new MediationController(view, observation.createObserver(view)),
});
