import type { EncodedOutcome } from "../outcomes/outcome.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";

const LEARNING_RATE = 0.2;

/** Estimates the opponent's utility function from its offers. */
export interface OpponentModel {
  /** Discards all observed offers. */
  reset(): void;
  observe(offer: EncodedOutcome): void;
  /** Returns the estimated utility, in [0, 1]. */
  estimate(outcome: EncodedOutcome): number;
}

/**
 * The frequency model of van Krimpen, Looije and Hajizadeh (2013): an attribute that is unchanged between offers
 * gains weight, and a frequently offered value scores higher.
 * Time and memory depend on the number of values, not of outcomes.
 */
export class FrequencyModel implements OpponentModel {
  /** The estimated weight of each attribute. They sum to 1. */
  readonly weights: Float64Array;
  /** Indexed by cell: 1 plus the number of offers, after the first, that contained the value. */
  readonly counts: Float64Array;
  private readonly maxCounts: Float64Array;
  private previous: EncodedOutcome | undefined = undefined;

  constructor(space: OutcomeSpace) {
    this.weights = new Float64Array(space.axes.length);
    this.counts = new Float64Array(space.cellCount);
    this.maxCounts = new Float64Array(space.axes.length);
    this.reset();
  }

  reset(): void {
    this.weights.fill(1 / this.weights.length);
    this.counts.fill(1);
    this.maxCounts.fill(1);
    this.previous = undefined;
  }

  observe(offer: EncodedOutcome): void {
    const { weights, counts, maxCounts, previous } = this;
    this.previous = offer;
    if (previous === undefined) return;
    const { cells } = offer;
    let unchangedCount = 0;
    for (let i = 0; i < cells.length; i++) {
      if (cells[i] === previous.cells[i]) unchangedCount++;
      if (++counts[cells[i]] > maxCounts[i]) maxCounts[i]++;
    }
    const increment = LEARNING_RATE / cells.length;
    const maxWeight = 1 - LEARNING_RATE / (1 + increment * unchangedCount);
    let total = 0;
    for (let i = 0; i < cells.length; i++) {
      if (cells[i] === previous.cells[i] && weights[i] < maxWeight) weights[i] += increment;
      total += weights[i];
    }
    for (let i = 0; i < cells.length; i++) weights[i] /= total;
  }

  estimate({ cells }: EncodedOutcome): number {
    const { weights, counts, maxCounts } = this;
    let sum = 0;
    for (let i = 0; i < cells.length; i++) sum += (weights[i] * counts[cells[i]]) / maxCounts[i];
    return sum;
  }
}
