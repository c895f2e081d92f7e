// The selection function of the paper's section 5: a weighted sum of utility and information.
import type { ProposalValuation } from "./believed-deals.ts";
import { type BeliefBase, type Items, NO_ITEMS } from "./items.ts";
import type { MentalState } from "./mental-state.ts";
import type { CandidateProposal } from "./proposal-generation.ts";

export interface ScoreWeights {
  readonly utility: number;
  readonly information: number;
}

/** The weights of the paper's experiment. */
export const BALANCED_WEIGHTS: ScoreWeights = { utility: 0.5, information: 0.5 };

/** Computes the cost of `asks` minus the cost of `offers`. */
export function computeUtility({ language }: MentalState, { support, offers }: CandidateProposal): number {
  return language.sumCosts(support.asks) - language.sumCosts(offers);
}

/** Counts the items of a proposal that its sender has not yet stated in the same role. */
export function computeInformation(
  { history, goals }: MentalState,
  { support, offers }: CandidateProposal,
): number {
  const unstatedCount =
    countUnstated(support.asks, history.asked) +
    countUnstated(support.uses, history.used) +
    countUnstated(offers, history.offered);
  return history.length === 0 ? unstatedCount + goals.length : unstatedCount;
}

/** Computes the weighted sum of the utility and the information of `candidate`. */
export function computeScore(
  mentalState: MentalState,
  candidate: CandidateProposal,
  weights: ScoreWeights,
): number {
  return (
    weights.utility * computeUtility(mentalState, candidate) +
    weights.information * computeInformation(mentalState, candidate)
  );
}

/** Decomposes `computeScore` into the score of a support with no offers, plus a gain per offered item. */
export function createScoreValuation(mentalState: MentalState, weights: ScoreWeights): ProposalValuation {
  return {
    evaluateSupport: (support) => computeScore(mentalState, { support, offers: NO_ITEMS }, weights),
    evaluateOfferedItem: (item) => computeScoreGain(mentalState, item, weights),
  };
}

/** Computes the change in score from adding `item` to a proposal's `offers`. */
export function computeScoreGain(
  { language, history }: MentalState,
  item: number,
  weights: ScoreWeights,
): number {
  return weights.information * (1 - history.offered[item]) - weights.utility * language.costs[item];
}

function countUnstated(items: Items, stated: BeliefBase): number {
  let count = items.length;
  for (const item of items) count -= stated[item];
  return count;
}
