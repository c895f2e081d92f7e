import { defineCodec } from "../core/components.ts";
import { ACTIONS_BY_SCHEDULE } from "./actions.ts";
import { SplitController } from "./controller.ts";
import type { SplitView } from "./model/view.ts";
import { OBSERVATIONS, parseOpenSpielName } from "./observations.ts";

/** Creates a `split` codec. */
export const createSplitCodec = defineCodec({
  observations: OBSERVATIONS,
  parseObservation: parseOpenSpielName,
  schedules: ACTIONS_BY_SCHEDULE,
  // Sides differ only in their values, which are observed.
  distinguishesSides: false,
  getActionLabels: (actions) => actions.labels,
  createController: (view: SplitView, encoder, actions) => new SplitController(view, encoder, actions),
});
