import { basename } from "node:path";
import {
  getSpaceDefinitions,
  listTrainingStages,
  POLICY_FORMAT,
  POLICY_VERSION,
  type Policy,
} from "../../policies/file/policy.ts";
import { createScenarioRecord } from "../setup/scenario-match.ts";
import { getGameScenario } from "../setup/task.ts";
import { listPolicyComponents } from "./components.ts";
import type { ParameterOptions } from "./learner-adapter.ts";
import { trainsNetwork } from "./training.ts";
import type { TrainingContext } from "./training-context.ts";

/** Creates a policy from the learner's current parameters, with a record of its `episodeCount` episodes of training. */
export function createTrainedPolicy(
  { task, config, adapter, opponents }: TrainingContext,
  episodeCount: number,
  options: ParameterOptions = { hasHabits: true },
): Policy {
  const { responseCount } = opponents;
  const components = listPolicyComponents(adapter.codec, config.reward.name, config.algorithm);
  return {
    format: POLICY_FORMAT,
    version: POLICY_VERSION,
    environment: task.environment.id,
    ...task.policyScope,
    ...getSpaceDefinitions(adapter.codec),
    ...(components.length > 0 && { components }),
    training: {
      ...createScenarioRecord(task.games.map(getGameScenario)),
      ...task.terms.provenance,
      opponents: [...new Set(opponents.baseMixture.opponents.map((opponent) => basename(opponent.name)))],
      reward: config.reward.name,
      episodes: episodeCount,
      seed: config.seed,
      ...adapter.learner.settings,
      ...(config.selfPlay ? { selfPlay: config.selfPlay } : {}),
      ...(responseCount > 0 && { bestResponses: responseCount }),
      ...(trainsNetwork(config.algorithm) && { backend: config.backend?.name }),
      ...(config.initialPolicy && { earlier: listTrainingStages(config.initialPolicy) }),
    },
    ...adapter.getParameters(options),
  };
}
