import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { ValueCounts } from "../../../src/opponent-models/value-counts.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { countRemainingOffers, TimeSchedule } from "./clock.ts";
import type { OfferRule, StrategyComponents } from "./compose.ts";
import { when } from "./conditions.ts";
import { createPooledModel, type LazyOpponentModel } from "./lazy-opponent-model.ts";
import { ReceivedRanking } from "./search/received-ranking.ts";
import { denormaliseUtility, normaliseUtility } from "./search/scale.ts";
import { ValueSearch } from "./search/value-search.ts";

/**
 * Mori and Ito's Atlas3 (2017): concedes toward the expected utility of a final-phase game
 * (compromise or not), and ends by proposing the received offers again.
 */
export const ATLAS3: StrategyComponents = {
  offers: (view) => new Atlas3(view),
  walksAway: when(
    // The first comparison avoids the exponentiation in most turns.
    (view, aspiration) =>
      Math.max(view.reservation, 0) >= aspiration &&
      view.reservation * view.discount ** view.time >= aspiration,
  ),
};

class Atlas3 implements OfferRule {
  aspiration = Infinity;
  private readonly view: OffersView;
  private readonly opponent: LazyOpponentModel<ValueCounts>;
  private readonly search: ValueSearch;
  private readonly ranking: ReceivedRanking;
  /** The discount factor from the current time to the deadline. */
  private readonly remainingDiscount: TimeSchedule;
  private reofferedCount = 0;

  constructor(view: OffersView) {
    this.view = view;
    this.opponent = createPooledModel(view, new ValueCounts(view.space));
    this.search = new ValueSearch(view);
    this.ranking = new ReceivedRanking(view.unanimous);
    this.remainingDiscount = new TimeSchedule(view, (time) => view.discount ** (1 - time));
  }

  reset(): void {
    this.opponent.reset();
    this.ranking.reset();
    this.reofferedCount = 0;
  }

  plan(): Outcome {
    const { view, ranking } = this;
    const { index, received, unanimous, reservation, turnsLeft } = view;
    const threshold = Math.min(denormaliseUtility(view, this.computeNormalisedThreshold()), index.best);
    this.aspiration = threshold;
    if (turnsLeft <= received.count && turnsLeft <= Math.max(1, unanimous.distinct)) {
      const betterCount = ranking.countAbove(Math.max(received.lastUtility, reservation));
      if (this.reofferedCount < betterCount && countRemainingOffers(view) > 0)
        return ranking.getOffer(this.reofferedCount++);
      if (received.lastUtility > reservation) this.aspiration = Math.min(threshold, received.lastUtility);
    }
    return this.search.sampleOutcome(Math.max(threshold, reservation), this.opponent.update().modalOffers);
  }

  private computeNormalisedThreshold(): number {
    const { view } = this;
    const { unanimous, discount, time } = view;
    const reservation = normaliseUtility(view, view.reservation);
    const compromiseUtility = Math.max(normaliseUtility(view, unanimous.bestUtility), reservation);
    const equilibriumProbability = (1 - compromiseUtility) / (1 + compromiseUtility - 2 * reservation);
    const probability =
      equilibriumProbability >= 0 && equilibriumProbability <= 1 ? equilibriumProbability : 1;
    const expected = probability * compromiseUtility + ((1 - probability) * (1 + compromiseUtility)) / 2;
    if (discount === 1) return 1 - time * (1 - expected);
    return Math.max(1 - time / discount, expected * this.remainingDiscount.currentValue);
  }
}
