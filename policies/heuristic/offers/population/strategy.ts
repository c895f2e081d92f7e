import type { OffersNegotiator, OffersView } from "../../../../src/negotiators/offers-view.ts";
import { canAccept, findNearestAcceptableRank } from "../../../../src/negotiators/tactics.ts";
import { ValueCounts } from "../../../../src/opponent-models/value-counts.ts";
import type { Outcome } from "../../../../src/outcomes/outcome.ts";
import { ACCEPT, type OffersMessage, REJECT } from "../../../../src/protocol/alternating-offers.ts";
import type { Random } from "../../../../src/random.ts";
import { createOpponentModel, type LazyOpponentModel } from "../lazy-opponent-model.ts";
import { findBandEnd, findBandStart } from "../search/ranks.ts";
import { denormaliseUtility, getUnit, normaliseUtility } from "../search/scale.ts";
import { Shortlist } from "../search/shortlist.ts";

/** How the target utility falls. Utilities are normalised, so that the best outcome is 1. */
export interface ConcessionParameters {
  /** The target in the first round. */
  readonly start: number;
  /** The target in the last round, if that is above the reservation value. */
  readonly end: number;
  /** Faratin's exponent: below 1 concedes late, and above 1 early. */
  readonly exponent: number;
  /** The fraction of the way from `end` to the best offer received that the final target moves. */
  readonly adaptation: number;
  /** The concession for each unit by which the best offer received exceeds the first. */
  readonly reciprocity: number;
  /** The ranks conceded for each distinct offer received. */
  readonly ranksPerOffer: number;
}

/** The complete behaviour of a `ParametricNegotiator` in one session. */
export interface StrategyParameters extends ConcessionParameters {
  /** The fraction of the discount's effect that it also concedes. */
  readonly discountSensitivity: number;
  /** Offers are drawn from the target up to this much above it. 0 offers the outcome nearest the target. */
  readonly bandWidth: number;
  /** The outcomes of the band among which the opponent model chooses. 1 is a random choice. */
  readonly sampleCount: number;
  /** The half-width of the uniform noise that is added to the target of each offer. */
  readonly noise: number;
  /** Whether it offers the best offer received as soon as that meets the target. */
  readonly returnsGoodOffers: boolean;
  /** It offers the best offer received, if that meets `endgameThreshold`, in this many of its last turns. */
  readonly returnTurnCount: number;
  /** It accepts an offer this far below the target. A negative value asks for more than the target. */
  readonly acceptanceMargin: number;
  /** It accepts an offer of this utility at any time. */
  readonly acceptanceLevel: number;
  /** The time at which the endgame starts, from 0 in the first round to 1 in the last. Above 1, there is none. */
  readonly endgameTime: number;
  /** In the endgame, it accepts an offer of this utility. */
  readonly endgameThreshold: number;
  /** In the endgame, the offer must also be worth this fraction of the best received. */
  readonly endgameBestFraction: number;
  /** Under a discount, it walks away from this time on if no offer has met its reservation value. */
  readonly walkAwayTime: number;
}

/** A negotiator that draws its `StrategyParameters` for each session. It never goes below its reservation value. */
export class ParametricNegotiator implements OffersNegotiator {
  private readonly view: OffersView;
  private readonly drawParameters: (random: Random) => StrategyParameters;
  private readonly opponent: LazyOpponentModel;
  private readonly shortlist: Shortlist;
  private readonly minUtility: number;
  private parameters!: StrategyParameters;

  constructor(view: OffersView, drawParameters: (random: Random) => StrategyParameters) {
    this.view = view;
    this.drawParameters = drawParameters;
    this.opponent = createOpponentModel(view, (space) => new ValueCounts(space));
    this.shortlist = new Shortlist(view, this.opponent.model, 1);
    this.minUtility = normaliseUtility(view, Math.max(view.reservation, view.index.worst));
  }

  reset(): void {
    this.parameters = this.drawParameters(this.view.random);
    this.opponent.reset();
  }

  respond(): OffersMessage {
    const { view, parameters } = this;
    // Competition agents were written for a clock that reaches its end in the last round.
    const time = view.rounds > 1 ? (view.round - 1) / (view.rounds - 1) : 1;
    const target = this.computeTarget(time);
    if (canAccept(view) && this.isAcceptable(target, time)) return ACCEPT;
    if (time >= parameters.walkAwayTime && this.isHopeless()) return REJECT;
    const offer = this.selectOffer(target);
    return canAccept(view) && view.received.lastUtility >= offer.getUtility(view.utility)
      ? ACCEPT
      : view.offer(offer);
  }

  private computeTarget(time: number): number {
    const { view, parameters, minUtility } = this;
    const { start, adaptation, reciprocity, ranksPerOffer } = parameters;
    const { count, distinct, firstUtility, bestUtility } = view.received.summary;
    let end = Math.max(parameters.end, minUtility);
    if (count > 0) end += adaptation * (normaliseUtility(view, bestUtility) - end);
    let target = start - Math.max(0, start - end) * time ** (1 / parameters.exponent);
    if (count > 0) target -= (reciprocity * (bestUtility - firstUtility)) / getUnit(view);
    if (ranksPerOffer > 0) {
      const rank = Math.min(view.index.size - 1, Math.floor(ranksPerOffer * distinct));
      target = Math.min(target, normaliseUtility(view, view.index.utilityAt(rank)));
    }
    if (view.discount < 1) target *= 1 - parameters.discountSensitivity * (1 - view.discount) * time;
    return Math.max(minUtility, target);
  }

  private isAcceptable(target: number, time: number): boolean {
    const { view, parameters } = this;
    const utility = normaliseUtility(view, view.received.lastUtility);
    return (
      utility >= Math.min(target - parameters.acceptanceMargin, parameters.acceptanceLevel) ||
      (time >= parameters.endgameTime &&
        utility >= parameters.endgameThreshold &&
        utility >= parameters.endgameBestFraction * normaliseUtility(view, view.received.bestUtility))
    );
  }

  private isHopeless(): boolean {
    const { discount, reservation, received } = this.view;
    return discount < 1 && reservation > 0 && received.count > 0 && received.bestUtility < reservation;
  }

  private selectOffer(target: number): Outcome {
    const { view, parameters, shortlist } = this;
    const { index, random, received } = view;
    const { bandWidth, sampleCount, noise } = parameters;
    if (received.bestUtility >= view.reservation) {
      const bestUtility = normaliseUtility(view, received.bestUtility);
      const isReturning = view.turnsLeft <= parameters.returnTurnCount;
      if (
        (parameters.returnsGoodOffers && bestUtility >= target) ||
        (isReturning && bestUtility >= parameters.endgameThreshold)
      )
        return received.best as Outcome;
    }
    const utility = denormaliseUtility(view, noise > 0 ? target + random.nextUniform(-noise, noise) : target);
    if (bandWidth === 0) return index.outcomeAt(findNearestAcceptableRank(view, utility));
    const to = findBandEnd(view, utility);
    const from = Math.min(to - 1, findBandStart(view, utility + bandWidth * getUnit(view)));
    if (sampleCount === 1 || to - from === 1) return index.outcomeAt(from + random.nextInt(to - from));
    this.opponent.update();
    shortlist.clear();
    shortlist.search(from, to, sampleCount);
    return index.outcomeAt(shortlist.ranks[0]);
  }
}
