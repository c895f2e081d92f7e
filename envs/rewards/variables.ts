import type { NegotiationResult } from "../core/result.ts";

/** The variables available to a reward formula. */
export const VARIABLES: Readonly<Record<string, (result: NegotiationResult) => number>> = {
  utility: (result) => result.utility,
  opponentUtility: (result) => result.opponentUtility,
  reservation: (result) => result.reservation,
  agreed: (result) => Number(result.ending === "deal"),
  welfare: (result) => result.welfare,
  nash: (result) => result.nash,
  rounds: (result) => result.rounds,
  turns: (result) => result.turns,
  time: (result) => result.time,
};
