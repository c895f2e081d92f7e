import { CandidateTable } from "../offer-search/candidate-table.ts";
import { LogFrequencyModel } from "../opponent-models/log-frequency-model.ts";
import type { Outcome } from "../outcomes/outcome.ts";
import type { OfferSelector } from "./offer-search.ts";
import type { OffersView } from "./offers-view.ts";
import { getMinUtility } from "./tactics.ts";

/** What the agent's whole utility range is worth, in units of the opponent's estimate. It breaks near ties. */
const OWN_UTILITY_WEIGHT = 0.3;
/** Before this many last turns, a rejected offer is not repeated while there is an alternative. */
const FINAL_OFFER_TURN_COUNT = 2;
/** The most candidates that are tried under one target. */
const MAX_ALTERNATIVE_COUNT = 32;

/**
 * Finds offers on the estimated Pareto front: of all outcomes at or above a target, the best for the opponent.
 * `OfferSearch` looks only near the target, which is faster, but misses an outcome that is better for both sides.
 */
export class FrontSearch implements OfferSelector {
  readonly model: LogFrequencyModel;
  private readonly view: OffersView;
  private readonly table: CandidateTable;
  private readonly minUtility: number;
  private readonly ownUtilityWeight: number;
  /** By candidate: its score, and the best candidate up to it. Only the first `scoredCount` are valid. */
  private readonly scores: Float32Array;
  private readonly bestCandidates: Uint16Array;
  private readonly isOffered: Uint8Array;
  private scoredCount = 0;
  /** The number of distinct offers in the model's scores, or -1 if they are stale. */
  private observedCount = -1;
  /** The candidates that meet the current target are 0 to `targetCount - 1`. */
  private targetCount = 1;
  private alternativeCount = 0;

  constructor(view: OffersView) {
    const { utility, index } = view;
    this.view = view;
    this.model = new LogFrequencyModel(utility, index);
    this.table = CandidateTable.getShared(index);
    this.minUtility = getMinUtility(view);
    this.ownUtilityWeight = OWN_UTILITY_WEIGHT / (index.best - index.worst || 1);
    this.scores = new Float32Array(this.table.ranks.length);
    this.bestCandidates = new Uint16Array(this.table.ranks.length);
    this.isOffered = new Uint8Array(this.table.ranks.length);
  }

  reset(): void {
    this.model.reset();
    this.isOffered.fill(0);
    this.observedCount = -1;
  }

  /** Returns the offer that `setTarget` would, without changing the target. */
  findOffer(target: number): Outcome {
    return this.getOutcome(this.bestCandidates[this.scoreCandidates(target) - 1]);
  }

  setTarget(target: number): Outcome {
    this.targetCount = this.scoreCandidates(target);
    this.alternativeCount = 0;
    return this.getOutcome(this.bestCandidates[this.targetCount - 1]);
  }

  selectOffer(preferUntried: boolean): Outcome {
    const { scores, isOffered, targetCount } = this;
    let selected = this.bestCandidates[targetCount - 1];
    const isExploring = preferUntried || this.view.turnsLeft > FINAL_OFFER_TURN_COUNT;
    if (isExploring && isOffered[selected] === 1 && this.alternativeCount++ < MAX_ALTERNATIVE_COUNT) {
      for (let candidate = 0, bestScore = -Infinity; candidate < targetCount; candidate++) {
        if (scores[candidate] <= bestScore || isOffered[candidate] === 1) continue;
        bestScore = scores[candidate];
        selected = candidate;
      }
    }
    isOffered[selected] = 1;
    return this.getOutcome(selected);
  }

  /** Passes the new distinct offers to the model. */
  updateModel(): void {
    const { received } = this.view;
    const { distinct } = received;
    if (this.observedCount === distinct) return;
    for (let index = Math.max(0, this.observedCount); index < distinct; index++)
      this.model.observe(received.getDistinctOffer(index));
    this.model.updateScores();
    this.observedCount = distinct;
    this.scoredCount = 0;
  }

  private getOutcome(candidate: number): Outcome {
    return this.view.index.outcomeAt(this.table.ranks[candidate]);
  }

  /** Scores the candidates that meet `target` and the reservation value, and returns their number. */
  private scoreCandidates(target: number): number {
    this.updateModel();
    const { scores, bestCandidates, ownUtilityWeight } = this;
    const { cells, utilities, attributeCount } = this.table;
    const { cellScores } = this.model;
    const count = this.table.countAtLeast(Math.max(target, this.minUtility));
    let best = this.scoredCount > 0 ? bestCandidates[this.scoredCount - 1] : 0;
    for (let candidate = this.scoredCount; candidate < count; candidate++) {
      let score = ownUtilityWeight * (utilities[candidate] - utilities[0]);
      for (let i = candidate * attributeCount, end = i + attributeCount; i < end; i++)
        score += cellScores[cells[i]];
      scores[candidate] = score;
      if (scores[candidate] > scores[best]) best = candidate;
      bestCandidates[candidate] = best;
    }
    this.scoredCount = Math.max(this.scoredCount, count);
    return count;
  }
}
