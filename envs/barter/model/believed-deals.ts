import { areAllInBase, areDisjoint, type BeliefBase, type Items } from "./items.ts";
import type { Language } from "./language.ts";
import type { CompiledBarterParty } from "./party.ts";
import type { CandidateProposal, GoalSupport } from "./proposal-generation.ts";

/** An additive function of proposals, such as a score or a payoff: the support's term plus one per offered item. */
export interface ProposalValuation {
  evaluateSupport(support: GoalSupport): number;
  evaluateOfferedItem(item: number): number;
}

/**
 * The proposals whose exchange Gen also generates for the believed opponent. Each pairs one of the agent's goal supports
 * with an opponent kernel, and offers that kernel's missing items. There are too many pairs to enumerate in every turn.
 */
export class BelievedDeals {
  private readonly supports: readonly GoalSupport[];
  private readonly opponentKernels: readonly Items[];
  private readonly believedResources: BeliefBase;

  /** @param allSupports The result of `generateSupports`. The instance is valid until the agent's beliefs change. */
  constructor(
    language: Language,
    { resources, believes }: CompiledBarterParty,
    allSupports: readonly GoalSupport[],
  ) {
    const believedResources = believes.resources;
    const isAvailable = (item: number): boolean => believedResources[item] === 1 || resources[item] === 1;
    this.believedResources = believedResources;
    this.supports = allSupports.filter(({ asks }) => areAllInBase(asks, believedResources));
    this.opponentKernels =
      this.supports.length === 0
        ? []
        : language.getKernels(believes.goals).filter((kernel) => kernel.every(isAvailable));
  }

  /** Finds the highest-valued deal that passes `isAllowed`. Ties go to the first opponent kernel, then the first support. */
  findBest(
    valuation: ProposalValuation,
    isAllowed: (deal: CandidateProposal) => boolean,
  ): CandidateProposal | undefined {
    const { supports, believedResources } = this;
    const values = supports.map((support) => valuation.evaluateSupport(support));
    const maxSupportValue = Math.max(...values);
    let bestDeal: CandidateProposal | undefined;
    let bestValue = -Infinity;
    for (const kernel of this.opponentKernels) {
      let offersValue = 0;
      for (const item of kernel)
        if (believedResources[item] === 0) offersValue += valuation.evaluateOfferedItem(item);
      if (maxSupportValue + offersValue <= bestValue) continue;
      const offers = kernel.filter((item) => believedResources[item] === 0);
      for (let index = 0; index < supports.length; index++) {
        const support = supports[index];
        if (
          values[index] + offersValue <= bestValue ||
          !areDisjoint(support.asks, kernel) ||
          !areDisjoint(support.uses, offers)
        )
          continue;
        const deal = { support, offers };
        if (!isAllowed(deal)) continue;
        bestDeal = deal;
        bestValue = values[index] + offersValue;
      }
    }
    return bestDeal;
  }
}
