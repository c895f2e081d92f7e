import { DecisionMaker } from "../../../envs/barter/model/decision-maker.ts";
import { getLastProposal } from "../../../envs/barter/model/frame.ts";
import { MentalState, type Revision } from "../../../envs/barter/model/mental-state.ts";
import type { PaperInterpretation } from "../../../envs/barter/model/paper-interpretation.ts";
import type { BarterMessage } from "../../../envs/barter/model/proposal.ts";
import { BALANCED_WEIGHTS, type ScoreWeights } from "../../../envs/barter/model/score.ts";
import type { BarterView } from "../../../envs/barter/model/view.ts";
import type { Negotiator } from "../../../src/negotiators/negotiator.ts";

/** The benevolent agent of Pilotti et al., whose acceptance ignores costs. */
export class BeliefRevisionNegotiator implements Negotiator<BarterMessage> {
  readonly mentalState: MentalState;
  private readonly view: BarterView;
  private readonly revision: Revision;
  private readonly weights: ScoreWeights;
  private readonly decisionMaker: DecisionMaker;

  constructor(
    view: BarterView,
    revision: Revision,
    weights: ScoreWeights = BALANCED_WEIGHTS,
    interpretation?: PaperInterpretation,
  ) {
    this.mentalState = new MentalState(view.language, view.party);
    this.view = view;
    this.revision = revision;
    this.weights = weights;
    this.decisionMaker = new DecisionMaker(this.mentalState, false, interpretation);
  }

  reset(): void {
    this.mentalState.reset();
  }

  respond(): BarterMessage {
    const { decisionMaker, weights } = this;
    const received = getLastProposal(this.view.session);
    return received === undefined
      ? decisionMaker.createProposal(weights)
      : decisionMaker.respondToProposal(received, this.revision, weights);
  }
}
