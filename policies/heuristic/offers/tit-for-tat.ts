import { assertIntegerInRange } from "../../../src/errors.ts";
import { LIMITS } from "../../../src/limits.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { findNearestAcceptableRank } from "../../../src/negotiators/tactics.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { OfferRule, StrategyComponent } from "./compose.ts";
import { computeCounterpartUtility, countCounterpartOffers, getLastDemand } from "./reciprocity.ts";
import { getUnit } from "./search/scale.ts";

/** Computes the next target from the agent's utilities of its last offer and of two received offers. */
type TargetFunction = (
  ownUtility: number,
  earlierUtility: number,
  laterUtility: number,
  view: OffersView,
) => number;

const computeRatioTarget: TargetFunction = (ownUtility, earlierUtility, laterUtility) =>
  ownUtility * (laterUtility === 0 ? 1 : earlierUtility / laterUtility);

/** Scales the agent's last utility by the inverse ratio of the opponent's concession over the last `window` turns. */
export function averagedTitForTat(window: number): StrategyComponent<OfferRule> {
  assertIntegerInRange("window", window, 1, LIMITS.rounds);
  return (view) => new TitForTat(view, window, window, computeRatioTarget);
}

/** Scales the agent's last utility by the inverse ratio of the opponent's step `lag` turns ago; 1 is the latest. */
export function relativeTitForTat(lag: number): StrategyComponent<OfferRule> {
  assertIntegerInRange("lag", lag, 1, LIMITS.rounds);
  return (view) => new TitForTat(view, lag, 1, computeRatioTarget);
}

/** Subtracts the opponent's step `lag` turns ago, and adds a uniform term in [-noise, noise] in normalised utility. */
export function absoluteTitForTat(lag: number, noise = 0): StrategyComponent<OfferRule> {
  assertIntegerInRange("lag", lag, 1, LIMITS.rounds);
  const computeDifferenceTarget: TargetFunction = (ownUtility, earlierUtility, laterUtility, view) =>
    ownUtility -
    (laterUtility - earlierUtility) +
    (noise === 0 ? 0 : view.random.nextUniform(-noise, noise) * getUnit(view));
  return (view) => new TitForTat(view, lag, 1, computeDifferenceTarget);
}

/** The behaviour-dependent tactics of Faratin, Sierra and Jennings (1998), on the utility axis. */
class TitForTat implements OfferRule {
  private readonly view: OffersView;
  /** The earlier offer is `lag` offers before the latest, and the later offer is `span` after the earlier. */
  private readonly lag: number;
  private readonly span: number;
  private readonly computeTarget: TargetFunction;
  private plannedRank = 0;

  constructor(view: OffersView, lag: number, span: number, computeTarget: TargetFunction) {
    this.view = view;
    this.lag = lag;
    this.span = span;
    this.computeTarget = computeTarget;
  }

  plan(): Outcome {
    const { view } = this;
    const { index, round } = view;
    const earlierIndex = countCounterpartOffers(view) - 1 - this.lag;
    if (earlierIndex < 0) this.plannedRank = Math.min(round - 1, index.size - 1);
    else {
      const target = this.computeTarget(
        getLastDemand(view, this.plannedRank),
        computeCounterpartUtility(view, earlierIndex),
        computeCounterpartUtility(view, earlierIndex + this.span),
        view,
      );
      this.plannedRank = findNearestAcceptableRank(view, target);
    }
    return index.outcomeAt(this.plannedRank);
  }
}
