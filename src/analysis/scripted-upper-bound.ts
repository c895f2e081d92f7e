import type { Outcome } from "../outcomes/outcome.ts";
import type { Preferences } from "../scenarios/preferences.ts";
import type { Analysis } from "./analysis.ts";

/** An opponent's behaviour in one round, independent of the history. */
export interface ScriptedTurn {
  /** The minimum undiscounted utility that the opponent accepts. Its reservation value also applies. */
  readonly minUtility: number;
  /** The opponent's counter-offer. If absent, the session ends at this turn. */
  readonly offer?: Outcome;
}

export interface ScriptedUpperBoundOptions {
  readonly preferences: Preferences;
  readonly opponent: Preferences;
  readonly analysis: Analysis;
  /** The agent's index in the utility pairs of `analysis`: 0 or 1. */
  readonly side: number;
  /** The deadline. */
  readonly rounds: number;
  /** Whether the agent sends the first message. */
  readonly opens: boolean;
  /** The opponent's turns, from round 1 to the deadline or to the first without an offer. */
  readonly script: readonly ScriptedTurn[];
}

/**
 * Computes the discounted utility of a fully informed agent against a scripted opponent. The agent never offers
 * or accepts less than its reservation value. The result is exact if `analysis` is.
 */
export function computeScriptedUpperBound({
  preferences,
  opponent,
  analysis,
  side,
  rounds,
  opens,
  script,
}: ScriptedUpperBoundOptions): number {
  const maxUtility = analysis.findMaxUtility(side, -Infinity);
  let minOpponentUtility: number | undefined;
  let bestPayoff = -Infinity;
  const updateBestPayoff = (utility: number, round: number): void => {
    if (utility >= preferences.reservation)
      bestPayoff = Math.max(bestPayoff, utility * preferences.discount ** (round / (rounds + 1)));
  };

  for (let round = 1; round <= rounds; round++) {
    if (round > script.length) throw new RangeError(`the script has no turn for round ${round}`);
    const { minUtility, offer } = script[round - 1];
    // The opponent responds to the agent's offer, unless this turn is the opponent's opening.
    if (opens || round > 1) {
      const threshold = Math.max(minUtility, opponent.reservation);
      const utility = analysis.findMaxUtility(side, threshold);
      updateBestPayoff(utility, round);
      if (utility === maxUtility) {
        // The agent's best offer is accepted. Waiting only helps to discount a loss, and needs a rejected offer.
        if (maxUtility >= 0) return bestPayoff;
        minOpponentUtility ??= findMinOpponentUtility(preferences, opponent);
        if (minOpponentUtility >= threshold) return bestPayoff;
      }
    }
    if (offer === undefined) return bestPayoff;
    // The agent accepts `offer` or walks away. An opener does so in the next round, if there is one.
    const replyRound = opens ? round + 1 : round;
    if (replyRound <= rounds)
      updateBestPayoff(Math.max(preferences.utility.of(offer), preferences.reservation), replyRound);
  }
  return Math.max(bestPayoff, preferences.payoff(undefined, 1));
}

/** Returns the opponent's minimum utility over the outcomes that meet the agent's reservation value. */
function findMinOpponentUtility({ index, reservation }: Preferences, opponent: Preferences): number {
  let minUtility = Infinity;
  for (let rank = index.countAtLeast(reservation) - 1; rank >= 0; rank--) {
    minUtility = Math.min(minUtility, opponent.utility.of(index.outcomeAt(rank)));
  }
  return minUtility;
}
