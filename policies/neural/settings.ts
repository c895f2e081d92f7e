import { assertIntegerInRange, formatValue, InputError, lookUpByName } from "../../src/errors.ts";
import { type LearnerSettings, resolveLearnerSettings } from "../tabular/learner.ts";

/** The settings that apply only to network learners. */
export interface NetworkSettings {
  /** The number of units in each hidden layer. */
  readonly hidden: readonly number[];
  /** The number of decisions between two rounds of updates. */
  readonly rollout: number;
  /** The number of decisions in one update. */
  readonly batchSize: number;
  /** A round of updates trains on `epochs * rollout` decisions. */
  readonly epochs: number;
}

/** `stepSize` is Adam's learning rate. In PPO, `exploration` is the entropy coefficient. */
export interface NeuralSettings extends LearnerSettings, NetworkSettings {}

const NETWORK_LIMITS = { layers: 4, units: 512, rollout: 65_536, batchSize: 8192, epochs: 100 };

export const NEURAL_ALGORITHMS = {
  ppo: {
    summary: "a network, by proximal policy optimisation with masked actions",
    defaults: {
      lambda: 0.9,
      exploration: "linear:0.05:0",
      stepSize: "linear:0.003:0",
      hidden: [64, 64],
      rollout: 4096,
      batchSize: 512,
      epochs: 2,
    },
  },
  dqn: {
    summary: "a network, by double DQN with lambda-returns",
    defaults: {
      lambda: 0.8,
      exploration: "linear:0.4:0.05",
      stepSize: "linear:0.002:0",
      hidden: [64, 64],
      rollout: 1024,
      batchSize: 512,
      epochs: 3,
    },
  },
} satisfies Record<string, { summary: string; defaults: Omit<NeuralSettings, "algorithm"> }>;

export type NeuralAlgorithm = keyof typeof NEURAL_ALGORITHMS;

/** Checks whether `algorithm` trains a network. */
export function isNeural(algorithm: string | undefined): algorithm is NeuralAlgorithm {
  return algorithm !== undefined && Object.hasOwn(NEURAL_ALGORITHMS, algorithm);
}

/** Fills in the algorithm's defaults. Throws `InputError` for a value that is out of range. */
export function resolveNeuralSettings(
  algorithm: NeuralAlgorithm,
  input: Partial<NeuralSettings>,
): NeuralSettings {
  const { defaults } = lookUpByName("algorithm", algorithm, NEURAL_ALGORITHMS);
  const {
    lambda = defaults.lambda,
    exploration = defaults.exploration,
    stepSize = defaults.stepSize,
    hidden = defaults.hidden,
    rollout = defaults.rollout,
    batchSize = Math.min(rollout, defaults.batchSize),
    epochs = defaults.epochs,
  } = input;
  assertIntegerInRange("the number of hidden layers", hidden.length, 1, NETWORK_LIMITS.layers);
  for (const units of hidden) assertIntegerInRange("a hidden layer's size", units, 1, NETWORK_LIMITS.units);
  assertIntegerInRange("rollout", rollout, 16, NETWORK_LIMITS.rollout);
  assertIntegerInRange("the batch size", batchSize, 16, NETWORK_LIMITS.batchSize);
  assertIntegerInRange("epochs", epochs, 1, NETWORK_LIMITS.epochs);
  if (batchSize > rollout) {
    throw new InputError(
      `the batch size must be at most rollout (${formatValue(rollout)}), got ${formatValue(batchSize)}`,
    );
  }
  return {
    ...resolveLearnerSettings({ algorithm, lambda, exploration, stepSize }),
    hidden,
    rollout,
    batchSize,
    epochs,
  };
}
