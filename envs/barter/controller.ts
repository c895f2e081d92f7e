import { isSubset } from "../../src/reasoning/logic/sets.ts";
import type { ActionController } from "../core/codec.ts";
import type { Observation } from "../core/env.ts";
import { ACCEPT_ACTION, ACTIONS, BALANCED_ACTION, PROPOSAL_TACTICS, WITHDRAW_ACTION } from "./actions.ts";
import { DecisionMaker, type ProposalOptions } from "./model/decision-maker.ts";
import { getLastProposal } from "./model/frame.ts";
import { areAllInBase } from "./model/items.ts";
import { MentalState } from "./model/mental-state.ts";
import { ACCEPT, type BarterMessage, type Proposal, reverseExchange, WITHDRAW } from "./model/proposal.ts";
import type { CandidateProposal } from "./model/proposal-generation.ts";
import { BALANCED_WEIGHTS } from "./model/score.ts";
import { computeExchangePayoff } from "./model/solutions.ts";
import type { BarterView } from "./model/view.ts";
import type { DecisionFeatures } from "./observations.ts";

const EMPTY_MASK = ACTIONS.labels.map(() => false);

/** Maps actions to messages, with full belief revision. Never offers or accepts less than the no-deal payoff. */
export class BarterController implements ActionController<BarterMessage> {
  private readonly view: BarterView;
  private readonly computeFeatures: (features: DecisionFeatures) => number[];
  private readonly mentalState: MentalState;
  private readonly decisionMaker: DecisionMaker;
  /** `undefined` once the negotiation has ended. */
  private options: ProposalOptions | undefined = undefined;
  /** Computed with the mask: if the balanced tactic has a proposal, so has every other tactic. */
  private balancedCandidate: CandidateProposal | undefined = undefined;
  private mask: readonly boolean[] = EMPTY_MASK;
  private action = BALANCED_ACTION;
  /** The turn for which the beliefs were revised and `options` was computed. */
  private preparedTurn = -1;

  constructor(view: BarterView, computeFeatures: BarterController["computeFeatures"]) {
    this.view = view;
    this.computeFeatures = computeFeatures;
    this.mentalState = new MentalState(view.language, view.party);
    this.decisionMaker = new DecisionMaker(this.mentalState, true);
  }

  reset(): void {
    this.mentalState.reset();
    this.preparedTurn = -1;
  }

  observe(): Observation {
    const { session, rounds, side } = this.view;
    const received = session.ending === undefined ? getLastProposal(session) : undefined;
    this.prepareTurn();
    const offerPayoff = received && this.computeAcceptablePayoff(received);
    const canPropose = this.balancedCandidate !== undefined;
    this.mask = EMPTY_MASK.map((_, action) =>
      action === ACCEPT_ACTION
        ? offerPayoff !== undefined
        : action === WITHDRAW_ACTION
          ? received !== undefined
          : canPropose,
    );
    const decisionFeatures = {
      round: session.round,
      canGetReply: session.round < rounds || side === session.opener,
      offerPayoff,
      bestDealPayoff: this.computeBestDealPayoff(),
      offersNeededItems: received !== undefined && this.offersNeededItems(received),
    };
    return { features: this.computeFeatures(decisionFeatures), mask: this.mask };
  }

  choose(action: number): void {
    this.prepareTurn();
    this.action = action;
  }

  holds(): boolean {
    return false;
  }

  message(): BarterMessage {
    const { action, decisionMaker, options } = this;
    if (action === ACCEPT_ACTION) return ACCEPT;
    if (action === WITHDRAW_ACTION) return WITHDRAW;
    return decisionMaker.recordProposal(
      action === BALANCED_ACTION
        ? this.balancedCandidate
        : options && decisionMaker.selectCandidate(options, PROPOSAL_TACTICS[action].weights),
    );
  }

  fallback(): number {
    if (this.mask[ACCEPT_ACTION]) return ACCEPT_ACTION;
    return this.mask[BALANCED_ACTION] ? BALANCED_ACTION : WITHDRAW_ACTION;
  }

  getMaskReason(action: number): string | undefined {
    const { session } = this.view;
    if (this.mask[action]) return undefined;
    if (session.ending !== undefined) return "the negotiation has ended";
    if (action < PROPOSAL_TACTICS.length) return "every affordable proposal has already been sent";
    if (session.turns === 0) return "nothing has been proposed yet";
    return "the agent lacks an item in asks, or the exchange pays less than no deal";
  }

  /** Revises the beliefs once per turn, whether `observe` is called often or, in a replay, not at all. */
  private prepareTurn(): void {
    const { session } = this.view;
    if (session.ending !== undefined) {
      this.options = this.balancedCandidate = undefined;
    } else if (this.preparedTurn !== session.turns) {
      this.preparedTurn = session.turns;
      const received = getLastProposal(session);
      if (received !== undefined) this.mentalState.interpretProposal(received, "full");
      this.options = this.decisionMaker.generateOptions();
      this.balancedCandidate = this.decisionMaker.selectCandidate(this.options, BALANCED_WEIGHTS);
    }
  }

  private computeAcceptablePayoff(proposal: Proposal): number | undefined {
    const { language, party } = this.view;
    if (!areAllInBase(proposal.asks, party.resources)) return undefined;
    const payoff = computeExchangePayoff(language, party, reverseExchange(proposal));
    return payoff >= 0 ? payoff / language.sumCosts(party.goals) : undefined;
  }

  private computeBestDealPayoff(): number | undefined {
    const { language, party } = this.view;
    const payoff = this.options && this.decisionMaker.computeBestDealPayoff(this.options);
    return payoff === undefined ? undefined : payoff / language.sumCosts(party.goals);
  }

  private offersNeededItems({ offers }: Proposal): boolean {
    return this.options?.supports.some(({ asks }) => isSubset(asks, offers)) === true;
  }
}
