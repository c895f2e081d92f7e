import type { Analysis } from "../../src/analysis/analysis.ts";
import { computeScriptedUpperBound, type ScriptedTurn } from "../../src/analysis/scripted-upper-bound.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import type { OffersFactory } from "../../src/negotiators/offers-view.ts";
import type { Seat } from "../core/game.ts";
import { SessionRunner } from "../core/session-runner.ts";
import type { OffersGame } from "./game.ts";

/**
 * Computes a fully informed negotiator's utility in `seat`. Resets `game`, so call it between sessions.
 * @param analysis The analysis of the game's two sides, in side order.
 * @param opponent Must meet the preconditions of `recordOpponentScript`.
 */
export function computeSeatUpperBound(
  game: OffersGame,
  analysis: Analysis,
  seat: Seat,
  opponent: OffersFactory,
): number {
  return computeScriptedUpperBound({
    preferences: game.preferences[seat.side],
    opponent: game.preferences[1 - seat.side],
    analysis,
    side: seat.side,
    rounds: game.frame.rounds,
    opens: seat.order === 0,
    script: recordOpponentScript(game, seat, opponent),
  });
}

/**
 * Records the turns of `opponent` in one session in which it is offered only its worst outcome.
 * @param opponent Must choose offers by time alone, and accept any offer as good as its next one (AC_next).
 */
export function recordOpponentScript(game: OffersGame, seat: Seat, opponent: OffersFactory): ScriptedTurn[] {
  const opponentSide = 1 - seat.side;
  const { index, sent } = game.view(opponentSide);
  const worstOutcome = index.outcomeAt(index.size - 1);
  const runner = new SessionRunner(game);
  runner.startSession(game.getOpener(seat));
  runner.assignNegotiator(opponentSide, opponent);
  runner.assignNegotiator(seat.side, {
    name: "probe",
    create: (view) => ({ respond: () => view.offer(worstOutcome) }),
  });
  while (game.session.ending === undefined) runner.takeTurn();
  if (game.session.ending === "walkaway") {
    throw new InputError(`cannot compute the ceiling: opponent ${formatValue(opponent.name)} walks away`);
  }
  const script: ScriptedTurn[] = Array.from({ length: sent.count }, (_, turn) => ({
    minUtility: sent.utilityAt(turn),
    offer: sent.offerAt(turn),
  }));
  if (game.session.ending === "deal") script.push({ minUtility: index.worst });
  return script;
}
