import { defineCodec } from "../core/components.ts";
import { SCHEDULES as OFFER_SCHEDULES } from "../offers/schedules.ts";
import { getTactics } from "./actions.ts";
import { MarketController, type MarketSchedule } from "./controller.ts";
import type { MarketView } from "./model/partner-view.ts";
import { requireNegotiatorView } from "./model/seats.ts";
import { getStage, OBSERVATIONS } from "./observations.ts";

const decidesEveryRound = OFFER_SCHEDULES["every-round"];
const isStageBoundary: MarketSchedule["isDecisionRound"] = (phases, round) =>
  getStage(phases[round]) !== getStage(phases[round - 1]);

/** In every schedule, a decision follows the Propose and each argument. */
const SCHEDULES: Readonly<Record<string, MarketSchedule>> = {
  "every-round": { allowsArguments: true, isDecisionRound: decidesEveryRound },
  sparse: { allowsArguments: true, isDecisionRound: isStageBoundary },
  silent: { allowsArguments: false, isDecisionRound: isStageBoundary },
};

/** Creates a `market` codec. */
export const createMarketCodec = defineCodec({
  observations: OBSERVATIONS,
  schedules: SCHEDULES,
  distinguishesSides: true,
  getActionLabels: (_, { sides }) => getTactics(sides.length > 0).map(({ label }) => label),
  createController: (view: MarketView, observation, schedule, { sides }) =>
    new MarketController(
      requireNegotiatorView(view, "a policy"),
      getTactics(sides.length > 0),
      observation,
      schedule,
    ),
});

/** At 1, the variance of later negotiations hides a decision's effect; at 0, keeping a promise would have no value. */
export const NEGOTIATION_DISCOUNT = 0.5;
