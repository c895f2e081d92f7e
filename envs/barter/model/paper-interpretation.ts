// The paper's definitions, example and results disagree on Gen and on acceptance. docs/barter.md gives the evidence.
import { isSubset } from "../../../src/reasoning/logic/sets.ts";
import { areAllInBase, areDisjoint, type Items, NO_ITEMS } from "./items.ts";
import type { MentalState, Revision } from "./mental-state.ts";
import { type Proposal, reverseExchange } from "./proposal.ts";
import { type GoalSupport, generateSupports } from "./proposal-generation.ts";
import { isSolution } from "./solutions.ts";

/** An interpretation of Definition 15 and of line 3 of Algorithm 2. `supports` lists all of the agent's goal supports. */
export interface PaperInterpretation {
  /** Returns the supports that the agent may propose. */
  generateSupports(mentalState: MentalState, supports: readonly GoalSupport[]): GoalSupport[];
  /** Tests a received proposal, before the agent has revised its beliefs by it. */
  acceptsProposal(
    mentalState: MentalState,
    proposal: Proposal,
    supports: readonly GoalSupport[],
    revision: Revision,
  ): boolean;
}

/** Used by `barter-v1`: an agent may ask for any object, and accepts any solution (section 3). */
export const ENVIRONMENT_INTERPRETATION: PaperInterpretation = {
  generateSupports: ({ language, believes }, supports) =>
    generateSupports(language, supports, believes.resources),
  acceptsProposal: (mentalState, proposal) =>
    isSolution(mentalState.language, mentalState, reverseExchange(proposal)),
};

/** Used by `replicate barter`: Gen is limited to believed resources, and an agent accepts only what Gen contains. */
export const EXPERIMENT_INTERPRETATION: PaperInterpretation = {
  generateSupports: (mentalState, supports) => filterBelievedSupports(mentalState, supports, NO_ITEMS),
  acceptsProposal(mentalState, { offers, asks }, supports, revision) {
    // A revising agent believes that the sender has `offers`. Otherwise it would not accept as in the printed dialogue.
    const believedSupports = filterBelievedSupports(
      mentalState,
      supports,
      revision === "none" ? NO_ITEMS : offers,
    );
    return (
      areAllInBase(asks, mentalState.resources) &&
      believedSupports.some(
        (support) =>
          support.asks.length === offers.length &&
          isSubset(support.asks, offers) &&
          areDisjoint(support.uses, asks),
      )
    );
  },
};

/** Keeps the supports that ask only for believed resources, `assumedResources` or, as in the paper's example, a goal. */
function filterBelievedSupports(
  { believes, goals }: MentalState,
  supports: readonly GoalSupport[],
  assumedResources: Items,
): GoalSupport[] {
  return supports.filter(({ asks }) =>
    asks.every(
      (item) => believes.resources[item] === 1 || assumedResources.includes(item) || goals.includes(item),
    ),
  );
}
