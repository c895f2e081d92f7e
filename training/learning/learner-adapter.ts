// What the trainer needs of tables and networks, behind one interface.
import { assertDiscreteCodec, type Codec } from "../../envs/core/codec.ts";
import type { Observation, StepResult } from "../../envs/core/env.ts";
import { findRegistration, formatComponent } from "../../envs/core/plugins/registry.ts";
import type { LabelledSpace } from "../../envs/core/spaces.ts";
import type { ModelParameters, NetworkParameters, NetworkPolicy } from "../../policies/file/policy.ts";
import { getSpaceDefinitions } from "../../policies/file/policy.ts";
import { parseNetwork } from "../../policies/file/schema.ts";
import type {
  LearnerComponent,
  NetworkLearnerComponent,
  TableLearnerComponent,
} from "../../policies/learner-component.ts";
import { computeActionHistograms } from "../../policies/neural/action-histogram.ts";
import type { Backend } from "../../policies/neural/backend.ts";
import { DqnLearner } from "../../policies/neural/dqn.ts";
import type { NeuralLearner } from "../../policies/neural/learner.ts";
import type { SavedNetwork } from "../../policies/neural/player.ts";
import { PpoLearner } from "../../policies/neural/ppo.ts";
import type { EnvSpaces } from "../../policies/neural/rollout-recorder.ts";
import { isNeural, type NeuralAlgorithm, resolveNeuralSettings } from "../../policies/neural/settings.ts";
import type { SharedMemory } from "../../policies/neural/shared-memory.ts";
import {
  type LearnerSettings,
  resolveLearnerSettings,
  TabularLearner,
} from "../../policies/tabular/learner.ts";
import type { QTableRow } from "../../policies/tabular/q-table.ts";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Seed } from "../../src/random.ts";
import type { Task } from "../setup/task.ts";
import { ComponentLearner, ComponentTable } from "./component-learner.ts";
import { hasRandomisedOpponent, type ResolvedTrainingConfig, trainsNetwork } from "./training.ts";

interface Learner {
  readonly settings: LearnerSettings;
  progress: number;
  reseed(seed: Seed): void;
  act(observation: Observation): number;
  observe(step: StepResult<unknown>, baseline: number, discount?: number): void;
  getWarning?(): string | undefined;
}

export interface ParameterOptions {
  /** Whether a network has its action histograms. They take thousands of forward passes, and only reports use them. */
  readonly hasHabits: boolean;
}

/** A learner with its codec and serialisation methods. */
export interface LearnerAdapter {
  readonly learner: Learner;
  readonly codec: Codec<unknown, Message, LabelledSpace>;
  /** The number of consecutive episodes on one scenario. */
  readonly streak?: number;
  /** See `ReturnBaselines.getBaseline`. */
  readonly baselinePriorCount?: number;
  /** Returns a copy of the learned parameters. */
  getParameters(options: ParameterOptions): ModelParameters;
  /** Returns the learner's state as plain data, for `restoreState`. */
  getState(): unknown;
  restoreState(state: never): void;
}

/** A network meets each pairing only a few times. Against randomised opponents, the mean of so few returns is mostly noise. */
const NETWORK_BASELINE_PRIOR_COUNT = 50;

/** Creates the learner of `config.algorithm` for `task`. */
export function createLearnerAdapter(task: Task, config: ResolvedTrainingConfig): LearnerAdapter {
  const { algorithm, observation, actions } = config;
  const { definition } = task.environment;
  const { schedule = definition.getTrainingSchedule?.(observation, trainsNetwork(algorithm), actions) } =
    config;
  const component = findRegistration<LearnerComponent>("learner", algorithm)?.component;
  if (component?.model === "network")
    return createNetworkComponentAdapter(task, { ...config, schedule }, component);
  if (component !== undefined) return createTableComponentAdapter(task, { ...config, schedule }, component);
  return isNeural(algorithm)
    ? createNeuralAdapter(task, { ...config, schedule })
    : createTabularAdapter(task, { ...config, schedule });
}

function createTabularAdapter(task: Task, config: ResolvedTrainingConfig): LearnerAdapter {
  const { trainingStreak, tableSettings } = task.environment.definition;
  const {
    reward,
    algorithm,
    exploration = tableSettings?.exploration,
    stepSize = tableSettings?.stepSize,
  } = config;
  // The environment's default `lambda` does not apply to a one-step algorithm.
  const { lambda = resolveLearnerSettings({ algorithm }).lambda > 0 ? tableSettings?.lambda : undefined } =
    config;
  const codec = assertDiscreteCodec(task.createCodec(config));
  const [game] = task.games;
  const { replies } = game.createRewardAccumulator(game.seats[0].side);
  const learner = new TabularLearner({ ...codec, replies }, { ...config, exploration, lambda, stepSize });
  learner.table.loadRows(getInitialRows(config));
  return {
    learner,
    codec,
    streak: trainingStreak,
    getParameters() {
      const table = learner.table.rows();
      // JSON cannot represent non-finite numbers, so the saved policy would fail to load.
      if (table.every(({ values, memory }) => values.every(Number.isFinite) && memory.every(Number.isFinite)))
        return { table };
      throw new InputError(
        `the reward ${formatValue(reward.name)} is so large that the table overflowed; scale it down`,
      );
    },
    getState: () => learner.table.getCheckpointRows(),
    restoreState: (rows) => learner.table.loadRows(rows),
  };
}

/** Creates the stock network learner of `config.algorithm`. @param memory Holds the original's buffers, for a replica. */
export function createNeuralLearner(
  codec: EnvSpaces,
  config: ResolvedTrainingConfig,
  memory?: SharedMemory,
): NeuralLearner {
  const NetworkLearner = { ppo: PpoLearner, dqn: DqnLearner }[config.algorithm as NeuralAlgorithm];
  return new NetworkLearner(codec, getBackend(config), config, memory);
}

function createNeuralAdapter(task: Task, config: ResolvedTrainingConfig): LearnerAdapter {
  const codec = task.createNetworkCodec(config);
  const learner = createNeuralLearner(codec, config);
  if (config.initialPolicy !== undefined)
    learner.loadNetwork((config.initialPolicy as NetworkPolicy).network);
  return {
    learner,
    codec,
    baselinePriorCount: hasRandomisedOpponent(task) ? NETWORK_BASELINE_PRIOR_COUNT : 0,
    getParameters: ({ hasHabits }) =>
      createNetworkParameters(learner.save(), codec, hasHabits ? learner.recentObservations : []),
    getState: () => learner.getState(),
    restoreState: (state) => learner.restore(state),
  };
}

function createTableComponentAdapter(
  task: Task,
  config: ResolvedTrainingConfig,
  component: TableLearnerComponent,
): LearnerAdapter {
  const codec = assertDiscreteCodec(task.createCodec(config));
  const settings = {
    ...resolveLearnerSettings({ ...config, algorithm: undefined }),
    algorithm: component.name,
  };
  const table = new ComponentTable(component, codec.actionSpace.size);
  table.loadRows(getInitialRows(config));
  const learner = new ComponentLearner(component, codec, settings, config.seed, (context) =>
    component.create({ ...context, getRow: table.getRow, getBestAction: table.getBestAction }),
  );
  return {
    learner,
    codec,
    streak: task.environment.definition.trainingStreak,
    getParameters: () => ({ table: table.copyRows().filter(({ visits }) => visits.some(Boolean)) }),
    getState: () => ({ rows: table.copyRows(), own: learner.getState() }),
    restoreState({ rows, own }: { rows: QTableRow[]; own: unknown }) {
      table.loadRows(rows);
      learner.restore(own);
    },
  };
}

function createNetworkComponentAdapter(
  task: Task,
  config: ResolvedTrainingConfig,
  component: NetworkLearnerComponent,
): LearnerAdapter {
  const codec = task.createNetworkCodec(config);
  const settings = { ...resolveNeuralSettings("ppo", config), algorithm: component.name };
  const learner = new ComponentLearner(component, codec, settings, config.seed, (context) =>
    component.create({ ...context, backend: getBackend(config) }),
  );
  return {
    learner,
    codec,
    baselinePriorCount: hasRandomisedOpponent(task) ? NETWORK_BASELINE_PRIOR_COUNT : 0,
    getParameters({ hasHabits }) {
      const saved = learner.callInstance((instance) => instance.save());
      const network = withErrorContext(`${formatComponent(component)} saved an invalid network`, () =>
        parseNetwork(saved, getSpaceDefinitions(codec)),
      );
      return createNetworkParameters(network, codec, hasHabits ? learner.recentObservations : []);
    },
    getState: () => learner.getState(),
    restoreState: (state) => learner.restore(state),
  };
}

function createNetworkParameters(
  network: SavedNetwork,
  { observationSpace }: LearnerAdapter["codec"],
  observations: readonly Observation[],
): NetworkParameters {
  return { network, habits: computeActionHistograms(network, observationSpace, observations) };
}

function getInitialRows({ initialPolicy }: ResolvedTrainingConfig): readonly QTableRow[] {
  return initialPolicy !== undefined && "table" in initialPolicy ? initialPolicy.table : [];
}

function getBackend({ algorithm, backend }: ResolvedTrainingConfig): Backend {
  if (backend === undefined) throw new TypeError(`${algorithm} needs a backend`);
  return backend;
}
