import type { Seat } from "../../envs/core/game.ts";
import type { ArgumentDiagram, TranscriptEntry } from "../../envs/core/transcript.ts";
import { OffersGame } from "../../envs/offers/game.ts";
import { mapSequentially } from "../../src/maybe-promise.ts";
import { BASIC_PRIMITIVES } from "../../src/protocol/alternating-offers.ts";
import { createPairingSeedPrefix } from "../evaluation/scoring.ts";
import { VariantRunner } from "../evaluation/variant-runner.ts";
import { isolateAgent } from "../setup/isolate-agent.ts";
import type { AgentFactory, AnyGame } from "../setup/task.ts";
import { truncateMiddle } from "../support/format.ts";
import type { Leaderboard } from "../tournament/leaderboard.ts";
import type { Entrant, Tournament } from "../tournament/tournament.ts";
import { downsampleEvenly, roundForChart } from "./downsampling.ts";
import type { Dialogue, PrimitiveUsage } from "./record.ts";
import { isPlottableGame, sortFeaturedFirst } from "./scenario-plot-data.ts";

/** Sampling limits, which keep the report's size independent of the run's size. */
const LIMITS = {
  agents: 3,
  opponents: 40,
  /** Per agent. */
  sessions: 600,
  sampledScenarios: 50,
  roundBins: 20,
  dialogueScenarios: 3,
  dialogueOpponents: 6,
  lines: 1000,
  characters: 300,
  arguments: 60,
};

/** Replays a sample of the tournament's sessions. Skips the games that have `ScenarioPlotData` instead. */
export async function sampleDialogues(
  tournament: Tournament,
  leaderboard: Leaderboard,
): Promise<{ dialogues: Dialogue[]; usage: PrimitiveUsage[] }> {
  // A plot of the offers shows a whole session, unless the session can have arguments too.
  const games = tournament.task.games.filter(
    (game) => !isPlottableGame(game) || game.frame.primitives.length > BASIC_PRIMITIVES.length,
  );
  const entrants =
    games.length === 0 ? [] : sortFeaturedFirst(tournament, leaderboard).slice(0, LIMITS.agents);
  const dialogues: Dialogue[] = [];
  for (const entrant of entrants)
    for (const game of downsampleEvenly(games, LIMITS.dialogueScenarios))
      dialogues.push(...(await recordExampleDialogues(tournament, entrant, game)));
  const sampledGames = downsampleEvenly(games, LIMITS.sampledScenarios);
  return {
    dialogues,
    usage: await mapSequentially(entrants, (entrant) =>
      countPrimitiveUsage(tournament, entrant, sampledGames),
    ),
  };
}

/** Replays one session, and returns its game in the final state. */
type ReplaySession = (opponent: AgentFactory, seat: Seat, sessionIndex: number) => Promise<AnyGame>;

function createReplayer(
  { task, seeds, getPlayedAgent }: Tournament,
  entrant: Entrant,
  game: AnyGame,
): ReplaySession {
  const runner = new VariantRunner(task, game, seeds[0]);
  const agent = isolateAgent(getPlayedAgent(entrant, game), task);
  return async (opponent, seat, sessionIndex) => {
    const seedPrefix = createPairingSeedPrefix(seeds[0], { game, opponent, seat });
    await runner.runSession(seat, agent, isolateAgent(opponent, task), seedPrefix, sessionIndex);
    return runner.game;
  };
}

function recordExampleDialogues(
  tournament: Tournament,
  entrant: Entrant,
  baseGame: AnyGame,
): Promise<Dialogue[]> {
  const replay = createReplayer(tournament, entrant, baseGame);
  const seats = tournament.task.getSeats(baseGame);
  return mapSequentially(
    downsampleEvenly(tournament.task.opponents, LIMITS.dialogueOpponents),
    async (opponent, i) => {
      const seat = seats[i % seats.length];
      const game = await replay(opponent, seat, 0);
      const { ending } = game.session;
      const lines = game
        .dialogue()
        .map((line) => ({ ...line, text: truncateMiddle(line.text, LIMITS.characters) }));
      const omitted = lines.splice(LIMITS.lines / 2, lines.length - LIMITS.lines).length;
      const diagram = game.createDiagram();
      const preferences = game instanceof OffersGame ? game.preferences[seat.side] : undefined;
      return {
        scenario: game.name,
        agent: entrant.name,
        opponent: opponent.name,
        side: seat.side,
        ending: ending ?? "forfeit",
        utility: ending === undefined ? null : roundForChart(game.payoff(seat.side)),
        ...(ending &&
          preferences?.utility.units && { amount: preferences.formatUtility(game.payoff(seat.side)) }),
        lines,
        omitted,
        diagram: diagram === undefined || diagram.arguments.length === 0 ? null : truncateDiagram(diagram),
      };
    },
  );
}

function truncateDiagram({
  title,
  layout,
  arguments: allArguments,
  attacks,
}: ArgumentDiagram): ArgumentDiagram {
  return {
    title:
      allArguments.length > LIMITS.arguments
        ? `${title} (${LIMITS.arguments} of ${allArguments.length} arguments)`
        : title,
    layout,
    arguments: allArguments
      .slice(0, LIMITS.arguments)
      .map(({ label, status }) => ({ label: truncateMiddle(label, LIMITS.characters), status })),
    attacks: attacks.filter((endpoints) => Math.max(...endpoints) < LIMITS.arguments),
  };
}

async function countPrimitiveUsage(
  tournament: Tournament,
  entrant: Entrant,
  games: readonly AnyGame[],
): Promise<PrimitiveUsage> {
  const opponents = downsampleEvenly(tournament.task.opponents, LIMITS.opponents);
  const targetSessionCount = Math.ceil(LIMITS.sessions / games.length / opponents.length);
  const sentLines: [opponent: string, line: TranscriptEntry][] = [];
  for (const [gameIndex, game] of games.entries()) {
    const replay = createReplayer(tournament, entrant, game);
    const seats = tournament.task.getSeats(game);
    for (const opponent of opponents) {
      for (let i = 0; i < Math.min(targetSessionCount, seats.length * tournament.sessionsPerPairing); i++) {
        const seat = seats[(gameIndex + i) % seats.length];
        const playedGame = await replay(opponent, seat, Math.floor(i / seats.length));
        for (const line of playedGame.dialogue())
          if (line.party === seat.side) sentLines.push([opponent.name, line]);
      }
    }
  }
  const binWidth = Math.ceil(
    sentLines.reduce((maxRound, [, { round }]) => Math.max(maxRound, round), 1) / LIMITS.roundBins,
  );
  const counts = new Map<string, [string, number, string, number]>();
  for (const [opponent, { round, primitive }] of sentLines) {
    const bin = round - ((round - 1) % binWidth);
    const key = JSON.stringify([opponent, bin, primitive]);
    counts.set(key, [opponent, bin, primitive, (counts.get(key)?.[3] ?? 0) + 1]);
  }
  return { agent: entrant.name, counts: [...counts.values()] };
}
