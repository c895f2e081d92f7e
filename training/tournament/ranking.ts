import type { Dispatcher } from "../jobs/dispatcher.ts";
import { listSeeds, type RunOptions } from "../setup/options.ts";
import type { Task } from "../setup/task.ts";
import { evaluateBestResponses } from "./best-response.ts";
import { createLeaderboard, type Leaderboard } from "./leaderboard.ts";
import {
  type Entrant,
  playTournament,
  type Tournament,
  type TournamentOptions,
  type TournamentSlot,
} from "./tournament.ts";
import { TournamentTotals } from "./tournament-totals.ts";

export interface Ranking {
  readonly tournament: Tournament;
  readonly leaderboard: Leaderboard;
}

/** Stores a tournament's slots as they arrive. */
export interface SlotWriter {
  appendSlot(leaderboardTitle: string, seed: number, slot: TournamentSlot): void;
}

/** Plays a tournament, trains best responses if `options.exploit` is set, and creates the leaderboard. */
export async function rankEntrants(
  title: string,
  task: Task,
  entrants: readonly Entrant[],
  options: RunOptions & Pick<TournamentOptions, "transcripts">,
  dispatcher: Dispatcher,
  slotWriter: SlotWriter | undefined,
): Promise<Ranking> {
  const { sessions, exploit: bestResponseEpisodes = false } = options;
  const seeds = listSeeds(options);
  const totals = new TournamentTotals(task, entrants, seeds.length);
  const tournamentOptions: TournamentOptions = {
    seeds,
    sessions,
    transcripts: options.transcripts,
    retainAllAgents: bestResponseEpisodes !== false,
    onSlot(slot) {
      totals.addSlot(slot);
      slotWriter?.appendSlot(title, seeds[slot.runIndex], slot);
    },
  };
  const tournament = await playTournament(task, entrants, tournamentOptions, dispatcher);
  const bestResponses =
    bestResponseEpisodes === false
      ? []
      : await evaluateBestResponses(tournament, bestResponseEpisodes, dispatcher);
  return { tournament, leaderboard: createLeaderboard(title, tournament, totals, bestResponses, options) };
}
