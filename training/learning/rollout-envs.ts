// The environments of one lane of a network's rollout. They run at the same time, so each plays its own copies of games.
import { createStreakOptions, resolveScenarioStreak } from "../setup/scenario-streaks.ts";
import type { Task } from "../setup/task.ts";
import type { TrainingEnv } from "./episode-runner.ts";
import type { TrainingContext } from "./training-context.ts";

export interface LaneEnvs {
  readonly envs: readonly TrainingEnv[];
  /** Converts a pairing id of `envs` to that of the whole task. */
  getPairingId(laneId: number): number;
}

/** From this many games for each lane, lanes have separate shares, so that a thread compiles only its own. */
const MIN_SHARE_GAME_COUNT = 8;
/** An environment keeps its copies of up to this many games. */
const MAX_KEPT_COPY_COUNT = 8;
/** With more games or with varying terms, each copy is played for this many episodes, to repay its setup. */
const COPY_STREAK = 8;

/** Creates `envCount` environments for lane `laneIndex`, against the current opponents. */
export function createLaneEnvs(
  { task, config, adapter, opponents, totalEpisodeCount }: TrainingContext,
  laneIndex: number,
  laneCount: number,
  envCount: number,
): LaneEnvs {
  const gameCount = task.games.length;
  const [shareIndex, shareCount] =
    gameCount >= MIN_SHARE_GAME_COUNT * laneCount ? [laneIndex, laneCount] : [0, 1];
  // Interleaved shares have similar costs and episode lengths, even if the scenarios are sorted.
  const games = task.games.filter((_, index) => index % shareCount === shareIndex);
  const share = task.with({ games });
  const scenarioStreak = resolveScenarioStreak(task, totalEpisodeCount);
  const sampling = {
    ...opponents.mixture,
    ...(scenarioStreak === undefined ? createCopyOptions(share) : { scenarioStreak }),
  };
  return {
    envs: Array.from({ length: envCount }, () => share.createEnv(adapter.codec, config.reward, sampling)),
    // `PairingSampler` makes the game's index the lowest digit of the id.
    getPairingId: (id) =>
      Math.floor(id / games.length) * gameCount + (id % games.length) * shareCount + shareIndex,
  };
}

function createCopyOptions(task: Task): ReturnType<typeof createStreakOptions> {
  const keepsCopies = task.games.length <= MAX_KEPT_COPY_COUNT && !task.terms.variesInTraining;
  return {
    ...createStreakOptions(task, keepsCopies ? 1 : COPY_STREAK),
    maxVariantCount: keepsCopies ? MAX_KEPT_COPY_COUNT : 1,
    // The copies share the scenario that `task.games` keeps compiled.
    createVariant: (game, session) => task.createVariant(game, session),
  };
}
