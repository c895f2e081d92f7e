import type { Interpretation } from "../../../envs/authority/model/beliefs.ts";
import { type AuthorityMove, WAIT } from "../../../envs/authority/model/frame.ts";
import { convertToFormula, type Illocution } from "../../../envs/authority/model/illocutions.ts";
import { PartyMoveGenerator } from "../../../envs/authority/model/party-move-generator.ts";
import type { ThreadMoveGenerator } from "../../../envs/authority/model/thread-move-generator.ts";
import type { AuthorityNegotiator, AuthorityView } from "../../../envs/authority/model/view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";

/** The inputs of an attitude's rules in one turn. */
export interface TurnContext {
  readonly view: AuthorityView;
  readonly moveGenerator: PartyMoveGenerator;
  readonly threadGenerator: ThreadMoveGenerator;
  /** The thread's last illocution, if the hearer sent it. */
  readonly received: Illocution | undefined;
  /** From 0 in the first round to 1 in the last. */
  readonly time: number;
  readonly target: number;
  /** The proposal to offer if no rule applies. */
  readonly bid: Outcome;
}

/** A generation function G, as condition-action rules. If no rule applies, the negotiator makes a plain offer. */
export interface Attitude {
  /** At time t, the conceded fraction of the utility range is `t ** concessionExponent`. */
  readonly concessionExponent: number;
  /** Applies the rules that take priority over accepting a proposal. */
  selectReaction?(context: TurnContext): Illocution | undefined;
  /** Applies the rules that attach an argument to the agent's proposal, if the agent does not accept. */
  selectPersuasion(context: TurnContext): Illocution | undefined;
}

/**
 * Extends an attitude to a full strategy. The negotiator concedes with time, satisfies accepted claims where
 * affordable, and accepts a proposal that pays as much as its own next offer, including threats and rewards.
 */
export class AttitudeNegotiator implements AuthorityNegotiator {
  private readonly view: AuthorityView;
  private readonly attitude: Attitude;
  private readonly moveGenerator: PartyMoveGenerator;

  constructor(view: AuthorityView, attitude: Attitude, interpretation: Interpretation) {
    this.view = view;
    this.attitude = attitude;
    this.moveGenerator = new PartyMoveGenerator(view, interpretation);
  }

  reset(): void {
    this.moveGenerator.reset();
  }

  respond(): AuthorityMove {
    const { view, moveGenerator, attitude } = this;
    const threadGenerator = moveGenerator.selectThread();
    if (threadGenerator === undefined) return WAIT;
    const { lastIllocution } = threadGenerator.thread;
    const received = lastIllocution?.from === threadGenerator.hearer ? lastIllocution : undefined;
    const time = view.roundCount > 1 ? (view.round - 1) / (view.roundCount - 1) : 1;
    const target = moveGenerator.computeTargetUtility(time ** attitude.concessionExponent);
    const bid = this.createBid(threadGenerator, target, received);
    if (lastIllocution === undefined)
      return bid === undefined
        ? threadGenerator.createRequest()
        : threadGenerator.createDealIllocution("offer", bid);
    if (bid === undefined || threadGenerator.isFinalMove)
      return this.acceptIfAtLeast(view.computePayoff()) ?? threadGenerator.createWithdrawal();
    const context: TurnContext = { view, moveGenerator, threadGenerator, received, time, target, bid };
    return (
      attitude.selectReaction?.(context) ??
      this.acceptIfAtLeast(view.computePayoff(threadGenerator.thread, bid)) ??
      attitude.selectPersuasion(context) ??
      threadGenerator.createDealIllocution("offer", bid)
    );
  }

  private acceptIfAtLeast(minPayoff: number): Illocution | undefined {
    const bestAcceptable = this.moveGenerator.findBestAcceptable();
    return bestAcceptable !== undefined && bestAcceptable.payoff >= minPayoff
      ? bestAcceptable.threadGenerator.createDealIllocution("accept", bestAcceptable.deal)
      : undefined;
  }

  /** Creates the next proposal, completing a received request if the result is as good as the default proposal. */
  private createBid(
    threadGenerator: ThreadMoveGenerator,
    target: number,
    received: Illocution | undefined,
  ): Outcome | undefined {
    const { demands } = this.moveGenerator.state.beliefs;
    const { party, issues } = this.view;
    const defaultBid = threadGenerator.createBid(target, [], demands);
    if (received?.primitive !== "request" || defaultBid === undefined) return defaultBid;
    const requestedConstraints = issues.getConstraints(convertToFormula(received.deal));
    const candidates = [target, party.offerIndex.best].map((targetUtility) =>
      threadGenerator.createBid(targetUtility, requestedConstraints, demands),
    );
    return (
      candidates.find(
        (candidate) =>
          candidate && candidate.getUtility(party.utility) >= defaultBid.getUtility(party.utility),
      ) ?? defaultBid
    );
  }
}
