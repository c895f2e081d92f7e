import type { Message } from "../../src/protocol/frame.ts";
import { getElapsedTime, type TerminationReason } from "../../src/protocol/session.ts";
import type { Game } from "./game.ts";

/** The result of a negotiation for one side. Utilities are the true discounted payoffs under every reward scheme. */
export interface NegotiationResult {
  readonly ending: TerminationReason;
  readonly utility: number;
  /** The mean over the other parties. */
  readonly opponentUtility: number;
  /** This side's no-deal payoff at the time of termination. */
  readonly reservation: number;
  /** The sum of all parties' utilities. */
  readonly welfare: number;
  /** The product of all parties' gains over no deal; 0 if any gain is negative. */
  readonly nash: number;
  readonly turns: number;
  /** The round in which the negotiation ended. */
  readonly rounds: number;
  /** Elapsed time, from 0 to 1. */
  readonly time: number;
}

/** Computes the result for `side`. @throws Error If the session has not ended. */
export function computeResult<View, Move extends Message>(
  game: Game<View, Move>,
  side: number,
): NegotiationResult {
  const { frame, session } = game;
  if (session.ending === undefined) throw new Error("the negotiation has not ended");
  const partyCount = frame.parties.length;
  let utility = 0;
  let reservation = 0;
  let opponentTotal = 0;
  let nash = 1;
  for (let party = 0; party < partyCount; party++) {
    const payoff = game.payoff(party);
    const noDealPayoff = game.noDealPayoff(party);
    nash *= Math.max(0, payoff - noDealPayoff);
    if (party === side) {
      utility = payoff;
      reservation = noDealPayoff;
    } else {
      opponentTotal += payoff;
    }
  }
  return {
    ending: session.ending,
    utility,
    opponentUtility: opponentTotal / (partyCount - 1),
    reservation,
    welfare: utility + opponentTotal,
    nash,
    turns: session.turns,
    rounds: session.round,
    time: getElapsedTime(frame, session),
  };
}
