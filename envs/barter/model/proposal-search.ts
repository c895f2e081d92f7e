import { type Items, NO_ITEMS } from "./items.ts";
import type { MentalState } from "./mental-state.ts";
import type { CandidateProposal, GoalSupport } from "./proposal-generation.ts";
import type { OfferTree } from "./proposal-history.ts";
import { computeScore, computeScoreGain, type ScoreWeights } from "./score.ts";

/**
 * Finds the best unsent proposal by branch and bound, without enumerating the 2^n subsets of resources.
 * The score is additive, so where a path leaves the trie of sent offers, its best completion adds exactly
 * the items with a positive gain. The running time is bounded by the size of that trie.
 */
export class ProposalSearch {
  private readonly mentalState: MentalState;
  /** Indexed as `sortedResources`: the score gained by offering the item, or -Infinity if the item is excluded. */
  private readonly gains: Float64Array;
  /** Suffix sums of the positive `gains`: an upper bound on the gain from each index on. */
  private readonly suffixBounds: Float64Array;
  private readonly path: number[] = [];
  private bestScore = -Infinity;
  private bestOffers: Items | undefined = undefined;

  constructor(mentalState: MentalState) {
    this.mentalState = mentalState;
    this.gains = new Float64Array(mentalState.history.sortedResources.length);
    this.suffixBounds = new Float64Array(mentalState.history.sortedResources.length + 1);
  }

  /** @param getOfferBudget Returns the maximum total cost of the items offered with a support. */
  findBest(
    supports: readonly GoalSupport[],
    weights: ScoreWeights,
    getOfferBudget: (support: GoalSupport) => number,
  ): CandidateProposal | undefined {
    const { mentalState } = this;
    const { sortedResources } = mentalState.history;
    // Summed in the order of `suffixBounds`, so that rounding cannot make `maxGain` lower than any of them.
    const maxGain = sortedResources.reduceRight(
      (sum, item) => sum + Math.max(0, computeScoreGain(mentalState, item, weights)),
      0,
    );
    let bestCandidate: CandidateProposal | undefined;
    this.bestScore = -Infinity;
    for (const support of supports) {
      const baseScore = computeScore(mentalState, { support, offers: NO_ITEMS }, weights);
      if (baseScore + maxGain <= this.bestScore) continue;
      this.computeGains(support, weights, getOfferBudget(support));
      this.bestOffers = undefined;
      this.searchSubtree(mentalState.history.getSentOffers(support), 0, baseScore);
      if (this.bestOffers !== undefined) bestCandidate = { support, offers: this.bestOffers };
    }
    return bestCandidate;
  }

  /** Allocates `budget` to the items outside `uses`: those never offered first, then by ascending cost. */
  private computeGains({ uses }: GoalSupport, weights: ScoreWeights, budget: number): void {
    const { mentalState, gains, suffixBounds } = this;
    const { sortedResources, offered } = mentalState.history;
    let remainingBudget = budget;
    for (let offeredFlag = 0; offeredFlag < 2; offeredFlag++) {
      for (let index = 0; index < sortedResources.length; index++) {
        const item = sortedResources[index];
        if (offered[item] !== offeredFlag) continue;
        const cost = mentalState.language.costs[item];
        const isOfferable = cost <= remainingBudget && !uses.includes(item);
        gains[index] = isOfferable ? computeScoreGain(mentalState, item, weights) : -Infinity;
        if (isOfferable) remainingBudget -= cost;
      }
    }
    for (let index = sortedResources.length - 1; index >= 0; index--)
      suffixBounds[index] = suffixBounds[index + 1] + Math.max(0, gains[index]);
  }

  private searchSubtree(sent: OfferTree | undefined, index: number, score: number): void {
    const { gains, path } = this;
    const { sortedResources } = this.mentalState.history;
    const bound = score + this.suffixBounds[index];
    if (bound <= this.bestScore) return;
    if (sent === undefined) {
      const offers = path.slice();
      for (let restIndex = index; restIndex < sortedResources.length; restIndex++)
        if (gains[restIndex] > 0) offers.push(sortedResources[restIndex]);
      this.bestScore = bound;
      this.bestOffers = offers;
    } else if (index < sortedResources.length) {
      const isBranch = sent.item === sortedResources[index];
      this.searchSubtree(isBranch ? sent.withheld : sent, index + 1, score);
      path.push(sortedResources[index]);
      this.searchSubtree(isBranch ? sent.offered : undefined, index + 1, score + gains[index]);
      path.pop();
    }
  }
}
