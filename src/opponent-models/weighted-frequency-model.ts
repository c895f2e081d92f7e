import type { OfferIndex } from "../offer-search/offer-index.ts";
import type { EncodedOutcome } from "../outcomes/outcome.ts";
import type { Utility } from "../utilities/utility.ts";
import { getCellCosts } from "./cell-costs.ts";
import type { OpponentModel } from "./frequency-model.ts";

/**
 * A frequency model for short negotiations, where most values are never offered. The nth offer has weight 1/n, as early
 * offers are nearest the opponent's best outcome. The prior, with weight 1, assumes opposed preferences.
 */
export class WeightedFrequencyModel implements OpponentModel {
  /** Indexed by cell, with a trailing 0. An outcome's estimate is proportional to the sum over its cells. */
  readonly cellScores: Float64Array;
  /** The `cellScores` before any offer. */
  readonly prior: Float64Array;
  private offerCount = 0;
  /** The upper bound on a cell's score. */
  private totalWeight = 1;

  constructor(utility: Utility, index: OfferIndex) {
    this.prior = getCellCosts(utility, index);
    this.cellScores = new Float64Array(this.prior.length + 1);
    this.cellScores.set(this.prior);
  }

  reset(): void {
    const { cellScores, prior } = this;
    for (let cell = 0; this.offerCount > 0 && cell < prior.length; cell++) cellScores[cell] = prior[cell];
    this.offerCount = 0;
    this.totalWeight = 1;
  }

  observe({ cells }: EncodedOutcome): void {
    const { cellScores } = this;
    const weight = 1 / ++this.offerCount;
    for (let i = 0; i < cells.length; i++) cellScores[cells[i]] += weight;
    this.totalWeight += weight;
  }

  estimate({ cells }: EncodedOutcome): number {
    return cells.reduce((sum, cell) => sum + this.cellScores[cell], 0) / (cells.length * this.totalWeight);
  }
}
