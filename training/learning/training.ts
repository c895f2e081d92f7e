import { assertDiscreteCodec } from "../../envs/core/codec.ts";
import {
  type ComponentRecord,
  findRegistration,
  listRegistrations,
} from "../../envs/core/plugins/registry.ts";
import type { RewardScheme } from "../../envs/core/reward-schemes.ts";
import type { Policy } from "../../policies/file/policy.ts";
import type { LearnerComponent } from "../../policies/learner-component.ts";
import type { Backend } from "../../policies/neural/backend.ts";
import { isNeural, NEURAL_ALGORITHMS } from "../../policies/neural/settings.ts";
import { parseSchedule } from "../../policies/schedule.ts";
import { ALGORITHMS } from "../../policies/tabular/algorithms.ts";
import { InputError, lookUpByName } from "../../src/errors.ts";
import { isExternalName } from "../external/external-agent.ts";
import type { LearningOptions } from "../setup/options.ts";
import type { Task } from "../setup/task.ts";
import { listCodecRecords, listLearningRecords } from "./components.ts";

/** Returns the stock algorithms and the registered learners, by name. */
export function getAlgorithms(): Readonly<Record<string, { readonly summary?: string }>> {
  const learners = listRegistrations("learner").map(({ component }) => [component.name, component]);
  return { ...ALGORITHMS, ...NEURAL_ALGORITHMS, ...Object.fromEntries(learners) };
}

/** Checks whether `algorithm`, a stock one or a registered learner, trains a network. */
export function trainsNetwork(algorithm: string | undefined): boolean {
  return (
    isNeural(algorithm) ||
    findRegistration<LearnerComponent>("learner", algorithm)?.component.model === "network"
  );
}

/** A training configuration as plain data, with the reward scheme and backend by name. */
export interface TrainingConfig extends LearningOptions {
  readonly algorithm?: string;
  readonly reward: string;
  readonly seed: number;
  /** The policy that training continues. */
  readonly initialPolicy?: Policy;
  /** The user's components that the job names. Absent if there are none, so that other jobs keep their digests. */
  readonly components?: readonly ComponentRecord[];
}

export interface ResolvedTrainingConfig extends Omit<LearningOptions, "backend"> {
  readonly algorithm?: string;
  /** The backend for network training. See `loadBackend`. */
  readonly backend?: Backend;
  readonly reward: RewardScheme;
  readonly seed: number;
  readonly initialPolicy?: Policy;
}

/** A network costs far more per episode than a table, and needs far fewer episodes. */
const MAX_DEFAULT_NEURAL_EPISODES = 50_000;
/** An episode against an agent in another process takes thousands of times as long. */
const DEFAULT_EXTERNAL_EPISODES = 5000;
/** An episode against a randomised opponent takes about three times as long as one against a simple heuristic. */
const MAX_DEFAULT_POPULATION_EPISODES = 300_000;
const NETWORK_OPTIONS = ["backend", "hidden", "rollout", "batchSize", "epochs"] as const;
const LEARNING_OPTIONS = [
  ...([
    "observation",
    "actions",
    "opponentModel",
    "schedule",
    "arguments",
    "episodes",
    "lambda",
    "exploration",
    "stepSize",
    "selfPlay",
    "bestResponses",
  ] as const),
  ...NETWORK_OPTIONS,
];

/** Selects only the learning options, so that a run's output directory and executor do not change its jobs. */
export function createTrainingConfig(
  options: LearningOptions,
  algorithm: string,
  reward: string,
  seed: number,
): TrainingConfig {
  const components = [...listCodecRecords(options), ...listLearningRecords(reward, algorithm)];
  return {
    ...Object.fromEntries(LEARNING_OPTIONS.map((key) => [key, options[key]])),
    algorithm,
    reward,
    seed,
    ...(components.length > 0 && { components }),
  };
}

/** Rejects options that are invalid for `algorithms`, before any job is dispatched. */
export function validateLearningOptions(
  task: Task,
  algorithms: readonly string[],
  options: LearningOptions,
): void {
  for (const algorithm of algorithms) lookUpByName("algorithm", algorithm, getAlgorithms());
  if (options.exploration !== undefined) parseSchedule("exploration", options.exploration);
  if (options.stepSize !== undefined) parseSchedule("step size", options.stepSize);
  if (options.selfPlay) task.assertAllSeatsPlayable("selfPlay");
  if (options.bestResponses) task.assertAllSeatsPlayable("bestResponses");
  if (algorithms.length > 0 && algorithms.every(trainsNetwork)) task.createNetworkCodec(options);
  else assertDiscreteCodec(task.createCodec(options));
  const networkOption = NETWORK_OPTIONS.find((name) => options[name] !== undefined);
  if (networkOption !== undefined && !algorithms.some(trainsNetwork))
    throw new InputError(
      `${networkOption} applies only to a network; set algorithm to ${Object.keys(NEURAL_ALGORITHMS).join(" or ")}`,
    );
}

/** Returns `episodes`, or a default that grows with the square root of the scenario count, up to 10 times. */
export function computeEpisodeCount(
  task: Task,
  { episodes, algorithm }: Pick<ResolvedTrainingConfig, "episodes" | "algorithm">,
): number {
  if (episodes === undefined && task.opponents.some(({ name }) => isExternalName(name)))
    return DEFAULT_EXTERNAL_EPISODES;
  const { definition } = task.environment;
  const singleScenarioCount = Math.min(
    definition.defaults.episodes,
    trainsNetwork(algorithm) ? MAX_DEFAULT_NEURAL_EPISODES : Infinity,
    hasRandomisedOpponent(task) ? MAX_DEFAULT_POPULATION_EPISODES : Infinity,
  );
  return episodes ?? singleScenarioCount * Math.min(10, Math.ceil(Math.sqrt(task.games.length)));
}

/** Tests whether an opponent of `task` draws its parameters for each session. */
export function hasRandomisedOpponent({ environment, opponents }: Task): boolean {
  return environment.heuristics.entries.some(
    ({ isRandomised, factory }) => isRandomised && opponents.includes(factory),
  );
}
