// The metrics and plots that only games of offers have. Other code asks this module whether a game has them.

import { analyseParties, type FrontAnalysis } from "../../src/analysis/analysis.ts";
import { SMALL_BUDGET } from "../../src/analysis/front-search.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { getRound, getTranscript } from "../../src/protocol/session.ts";
import type { Game } from "../core/game.ts";
import { OffersGame } from "./game.ts";

/** The distances from a session's result to the Pareto front and to the Nash solution. */
export interface SolutionDistances {
  readonly front: number;
  readonly nash: number | null;
}

/** Games that differ only in their deadline share `preferences`. */
const analysisCache = new WeakMap<OffersGame["preferences"], FrontAnalysis>();

/** Checks whether the other functions of this module apply to `game`. */
export function isAnalysableGame(game: Game<unknown, Message>): game is OffersGame {
  return game instanceof OffersGame;
}

/** Returns the Pareto front and bargaining solutions of `game`, computed once and cached. */
export function getGameAnalysis(game: OffersGame): FrontAnalysis {
  // Scoring needs the front of every drawn counterpart.
  const budget = game.hasUnknownCounterpart ? SMALL_BUDGET : undefined;
  return analysisCache.getOrInsertComputed(game.preferences, (preferences) =>
    analyseParties(preferences, budget),
  );
}

/** Creates a function that measures the current session's result. Returns `undefined` unless `game` has a front. */
export function createDistanceEvaluator(game: Game<unknown, Message>): (() => SolutionDistances) | undefined {
  if (!isAnalysableGame(game)) return undefined;
  const { distanceToFront, nash } = getGameAnalysis(game);
  return () => {
    const { deal, preferences } = game;
    const utilities = preferences.map((side) => side.payoff(deal, 0));
    return {
      front: distanceToFront(...utilities),
      nash:
        nash &&
        Math.sqrt(utilities.reduce((sum, utility, party) => sum + (utility - nash.utilities[party]) ** 2, 0)),
    };
  };
}

/** Lists the offers of the current session, each with its undiscounted utility to each side. */
export function listSessionOffers({
  session,
  preferences,
}: OffersGame): { round: number; party: number; utilities: number[] }[] {
  return getTranscript(session).flatMap(({ party, message: { object } }, turn) =>
    object === undefined
      ? []
      : {
          round: getRound(session, turn),
          party,
          utilities: preferences.map(({ utility }) => utility.of(object as Outcome)),
        },
  );
}
