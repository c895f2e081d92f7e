import { BelievedDeals, type ProposalValuation } from "./believed-deals.ts";
import type { MentalState, Revision } from "./mental-state.ts";
import { ENVIRONMENT_INTERPRETATION, type PaperInterpretation } from "./paper-interpretation.ts";
import { ACCEPT, type BarterMessage, type Proposal, WITHDRAW } from "./proposal.ts";
import { type CandidateProposal, computeGoalSupports, type GoalSupport } from "./proposal-generation.ts";
import { ProposalSearch } from "./proposal-search.ts";
import { createScoreValuation, type ScoreWeights } from "./score.ts";
import { computeReceivedGain } from "./solutions.ts";

/** The proposals available to an agent in one turn. */
export interface ProposalOptions {
  readonly supports: readonly GoalSupport[];
  readonly deals: BelievedDeals;
}

/** The paper's decision making apparatus: Init and Answer (Algorithms 1 and 2), and the steps of Init one by one. */
export class DecisionMaker {
  readonly mentalState: MentalState;
  private readonly isPrudent: boolean;
  private readonly interpretation: PaperInterpretation;
  private readonly supports: readonly GoalSupport[];
  private readonly search: ProposalSearch;

  /** @param isPrudent Whether to exclude proposals that pay less than no deal; false for the paper's agents. */
  constructor(
    mentalState: MentalState,
    isPrudent: boolean,
    interpretation: PaperInterpretation = ENVIRONMENT_INTERPRETATION,
  ) {
    this.mentalState = mentalState;
    this.isPrudent = isPrudent;
    this.interpretation = interpretation;
    this.supports = computeGoalSupports(mentalState.language, mentalState);
    this.search = new ProposalSearch(mentalState);
  }

  createProposal(weights: ScoreWeights): BarterMessage {
    return this.recordProposal(this.selectCandidate(this.generateOptions(), weights));
  }

  respondToProposal(proposal: Proposal, revision: Revision, weights: ScoreWeights): BarterMessage {
    const { mentalState } = this;
    if (this.interpretation.acceptsProposal(mentalState, proposal, this.supports, revision)) return ACCEPT;
    mentalState.interpretProposal(proposal, revision);
    return this.createProposal(weights);
  }

  generateOptions(): ProposalOptions {
    const { mentalState } = this;
    const supports = this.interpretation.generateSupports(mentalState, this.supports);
    return { supports, deals: new BelievedDeals(mentalState.language, mentalState, supports) };
  }

  /** Selects the best unsent believed deal or, if there is none, the best unsent solution. Ties go to the first. */
  selectCandidate(
    { supports, deals }: ProposalOptions,
    weights: ScoreWeights,
  ): CandidateProposal | undefined {
    return (
      deals.findBest(createScoreValuation(this.mentalState, weights), this.canPropose) ??
      this.search.findBest(supports, weights, this.getOfferBudget)
    );
  }

  /** Returns the payoff of the best unsent believed deal, or `undefined` if there is none. */
  computeBestDealPayoff({ deals }: ProposalOptions): number | undefined {
    const deal = deals.findBest(this.payoffValuation, this.canPropose);
    return deal && this.computePayoff(deal);
  }

  /** Records `candidate` in the history and returns its message. Returns Withdraw if `candidate` is `undefined`. */
  recordProposal(candidate: CandidateProposal | undefined): BarterMessage {
    if (candidate === undefined) return WITHDRAW;
    this.mentalState.history.add(candidate);
    const { support, offers } = candidate;
    return {
      primitive: "Propose",
      offers,
      asks: support.asks,
      uses: support.uses,
      goals: this.mentalState.goals,
    };
  }

  private computePayoff({ support, offers }: CandidateProposal): number {
    return this.payoffValuation.evaluateSupport(support) - this.mentalState.language.sumCosts(offers);
  }

  /** The agent's payoff. Every candidate achieves the agent's goals by construction, so that is not checked. */
  private readonly payoffValuation: ProposalValuation = {
    evaluateSupport: ({ asks }) => {
      const { language, goals } = this.mentalState;
      return language.sumCosts(goals) + computeReceivedGain(language, this.mentalState, asks);
    },
    evaluateOfferedItem: (item) => -this.mentalState.language.costs[item],
  };

  private readonly canPropose = (deal: CandidateProposal): boolean =>
    (!this.isPrudent || this.computePayoff(deal) >= 0) && !this.mentalState.history.has(deal);

  private readonly getOfferBudget = (support: GoalSupport): number =>
    this.isPrudent ? this.payoffValuation.evaluateSupport(support) : Infinity;
}
