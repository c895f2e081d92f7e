import type { Frame, Message } from "../../src/protocol/frame.ts";
import type { Session } from "../../src/protocol/session.ts";
import type { NegotiationResult } from "./result.ts";
import { getMessagePhase, type RewardScheme } from "./reward-schemes.ts";

/** Accumulates one party's reward between its decisions. */
export interface RewardAccumulator {
  /** The possible results of `getReply`. */
  readonly replies: readonly string[];
  /** The number of negotiations completed in this session. */
  readonly negotiationCount: number;
  reset(): void;
  /** Returns the primitive that answered the party's last message, or "ok". @param turnCount The turns up to that message. */
  getReply(turnCount: number): string;
  /** Returns the reward since the last call. @param result The party's result, passed once at termination. */
  collectReward(scheme: RewardScheme, result: NegotiationResult | undefined): number;
}

/** The accumulator of a session that is one negotiation. */
export class SessionRewardAccumulator<Move extends Message> implements RewardAccumulator {
  readonly replies: readonly string[];
  private readonly rounds: number;
  private readonly session: Session<Move>;
  private rewardedTurnCount = 0;

  constructor(frame: Frame<Move>, session: Session<Move>) {
    this.replies = [...frame.primitives, "ok"];
    this.rounds = frame.rounds;
    this.session = session;
  }

  get negotiationCount(): number {
    return this.session.ending === undefined ? 0 : 1;
  }

  reset(): void {
    this.rewardedTurnCount = 0;
  }

  getReply(turnCount: number): string {
    const { ending, turns, log } = this.session;
    // Florea and Kalisz count a timeout as a Reject.
    if (ending === "deadline") return "Reject";
    return turns > turnCount ? log[turns - 1].primitive : "ok";
  }

  collectReward(scheme: RewardScheme, result: NegotiationResult | undefined): number {
    const { session } = this;
    let reward = result === undefined ? 0 : scheme.atEnd(result);
    for (let turn = this.rewardedTurnCount; scheme.perMessage !== undefined && turn < session.turns; turn++)
      reward += scheme.perMessage(session.log[turn], this.rounds, getMessagePhase(turn, session));
    this.rewardedTurnCount = session.turns;
    return reward;
  }
}
