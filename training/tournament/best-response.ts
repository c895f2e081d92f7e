import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { MetricAccumulator } from "../evaluation/metric-accumulator.ts";
import type { Dispatcher } from "../jobs/dispatcher.ts";
import { DEFAULTS } from "../setup/options.ts";
import { serializeTask } from "../setup/task-data.ts";
import { computeAverage } from "../statistics/scores.ts";
import { createFixedEntrant, playTournament, type Tournament, type TournamentSlot } from "./tournament.ts";

/** Mean utilities against a Q-table trained against one agent alone. A stronger learner might score higher. */
export interface BestResponseResult {
  /** The best response's utility. */
  readonly taken: number;
  /** The agent's utility. */
  readonly left: number;
}

/** Fraction of the default episode count to train for: learning against one opponent converges much faster. */
const EPISODE_FRACTION = 0.2;

/**
 * Trains a best response to each entrant, for each scenario and seed, and evaluates it on new sessions.
 * @param episodeOption The episode count per best response, or `true` for the default.
 */
export async function evaluateBestResponses(
  tournament: Tournament,
  episodeOption: true | number,
  dispatcher: Dispatcher,
): Promise<BestResponseResult[]> {
  const { task, entrants, seeds } = tournament;
  const episodes =
    episodeOption === true
      ? Math.ceil(EPISODE_FRACTION * task.environment.definition.defaults.episodes)
      : episodeOption;
  const targets = task.games.flatMap((game) =>
    entrants.flatMap((entrant) => seeds.map((seed, runIndex) => ({ game, entrant, seed, run: runIndex }))),
  );
  const results = await dispatcher.mapConcurrently(
    "training best responses",
    targets,
    async ({ game, entrant, seed, run: runIndex }, dispatcher) => {
      const responseTask = task.with({
        games: [game],
        opponents: [tournament.getPlayedAgent(entrant, game, runIndex)],
        // An exploiter is fully informed, whatever the agent's training knew.
        options: { ...task.options, counterpart: undefined },
      });
      const config = { reward: DEFAULTS.reward, episodes, seed };
      const { policy } = await dispatcher.run({
        kind: "learn",
        arena: serializeTask(responseTask),
        course: config,
      });
      const response = createFixedEntrant(
        new PolicyAgent("best response", policy, task.environment.definition),
      );
      const total = new MetricAccumulator();
      const onSlot = ({ cells }: TournamentSlot): void => {
        for (const { tally } of cells) total.addSums(tally);
      };
      await playTournament(responseTask, [response], { seeds: [seed], onSlot }, dispatcher);
      return { entrant, ...total.computeMetrics() };
    },
  );
  return entrants.map((entrant) => {
    const entrantResults = results.filter((result) => result.entrant === entrant);
    return {
      taken: computeAverage(entrantResults.map(({ utility }) => utility)),
      left: computeAverage(entrantResults.map(({ opponentUtility }) => opponentUtility)),
    };
  });
}
