import type { OfferSelector } from "../../src/negotiators/offer-search.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../src/negotiators/tactics.ts";
import { WeightedFrequencyModel } from "../../src/opponent-models/weighted-frequency-model.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { OutcomeSet } from "../../src/outcomes/outcome-set.ts";

/** The number of outcomes, ranked just above the target, among which the opponent model selects. */
const CANDIDATE_COUNT = 16;

/** Selects offers for a continuous target. Unlike `OfferSearch`, it does not round the target to a utility band. */
export class TargetSearch implements OfferSelector {
  private readonly view: OffersView;
  private readonly model: WeightedFrequencyModel;
  private readonly offeredOutcomes = new OutcomeSet();
  /** The number of distinct offers passed to the model. */
  private observedCount = 0;
  private readonly estimate: (outcome: Outcome) => number;
  private target = 0;

  /** @param estimate Replaces the opponent model. Its results are from 0 to 1. */
  constructor(view: OffersView, estimate?: (outcome: Outcome) => number) {
    this.view = view;
    this.model = new WeightedFrequencyModel(view.utility, view.index);
    this.estimate = estimate ?? ((outcome) => this.model.estimate(outcome));
  }

  reset(): void {
    this.model.reset();
    this.offeredOutcomes.clear();
    this.observedCount = 0;
  }

  setTarget(target: number): Outcome {
    this.target = Math.max(target, getMinUtility(this.view));
    return this.findOffer(this.target, false);
  }

  selectOffer(preferUntried: boolean): Outcome {
    return this.selectOfferAt(this.target, preferUntried);
  }

  /**
   * Returns the candidate with the highest estimated opponent utility.
   * @param target At most the best utility.
   * @param preferUntried Prefers an outcome not yet offered in this session.
   */
  selectOfferAt(target: number, preferUntried: boolean): Outcome {
    const offer = this.findOffer(target, preferUntried);
    this.offeredOutcomes.add(offer);
    return offer;
  }

  private findOffer(target: number, preferUntried: boolean): Outcome {
    const { model, offeredOutcomes } = this;
    const { index, received } = this.view;
    while (this.observedCount < received.distinct)
      model.observe(received.getDistinctOffer(this.observedCount++));
    const endRank = index.countAtLeast(target);
    let bestRank = 0;
    let bestScore = -Infinity;
    for (let rank = Math.max(0, endRank - CANDIDATE_COUNT); rank < endRank; rank++) {
      const outcome = index.outcomeAt(rank);
      // An estimate is at most 1, so the penalty ranks every offered outcome below every untried one.
      const score = this.estimate(outcome) - (preferUntried && offeredOutcomes.has(outcome) ? 2 : 0);
      if (score > bestScore) {
        bestScore = score;
        bestRank = rank;
      }
    }
    return index.outcomeAt(bestRank);
  }
}
