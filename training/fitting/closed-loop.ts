import { SessionRunner } from "../../envs/core/session-runner.ts";
import type { OffersGame } from "../../envs/offers/game.ts";
import type { OffersFactory } from "../../src/negotiators/offers-view.ts";
import { computeAverage } from "../statistics/scores.ts";
import { type LoggedRole, replaySession } from "./logged-session.ts";

/** Means over sessions. The utilities are discounted payoffs. */
export interface SessionMeans {
  readonly agreementRate: number;
  readonly utility: number;
  readonly opponentUtility: number;
}

/** The held-out sessions that were played to their end, as logged and as played by the fitted agent. */
export interface ClosedLoopComparison {
  readonly sessions: number;
  readonly logged: SessionMeans;
  readonly fitted: SessionMeans;
}

/** Each session is played this many times, so that nearly all of the sampling error is that of the log. */
const REPETITION_COUNT = 10;

/**
 * Plays `agent` in the scenario, terms and seat of each finished session of `roles`. Returns null if there is none.
 * @param findOpponent Returns the agent that plays in place of the logged one with that name, if there is one.
 */
export function compareClosedLoop(
  agent: OffersFactory,
  roles: readonly LoggedRole[],
  findOpponent: (name: string) => OffersFactory | undefined,
  seed: number,
): ClosedLoopComparison | null {
  const logged: SessionMeans[] = [];
  const fitted: SessionMeans[] = [];
  for (const [roleIndex, { session, side }] of roles.entries()) {
    const { game, agents, opener } = session;
    const opponent = findOpponent(agents[1 - side]);
    replaySession(session);
    if (game.session.ending === undefined || opponent === undefined) continue;
    logged.push(measureSession(game, side));
    const runner = new SessionRunner(game);
    for (let repetition = 0; repetition < REPETITION_COUNT; repetition++) {
      runner.startSession(opener, `${seed}/${roleIndex}/${repetition}`);
      runner.assignNegotiator(side, agent);
      runner.assignNegotiator(1 - side, opponent);
      while (game.session.ending === undefined) runner.takeTurn();
      fitted.push(measureSession(game, side));
    }
  }
  if (logged.length === 0) return null;
  return { sessions: logged.length, logged: averageSessions(logged), fitted: averageSessions(fitted) };
}

function measureSession(game: OffersGame, side: number): SessionMeans {
  return {
    agreementRate: Number(game.session.ending === "deal"),
    utility: game.payoff(side),
    opponentUtility: game.payoff(1 - side),
  };
}

function averageSessions(sessions: readonly SessionMeans[]): SessionMeans {
  const averageKey = (key: keyof SessionMeans): number => computeAverage(sessions.map((means) => means[key]));
  return {
    agreementRate: averageKey("agreementRate"),
    utility: averageKey("utility"),
    opponentUtility: averageKey("opponentUtility"),
  };
}
