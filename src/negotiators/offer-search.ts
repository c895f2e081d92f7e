import {
  type CandidateList,
  type CandidateOffer,
  type CandidateOfferCache,
  findBestCandidate,
  getSharedCandidateCache,
} from "../offer-search/candidate-offer-cache.ts";
import { WeightedFrequencyModel } from "../opponent-models/weighted-frequency-model.ts";
import type { Outcome } from "../outcomes/outcome.ts";
import type { OffersView } from "./offers-view.ts";
import { getMinUtility } from "./tactics.ts";

/** Finds offers with at least a target utility and a high estimated utility for the opponent. */
export interface OfferSelector {
  reset(): void;
  /** Sets `target`, clamped to `getMinUtility`. Returns the candidate with the highest estimated opponent utility. */
  setTarget(target: number): Outcome;
  /**
   * Selects an outcome to offer. Call `setTarget` first.
   * @param preferUntried Prefers an outcome not yet offered in this session: the model may be wrong, and some
   * negotiators concede only to new offers.
   */
  selectOffer(preferUntried: boolean): Outcome;
}

/** Selects among a few outcomes near the target. */
export class OfferSearch implements OfferSelector {
  private readonly view: OffersView;
  private readonly model: WeightedFrequencyModel;
  private readonly candidateCache: CandidateOfferCache;
  private readonly topList: CandidateList;
  private currentList: CandidateList;
  private bestCandidate: CandidateOffer;
  /** Every candidate of `currentList` before this index has been offered. */
  private nextUntriedIndex = 0;
  /** The number of distinct offers passed to the model. Repeated offers are skipped. */
  private observedCount = 0;
  /** A bit per candidate ID: whether the candidate has been offered in this session. */
  private readonly offeredBits: number[];

  /** @param maxCandidateCount The maximum number of candidates per band. */
  constructor(view: OffersView, maxCandidateCount?: number) {
    this.view = view;
    this.model = new WeightedFrequencyModel(view.utility, view.index);
    this.candidateCache = getSharedCandidateCache(
      view.index,
      getMinUtility(view),
      this.model.prior,
      maxCandidateCount,
    );
    this.offeredBits = new Array(1 + (this.candidateCache.maxIdCount >> 5)).fill(0);
    this.topList = this.candidateCache.getCandidates(view.index.best);
    this.currentList = this.topList;
    this.bestCandidate = this.currentList.candidates[0];
  }

  reset(): void {
    this.model.reset();
    this.observedCount = 0;
    for (let i = 0; i < this.offeredBits.length; i++) this.offeredBits[i] = 0;
    this.nextUntriedIndex = 0;
    this.currentList = this.topList;
    this.bestCandidate = this.topList.candidates[0];
  }

  setTarget(target: number): Outcome {
    const candidateList = this.candidateCache.getCandidates(target);
    if (candidateList !== this.currentList || this.observedCount !== this.view.received.distinct) {
      this.nextUntriedIndex = 0;
      this.currentList = candidateList;
      this.bestCandidate =
        candidateList.candidates.length === 1
          ? candidateList.candidates[0]
          : findBestCandidate(candidateList, this.updateCellScores());
    }
    return this.bestCandidate.outcome;
  }

  selectOffer(preferUntried: boolean): Outcome {
    const { candidates } = this.currentList;
    let selected = this.bestCandidate;
    while (preferUntried && this.wasOffered(selected) && this.nextUntriedIndex < candidates.length) {
      const next = candidates[this.nextUntriedIndex++];
      if (!this.wasOffered(next)) selected = next;
    }
    this.offeredBits[selected.id >> 5] |= 1 << (selected.id & 31);
    return selected.outcome;
  }

  private wasOffered({ id }: CandidateOffer): boolean {
    return (this.offeredBits[id >> 5] & (1 << (id & 31))) !== 0;
  }

  /** Passes the new distinct offers to the model, and returns its `cellScores`. */
  private updateCellScores(): Float64Array {
    const { model, view } = this;
    const { received } = view;
    for (const { distinct } = received; this.observedCount < distinct;)
      model.observe(received.getDistinctOffer(this.observedCount++));
    return model.cellScores;
  }
}
