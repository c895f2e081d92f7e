import { rewardScheme } from "../../envs/rewards/resolve.ts";
import { ReturnBaselines } from "../../policies/return-baselines.ts";
import type { Task } from "../setup/task.ts";
import { loadBackend } from "./backends.ts";
import { assertComponentsRegistered } from "./components.ts";
import { createLearnerAdapter, type LearnerAdapter } from "./learner-adapter.ts";
import type { OpponentPool } from "./opponent-pool.ts";
import {
  computeEpisodeCount,
  type ResolvedTrainingConfig,
  type TrainingConfig,
  trainsNetwork,
} from "./training.ts";
import { TrainingOpponents } from "./training-opponents.ts";

/** What a thread needs to play training episodes. A worker thread has a replica: see `createLaneGroup`. */
export interface TrainingContext {
  readonly task: Task;
  readonly config: ResolvedTrainingConfig;
  readonly adapter: LearnerAdapter;
  readonly opponents: TrainingOpponents;
  readonly baselines: ReturnBaselines;
  readonly totalEpisodeCount: number;
}

/** Resolves the names in `config`, and loads TensorFlow or mathjs if they need it. */
export async function resolveTrainingConfig(config: TrainingConfig): Promise<ResolvedTrainingConfig> {
  assertComponentsRegistered(config.components);
  const backend = trainsNetwork(config.algorithm) ? await loadBackend(config.backend) : undefined;
  return { ...config, backend, reward: await rewardScheme(config.reward) };
}

/** Creates the context of an untrained learner. @param target Replaces the opponents of `task`. */
export function createTrainingContext(
  task: Task,
  config: ResolvedTrainingConfig,
  target?: OpponentPool,
): TrainingContext {
  return {
    task,
    config,
    adapter: createLearnerAdapter(task, config),
    opponents: new TrainingOpponents(task, config, target),
    baselines: new ReturnBaselines(),
    totalEpisodeCount: computeEpisodeCount(task, config),
  };
}
