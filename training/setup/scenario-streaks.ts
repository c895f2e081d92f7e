// Training on more scenarios than fit in memory compiles one at a time, and plays it for a streak of episodes.
import { OffersGame } from "../../envs/offers/game.ts";
import type { Task } from "./task.ts";

/** Training on up to this many scenarios keeps all of them compiled, and draws one for each episode. */
const MAX_COMPILED_SCENARIO_COUNT = 500;
/** A streak of this length takes about as long as compiling its scenario. */
const MAX_STREAK = 100;
/** A short run has shorter streaks, so that it still draws 98% of the scenarios. */
const MIN_STREAKS_PER_SCENARIO = 4;

/** Returns the streak length for `episodeCount` training episodes, or `undefined` if all of `task` stays compiled. */
export function resolveScenarioStreak({ games }: Task, episodeCount: number): number | undefined {
  if (games.length <= MAX_COMPILED_SCENARIO_COUNT || !(games[0] instanceof OffersGame)) return undefined;
  return Math.min(MAX_STREAK, Math.ceil(episodeCount / games.length / MIN_STREAKS_PER_SCENARIO));
}

/** Creates the options with which an environment plays each streak in a new copy of its game, and frees earlier ones. */
export function createStreakOptions(
  task: Task,
  streak: number,
): ReturnType<Task["getVariantOptions"]> & { streak: number; maxVariantCount: number } {
  const { sampleSessions } = task.getVariantOptions();
  return {
    streak,
    maxVariantCount: 2,
    sampleSessions: sampleSessions ?? ((_, gameIndex) => task.games[gameIndex].frame.parties.map(() => ({}))),
    createVariant: (game, session) => task.createVariant(task.getPlayableGame(game), session),
  };
}
