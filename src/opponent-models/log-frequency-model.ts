import type { OfferIndex } from "../offer-search/offer-index.ts";
import type { EncodedOutcome } from "../outcomes/outcome.ts";
import type { Utility } from "../utilities/utility.ts";
import { getCellCosts } from "./cell-costs.ts";

// These constants maximise the opponent's true utility of the selected offer, against `population` on `varied:0-299`.
/** The nth distinct offer has weight n^-OFFER_DECAY, as early offers are nearest the opponent's best outcome. */
const OFFER_DECAY = 0.7;
/** The weight with which every value counts as offered. */
const PSEUDO_COUNT = 0.22;
/** The weight of the assumption that preferences are opposed, and its growth with the observed opposition. */
const PRIOR_WEIGHT = 0.25;
const PRIOR_WEIGHT_SLOPE = 0.45;

/** The weights of the first offers, since an exponentiation costs as much as the rest of `observe`. */
const OFFER_WEIGHTS = Float64Array.from({ length: 128 }, (_, index) => (index + 1) ** -OFFER_DECAY);

/**
 * Estimates the opponent's utility from the logarithm of each value's frequency. If an agent draws its offers from those
 * above a threshold, that logarithm is about proportional to the value's weighted score, so no weights are estimated.
 */
export class LogFrequencyModel {
  /** Indexed by cell. Valid after `updateScores`, and scaled so that an outcome's estimate is the sum over its cells. */
  readonly cellScores: Float64Array;
  /** The log-likelihood ratio of the opponent's best outcome to an average one. It is high if its offers vary little. */
  concentration = 0;
  private readonly utility: Utility;
  private readonly index: OfferIndex;
  private readonly costs: Float64Array;
  private readonly counts: Float64Array;
  /** Indexed by cell: the logarithmic score of `counts`, or -1 if it is stale. */
  private readonly frequencyScores: Float64Array;
  private offerCount = 0;
  private utilitySum = 0;

  constructor(utility: Utility, index: OfferIndex) {
    this.utility = utility;
    this.index = index;
    this.costs = getCellCosts(utility, index);
    this.counts = new Float64Array(this.costs.length);
    this.frequencyScores = new Float64Array(this.costs.length);
    this.cellScores = new Float64Array(this.costs.length);
  }

  reset(): void {
    this.counts.fill(0);
    this.frequencyScores.fill(0);
    this.offerCount = 0;
    this.utilitySum = 0;
  }

  observe(offer: EncodedOutcome): void {
    const weight =
      ++this.offerCount <= OFFER_WEIGHTS.length
        ? OFFER_WEIGHTS[this.offerCount - 1]
        : this.offerCount ** -OFFER_DECAY;
    for (const cell of offer.cells) {
      this.counts[cell] += weight;
      this.frequencyScores[cell] = -1;
    }
    this.utilitySum += this.utility.of(offer);
  }

  /** Recomputes `cellScores`, on a scale where the opponent's best outcome is 1 and the mean of all outcomes is 0. */
  updateScores(): void {
    const { cellScores, counts, costs, frequencyScores } = this;
    const priorWeight = PRIOR_WEIGHT + PRIOR_WEIGHT_SLOPE * this.computeOpposition();
    let start = 0;
    this.concentration = 0;
    for (const { binCount } of this.utility.space.axes) {
      const end = start + binCount;
      let sum = 0;
      let max = -Infinity;
      for (let cell = start; cell < end; cell++) {
        if (frequencyScores[cell] < 0) frequencyScores[cell] = Math.log1p(counts[cell] / PSEUDO_COUNT);
        cellScores[cell] = frequencyScores[cell] + priorWeight * costs[cell];
        sum += cellScores[cell];
        if (cellScores[cell] > max) max = cellScores[cell];
      }
      for (let cell = start; cell < end; cell++) cellScores[cell] -= sum / binCount;
      this.concentration += max - sum / binCount;
      start = end;
    }
    for (let cell = 0; cell < cellScores.length; cell++) cellScores[cell] /= this.concentration || 1;
  }

  estimate({ cells }: EncodedOutcome): number {
    let sum = 0;
    for (const cell of cells) sum += this.cellScores[cell];
    return sum;
  }

  /** Computes how far the opponent's offers are below the agent's median outcome, relative to its best. */
  private computeOpposition(): number {
    const { index, offerCount } = this;
    const median = index.utilityAt(index.size >> 1);
    if (offerCount === 0 || median === index.best) return 0;
    return Math.max(-1, Math.min(1.5, (median - this.utilitySum / offerCount) / (index.best - median)));
  }
}
