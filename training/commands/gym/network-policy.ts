// Converts a network that a client has trained to a policy file.
import { basename } from "node:path";
import { Box, type ObservationSpace } from "../../../envs/core/spaces.ts";
import { loadPolicyModel } from "../../../policies/file/load.ts";
import {
  getSpaceDefinitions,
  type NetworkPolicy,
  POLICY_FORMAT,
  POLICY_VERSION,
} from "../../../policies/file/policy.ts";
import { validatePolicy } from "../../../policies/file/schema.ts";
import { formatPolicy, parsePolicy } from "../../../policies/file/serialize.ts";
import { computeActionHistograms } from "../../../policies/neural/action-histogram.ts";
import { getBoxScaling } from "../../../policies/neural/input-encoder.ts";
import type { Layer } from "../../../policies/neural/network.ts";
import { InputError } from "../../../src/errors.ts";
import { listPolicyComponents } from "../../learning/components.ts";
import { createScenarioRecord } from "../../setup/scenario-match.ts";
import { getGameScenario } from "../../setup/task.ts";
import type { OpenedService } from "./open-service.ts";
import type { PolicyRequest } from "./requests.ts";

/**
 * Creates the policy file of a multilayer perceptron whose inputs are the client's features, one-hot encoded if discrete.
 * @returns The file's text, and the best legal action of the loaded file for each of `observations`.
 */
export function createPolicyFile(
  { service, task, reward }: OpenedService,
  { layers, activation, training, observations }: PolicyRequest,
): { text: string; actions: number[] } {
  const { codec, observationSpace, actionSpace } = service.cores[0];
  const invalidIndex = observations.findIndex(
    ({ features, mask }) =>
      !observationSpace.contains(features) || mask.length !== actionSpace.size || !mask.includes(true),
  );
  if (invalidIndex >= 0) {
    throw new InputError(
      `observations[${invalidIndex}]: expected features in the observation space and a mask with a legal action`,
    );
  }
  const components = listPolicyComponents(codec, reward.name, undefined);
  const { network, ...policy } = validatePolicy({
    format: POLICY_FORMAT,
    version: POLICY_VERSION,
    environment: task.environment.id,
    ...task.policyScope,
    ...getSpaceDefinitions(codec),
    ...(components.length > 0 && { components }),
    training: {
      ...createScenarioRecord(task.games.map(getGameScenario)),
      ...task.terms.provenance,
      opponents: [...new Set(task.opponents.map(({ name }) => basename(name)))],
      reward: reward.name,
      ...training,
    },
    network: { outputs: "logits", ...(activation === "tanh" && { activation }), layers },
    habits: [],
  }) as NetworkPolicy;
  const rescaled = { ...network, layers: layers.with(0, rescaleInputLayer(layers[0], observationSpace)) };
  const habits = computeActionHistograms(rescaled, observationSpace, observations);
  const text = formatPolicy({ ...policy, network: rescaled, habits });
  const loadedPolicy = parsePolicy({ name: "policy", bytes: Buffer.from(text) });
  const { model } = loadPolicyModel(loadedPolicy, task.environment.definition);
  return { text, actions: observations.map((observation) => model.selectAction(observation)) };
}

/** Returns the layer that computes the same outputs from a `Box` scaled to [-1, 1], as policy files expect. */
function rescaleInputLayer(layer: Layer<number[]>, space: ObservationSpace): Layer<number[]> {
  if (!(space instanceof Box)) return layer;
  const biases = [...layer.biases];
  const { midpoint, scale } = getBoxScaling(space);
  for (const [index, weight] of layer.weights.entries()) biases[index % biases.length] += weight * midpoint;
  return { weights: layer.weights.map((weight) => weight / scale), biases };
}
