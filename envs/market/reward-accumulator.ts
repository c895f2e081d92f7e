import { ARGUMENTS } from "../../src/persuasion/arguments.ts";
import type { Session } from "../../src/protocol/session.ts";
import type { NegotiationResult } from "../core/result.ts";
import type { RewardAccumulator } from "../core/reward-accumulator.ts";
import { getMessagePhase, type RewardScheme } from "../core/reward-schemes.ts";
import { MARKET, type MarketMessage } from "./model/messages.ts";
import type { MarketNegotiation } from "./model/negotiation.ts";
import type { NegotiatorView } from "./model/negotiator-view.ts";

/** Accumulates a scheme's reward per negotiation, and the correction when a settlement changes the payoff. */
export class MarketRewardAccumulator implements RewardAccumulator {
  readonly replies = ["ModifReq", "Accept", "Reject", ...ARGUMENTS, "Leave", "ok"];
  private reply = "ok";
  private readonly view: NegotiatorView;
  private readonly session: Session<MarketMessage>;
  private readonly createResult: (negotiation: MarketNegotiation) => NegotiationResult;
  /** The latest rewarded negotiation: its index in `history`, settlement count and reward. */
  private lastIndex = -1;
  private settlementCount = 0;
  private lastReward = 0;

  constructor(
    view: NegotiatorView,
    session: Session<MarketMessage>,
    createResult: (negotiation: MarketNegotiation) => NegotiationResult,
  ) {
    this.view = view;
    this.session = session;
    this.createResult = createResult;
  }

  reset(): void {
    this.lastIndex = -1;
    this.lastReward = 0;
    this.reply = "ok";
  }

  /** Updates `reply` from a bargaining message. */
  recordMessage({ primitive }: MarketMessage, sender: number): void {
    this.reply = sender === MARKET ? primitive : "ok";
  }

  getReply(): string {
    return this.reply;
  }

  get negotiationCount(): number {
    return this.view.marketState.history.length;
  }

  collectReward(scheme: RewardScheme): number {
    const { history } = this.view.marketState;
    const latestIndex = history.length - 1;
    if (
      latestIndex < 0 ||
      (latestIndex === this.lastIndex && history[latestIndex].settlements.length === this.settlementCount)
    )
      return 0;
    let reward = -this.lastReward;
    for (
      let negotiationIndex = Math.max(0, this.lastIndex);
      negotiationIndex <= latestIndex;
      negotiationIndex++
    ) {
      this.lastReward = this.computeReward(history[negotiationIndex], scheme);
      reward += this.lastReward;
    }
    this.lastIndex = latestIndex;
    this.settlementCount = history[latestIndex].settlements.length;
    return reward;
  }

  private computeReward(negotiation: MarketNegotiation, scheme: RewardScheme): number {
    const { firstTurn, turns, serviceContext } = negotiation;
    let reward = scheme.atEnd(this.createResult(negotiation));
    for (let turn = firstTurn; scheme.perMessage !== undefined && turn < firstTurn + turns; turn++) {
      const message = this.session.log[turn];
      if (message.primitive !== "Leave")
        reward += scheme.perMessage(
          message,
          serviceContext.frame.rounds,
          getMessagePhase(turn - firstTurn, negotiation),
        );
    }
    return reward;
  }
}
