import { getGameAnalysis, isAnalysableGame, listSessionOffers } from "../../envs/offers/analysis.ts";
import type { OffersGame } from "../../envs/offers/game.ts";
import { mapSequentially } from "../../src/maybe-promise.ts";
import { createPairingSeedPrefix, listPairings } from "../evaluation/scoring.ts";
import { VariantRunner } from "../evaluation/variant-runner.ts";
import { isolateAgent } from "../setup/isolate-agent.ts";
import type { AnyGame } from "../setup/task.ts";
import { restrictAgent } from "../setup/task-conduct.ts";
import type { Leaderboard } from "../tournament/leaderboard.ts";
import { getFeaturedAgents } from "../tournament/leaderboard-summary.ts";
import { type Entrant, hasExternalAgent, type Tournament } from "../tournament/tournament.ts";
import { downsampleEvenly, roundForChart } from "./downsampling.ts";
import type { OfferReplay, ScenarioPlotData } from "./record.ts";

/** Sampling limits, which keep the report's size independent of the run's size. */
const LIMITS = { scenarios: 4, agents: 30, replayedAgents: 3, opponents: 24, points: 100 };

/** Replays a session of a sample of the pairings, and records the offers. All have the deadline `task.rounds`. */
export async function collectScenarioPlotData(
  tournament: Tournament,
  leaderboard: Leaderboard,
): Promise<ScenarioPlotData[]> {
  const entrants = sortFeaturedFirst(tournament, leaderboard).slice(0, LIMITS.agents);
  const games = tournament.task.games.filter(isPlottableGame);
  // Replays run on one thread, and an external agent's are slow.
  const scenarioCount = hasExternalAgent(tournament.task, entrants) ? 1 : LIMITS.scenarios;
  return mapSequentially(downsampleEvenly(games, scenarioCount), async (game) => {
    const { front, exact, nash, kalaiSmorodinsky } = getGameAnalysis(
      tournament.task.getPlayableGame(game) as OffersGame,
    );
    const replaysByEntrant = await mapSequentially(entrants, (entrant) =>
      replaySessions(tournament, game, entrant),
    );
    const seats = tournament.task.getSeats(game);
    // Show one seat per opponent, in rotation, so that every seat appears.
    const isShown = (_: OfferReplay, i: number): boolean =>
      i % seats.length === Math.floor(i / seats.length) % seats.length;
    return {
      scenario: game.name,
      sides: game.frame.parties,
      reservations: game.preferences.map(({ reservation }) => reservation),
      front: downsampleEvenly(front, 5 * LIMITS.points).map(({ utilities }) => utilities.map(roundForChart)),
      exact,
      nash: nash?.utilities ?? null,
      kalaiSmorodinsky: kalaiSmorodinsky?.utilities ?? null,
      replays: replaysByEntrant
        .slice(0, LIMITS.replayedAgents)
        .flatMap((replays) => replays.filter(isShown))
        .map((replay) => ({ ...replay, offers: downsampleOffers(replay.offers) })),
      concessions: replaysByEntrant.map((replays) => ({
        agent: replays[0].agent,
        points: computeConcessionCurve(replays),
      })),
    };
  });
}

/** Tests whether `game` has one Pareto front for all of its sessions. */
export function isPlottableGame(game: AnyGame): game is OffersGame {
  return isAnalysableGame(game) && !game.hasUnknownCounterpart;
}

/** Returns the featured entrants and then the others, each group by descending utility. */
export function sortFeaturedFirst({ entrants }: Tournament, leaderboard: Leaderboard): Entrant[] {
  const getUtility = (entrant: Entrant): number => leaderboard.agents[entrants.indexOf(entrant)].utility;
  const featuredNames = getFeaturedAgents(leaderboard);
  const getGroupRank = ({ name }: Entrant): number => Number(!featuredNames.includes(name));
  return entrants.toSorted((a, b) => getGroupRank(a) - getGroupRank(b) || getUtility(b) - getUtility(a));
}

function replaySessions(
  { task, seeds, getPlayedAgent }: Tournament,
  game: OffersGame,
  entrant: Entrant,
): Promise<OfferReplay[]> {
  const runner = new VariantRunner(task, game, seeds[0], false);
  const agent = restrictAgent(isolateAgent(getPlayedAgent(entrant, game), task), task.options);
  const pairings = listPairings(task.with({ opponents: task.opponents.slice(0, LIMITS.opponents) }), game);
  return mapSequentially(pairings, async ({ opponent, seat }): Promise<OfferReplay> => {
    await runner.runSession(
      seat,
      agent,
      isolateAgent(opponent, task),
      createPairingSeedPrefix(seeds[0], { game, opponent, seat }),
      0,
    );
    const offers = listSessionOffers(runner.game as OffersGame).map(
      ({ round, party, utilities }) => [round, party, ...utilities.map(roundForChart)] as const,
    );
    return {
      agent: entrant.name,
      opponent: opponent.name,
      ...(runner.lineup && { lineup: runner.lineup.map(({ name }) => name) }),
      seat,
      ending: runner.game.session.ending ?? "forfeit",
      offers,
    };
  });
}

/** Downsamples each side's offers separately, since an even stride over all would keep only one side's. */
function downsampleOffers(offers: OfferReplay["offers"]): OfferReplay["offers"] {
  const offersBySide = [...Map.groupBy(offers, ([, sender]) => sender).values()];
  const sampledOffers = new Set(offersBySide.flatMap((sent) => downsampleEvenly(sent, LIMITS.points / 2)));
  return offers.filter((offer) => sampledOffers.has(offer));
}

function computeConcessionCurve(replays: readonly OfferReplay[]): [number, number][] {
  const totals: [sum: number, count: number][] = [];
  for (const { seat, offers } of replays) {
    for (const [round, side, ...utilities] of offers) {
      if (side !== seat.side) continue;
      const [sum, count] = totals[round - 1] ?? [0, 0];
      totals[round - 1] = [sum + utilities[side], count + 1];
    }
  }
  return downsampleEvenly(
    // `flatMap` skips the rounds in which the agent only accepted.
    totals.flatMap(([sum, count], turn): [number, number][] => [[turn + 1, roundForChart(sum / count)]]),
    LIMITS.points,
  );
}
