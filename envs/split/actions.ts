import { createDemandOffer } from "./model/demand.ts";
import { OFFERS, type SplitMessage } from "./model/moves.ts";
import { POOL_POINTS, POOLS } from "./model/pool.ts";
import type { SplitView } from "./model/view.ts";

/** An action set: the offer actions, followed by one accept action. */
export interface SplitActionSet {
  readonly labels: readonly string[];
  /** `opening` and `answering` are indexed by pool id. */
  readonly masks: Readonly<Record<"opening" | "answering", readonly (readonly boolean[])[]>> & {
    readonly ended: readonly boolean[];
  };
  createOffer(view: SplitView, action: number): SplitMessage;
  /** Returns the action whose offer keeps at least `points`. */
  findDemandAction(view: SplitView, points: number): number;
}

/** @param offerMasks The legality of each offer action, indexed by pool id. */
function appendAcceptAction(
  offerLabels: readonly string[],
  offerMasks: readonly (readonly boolean[])[],
): Pick<SplitActionSet, "labels" | "masks"> {
  const labels = [...offerLabels, "accept"];
  const [opening, answering] = [false, true].map((canAccept) =>
    offerMasks.map((mask) => [...mask, canAccept]),
  );
  return { labels, masks: { opening, answering, ended: labels.map(() => false) } };
}

/** The action ids equal OpenSpiel's. */
const OFFER_ACTIONS: SplitActionSet = {
  ...appendAcceptAction(
    OFFERS.map(({ keep }) => `keep ${keep.join("-")}`),
    POOLS.map(({ offerMask }) => offerMask),
  ),
  createOffer: (_, action) => OFFERS[action],
  findDemandAction: (view, points) => createDemandOffer(view, points).id,
};

/** Descending, because a Q-table initially selects the first action of a state. */
const DEMAND_POINTS = Array.from({ length: POOL_POINTS }, (_, action) => POOL_POINTS - action);

/** A demand has the same meaning under every valuation, so a Q-table generalises across instances. */
const DEMAND_ACTIONS: SplitActionSet = {
  ...appendAcceptAction(
    DEMAND_POINTS.map((points) => `demand ${points}`),
    POOLS.map(() => DEMAND_POINTS.map(() => true)),
  ),
  createOffer: (view, action) => createDemandOffer(view, DEMAND_POINTS[action]),
  findDemandAction: (_, points) => DEMAND_POINTS.indexOf(points),
};

/** Under both decision schedules, one action is one move. */
export const ACTIONS_BY_SCHEDULE: Readonly<Record<string, SplitActionSet>> = {
  "every-round": OFFER_ACTIONS,
  demands: DEMAND_ACTIONS,
};
