import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { canAccept } from "../../../src/negotiators/tactics.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { isNearDeadline } from "./clock.ts";
import type { OfferRule, StrategyComponents } from "./compose.ts";
import { countRecentOffers, meetsRecentOffers } from "./conditions.ts";
import type { LazyOpponentModel } from "./lazy-opponent-model.ts";
import { getReturnableOffers } from "./reciprocity.ts";
import { NashEstimate } from "./search/nash-estimate.ts";
import { findBandEnd, findBandStart } from "./search/ranks.ts";
import { denormaliseUtility, normaliseUtility } from "./search/scale.ts";
import { Shortlist } from "./search/shortlist.ts";

/** From this outcome count on, `ASSUMED_NASH_UTILITY` replaces the search for the Nash point. */
const NASH_SEARCH_LIMIT = 200_000;
const ASSUMED_NASH_UTILITY = 0.7;
/** The Nash point and the shortlist are recomputed when the received offer count has grown by this factor. */
const UPDATE_GROWTH_FACTOR = 1.25;
/** New candidates per search, of which the best `SHORTLIST_SIZE` are kept. */
const SAMPLE_COUNT = 30;
const SHORTLIST_SIZE = 3;
/** How far the target may move before the shortlist is searched again. */
const MAX_TARGET_DRIFT = 0.01;
const MAX_RETRIES = 4;

/**
 * Baarslag, Hindriks and Jonker's Nice Tit-for-Tat (2013): matches the opponent's progress toward the estimated
 * Nash point, with offers that the opponent model rates highly.
 * Constants, targets and state are normalised utilities; only `aspiration` is on the profile's scale.
 */
export const NICE_TIT_FOR_TAT: StrategyComponents = {
  offers: (view, opponent) => new NiceTitForTat(view, opponent),
};

class NiceTitForTat implements OfferRule {
  aspiration = Infinity;
  private readonly view: OffersView;
  private readonly opponent: LazyOpponentModel;
  private readonly nash: NashEstimate;
  private readonly shortlist: Shortlist;
  private readonly outcomeCount: number;
  /** The utility of the opponent's opening offer. */
  private openingUtility = Infinity;
  private nashUtility = ASSUMED_NASH_UTILITY;
  private nextUpdateCount = 0;
  /** The target when the shortlist was last searched; Infinity if the shortlist is stale. */
  private lastSearchTarget = Infinity;
  /** The lowest utility that the agent will concede to. */
  private goalUtility = 1;
  private retryCount = 0;

  constructor(view: OffersView, opponent: LazyOpponentModel) {
    this.view = view;
    this.opponent = opponent;
    this.nash = new NashEstimate(view, opponent.model);
    this.shortlist = new Shortlist(view, opponent.model, SHORTLIST_SIZE);
    this.outcomeCount = view.space.searchSize;
  }

  reset(): void {
    this.nash.reset();
    this.shortlist.clear();
    this.openingUtility = Infinity;
    this.nextUpdateCount = 0;
    this.goalUtility = 1;
    this.retryCount = 0;
  }

  plan(): Outcome {
    const { view } = this;
    const { index, sent, received } = view;
    const { lastUtility } = received;
    const { best, bestUtility } = getReturnableOffers(view);
    if (best !== undefined) this.updateEstimates();
    const rank = sent.count === 0 ? 0 : this.selectRank(this.computeTarget());
    this.aspiration = Math.max(index.utilityAt(rank), bestUtility);
    if (best === undefined) return index.outcomeAt(rank);
    if (this.shouldAcceptNearDeadline()) {
      if (countRecentOffers(view) > 1 && bestUtility > lastUtility && this.retryCount++ < MAX_RETRIES)
        return best;
      this.aspiration = lastUtility;
    }
    return bestUtility >= index.utilityAt(rank) ? best : index.outcomeAt(rank);
  }

  private updateEstimates(): void {
    const { outcomeCount, view } = this;
    const { received, time } = view;
    const shouldRecompute = received.count >= this.nextUpdateCount;
    if (shouldRecompute) {
      this.nextUpdateCount = received.count * UPDATE_GROWTH_FACTOR;
      this.lastSearchTarget = Infinity;
    }
    if (time <= (outcomeCount > 10_000 ? 0.5 : 0.99)) {
      this.opponent.update();
      if (shouldRecompute && outcomeCount < NASH_SEARCH_LIMIT)
        this.nashUtility = normaliseUtility(view, this.nash.refineEstimate());
      const gap = received.count === 1 ? 0 : 1 - this.openingUtility;
      this.goalUtility = Math.min(1, Math.max(0.5, this.nashUtility * (1.4 - 0.6 * gap)));
    }
    if (received.count === 1 || time <= 0.01)
      this.openingUtility = Math.min(this.openingUtility, normaliseUtility(view, received.lastUtility));
  }

  private computeTarget(): number {
    const { goalUtility, openingUtility } = this;
    const { received, discount, time } = this.view;
    const bestReceived = normaliseUtility(this.view, received.bestUtility);
    const progress =
      goalUtility > openingUtility
        ? Math.min(1, (bestReceived - openingUtility) / (goalUtility - openingUtility))
        : 1;
    const matchedUtility = 1 - progress * (1 - goalUtility);
    const deadlineBonus = 20 * (time - (this.outcomeCount > 3000 ? 0.85 : 0.91));
    return (
      matchedUtility -
      Math.max(0.5 - 0.4 * discount, Math.min(1, deadlineBonus)) * (matchedUtility - goalUtility)
    );
  }

  /** Samples the rank of an outcome near `target` that has a high estimated opponent utility. */
  private selectRank(target: number): number {
    const { view, shortlist } = this;
    const to = findBandEnd(view, denormaliseUtility(view, 0.98 * target));
    // The top of the band rises in steps of 0.01 until it holds two outcomes.
    const secondRank = Math.max(0, to - 2);
    const secondUtility = normaliseUtility(view, view.index.utilityAt(secondRank));
    const stepCount = Math.max(0, Math.ceil((secondUtility - target - 0.05) / 0.01));
    const from = Math.min(
      secondRank,
      findBandStart(view, denormaliseUtility(view, target + 0.05 + 0.01 * stepCount)),
    );
    // Skip the search if the band is small, or if a received offer is at least as good as the whole band.
    if (to - from <= SHORTLIST_SIZE || view.received.bestUtility >= view.index.utilityAt(from))
      return from + view.random.nextInt(to - from);
    if (Math.abs(target - this.lastSearchTarget) > MAX_TARGET_DRIFT || !shortlist.isWithinRange(from, to)) {
      shortlist.search(from, to, SAMPLE_COUNT);
      this.lastSearchTarget = target;
    }
    return shortlist.ranks[view.random.nextInt(shortlist.size)];
  }

  /** Tests whether the deadline is too near to expect a better offer than the last one. */
  private shouldAcceptNearDeadline(): boolean {
    const { view } = this;
    const maxWindowSize = this.outcomeCount > 10_000 ? 40 : 10;
    return (
      isNearDeadline(view) &&
      countRecentOffers(view) <= maxWindowSize &&
      canAccept(view) &&
      meetsRecentOffers(view, "max")
    );
  }
}
