import type { OffersView } from "../../../../src/negotiators/offers-view.ts";
import type { OpponentModel } from "../../../../src/opponent-models/frequency-model.ts";
import { floorToCachedRank, OutcomeSampleCache } from "./outcome-sample-cache.ts";

/** The outcomes in a band of ranks with the highest estimated opponent utility. Ties go to the better rank. */
export class Shortlist {
  size = 0;
  /** The first `size` entries are valid, by descending estimate. */
  readonly ranks: Int32Array;
  private readonly estimates: Float64Array;
  private readonly view: OffersView;
  private readonly model: OpponentModel;
  private readonly sampleCache: OutcomeSampleCache;

  constructor(view: OffersView, model: OpponentModel, capacity: number) {
    this.ranks = new Int32Array(capacity);
    this.estimates = new Float64Array(capacity);
    this.view = view;
    this.model = model;
    this.sampleCache = OutcomeSampleCache.getShared(view.index);
  }

  clear(): void {
    this.size = 0;
  }

  /** Tests whether every listed rank is in [from, to). */
  isWithinRange(from: number, to: number): boolean {
    for (let i = 0; i < this.size; i++) if (this.ranks[i] < from || this.ranks[i] >= to) return false;
    return true;
  }

  /**
   * Lists the best ranks in [from, to). For a band wider than `sampleCount`, evaluates that many evenly spaced ranks
   * from a random offset, plus those already listed, so that repeated searches converge.
   */
  search(from: number, to: number, sampleCount: number): void {
    const { ranks, size: previousSize } = this;
    this.size = 0;
    if (to - from <= sampleCount) {
      for (let rank = from; rank < to; rank++) this.evaluateRank(rank);
      return;
    }
    // The new list overwrites the old one, but never past the entry being read.
    for (let i = 0; i < previousSize; i++) if (ranks[i] >= from && ranks[i] < to) this.evaluateRank(ranks[i]);
    const stride = (to - from) / sampleCount;
    const start = from + stride * this.view.random.next();
    for (let i = 0; i < sampleCount; i++)
      this.evaluateRank(Math.max(from, floorToCachedRank((start + i * stride) | 0)));
  }

  private evaluateRank(rank: number): void {
    const estimate = this.model.estimate(this.sampleCache.getOutcome(rank));
    if (this.size < this.ranks.length || estimate >= this.estimates[this.size - 1])
      this.insert(rank, estimate);
  }

  private insert(rank: number, estimate: number): void {
    const { ranks, estimates } = this;
    let index = this.size;
    for (; index > 0 && estimates[index - 1] <= estimate; index--) {
      if (ranks[index - 1] === rank) return;
      if (estimates[index - 1] === estimate && ranks[index - 1] < rank) break;
    }
    if (index === this.ranks.length) return;
    if (this.size < this.ranks.length) this.size++;
    for (let i = this.size - 1; i > index; i--) {
      ranks[i] = ranks[i - 1];
      estimates[i] = estimates[i - 1];
    }
    ranks[index] = rank;
    estimates[index] = estimate;
  }
}
