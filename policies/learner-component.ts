// A user's learner. It fills a table or trains a network, so its policies play without it.
import type { Observation } from "../envs/core/env.ts";
import type { BaseComponent } from "../envs/core/plugins/registry.ts";
import type { Discrete, LabelledSpace } from "../envs/core/spaces.ts";
import type { Random } from "../src/random.ts";
import type { Backend } from "./neural/backend.ts";
import type { SavedNetwork } from "./neural/player.ts";
import type { NeuralSettings } from "./neural/settings.ts";
import type { LearnerSettings } from "./tabular/learner.ts";

/** The result of the learner's last action. */
export interface LearnerStep {
  readonly observation: Observation;
  readonly reward: number;
  readonly terminated: boolean;
  readonly truncated: boolean;
  /** How much more than usual this episode's pairing returns. Subtracting it from a return reduces variance. */
  readonly baseline: number;
  /** The factor for all later rewards. It is 1 within a negotiation, because payoffs are already discounted. */
  readonly discount: number;
}

export interface LearnerInstance {
  /** Returns a legal action. */
  act(observation: Observation): number;
  /** Called after each action. */
  observe(step: LearnerStep): void;
  /** Returns, as JSON, whatever must outlast an episode and is not in the table. Checkpoints store it. */
  getState?(): unknown;
  /** Receives the result of `getState` when a run resumes. */
  restore?(state: never): void;
}

export interface LearnerContext<Settings> {
  readonly observationSpace: LabelledSpace;
  readonly actionSpace: Discrete;
  /** The run's `lambda`, `exploration`, `stepSize` and network options, with defaults. */
  readonly settings: Settings;
  /** The only source of randomness that keeps a run reproducible. */
  readonly random: Random;
  /** Returns the completed fraction of training. */
  getProgress(): number;
  /** Returns the current value of `--exploration`. */
  getExploration(visitCount?: number): number;
  /** Returns the current value of `--step-size`, for an estimate with `visitCount` visits. */
  getStepSize(visitCount?: number): number;
}

/** The estimates of one state, by action. The learner updates both arrays. */
export interface TableRow {
  readonly values: number[];
  /** A saved policy takes the best action that has at least 5 visits, and otherwise a fallback action. */
  readonly visits: number[];
}

export interface TableLearnerContext extends LearnerContext<LearnerSettings> {
  /** Returns the row of the observation's state, which starts with zeros. */
  getRow(observation: Observation): TableRow;
  /** Returns the visited legal action with the highest value, or else the first legal action. */
  getBestAction(observation: Observation): number;
}

export interface NetworkLearnerContext extends LearnerContext<NeuralSettings> {
  readonly backend: Backend;
}

export interface TableLearnerComponent extends BaseComponent<"learner"> {
  readonly model: "table";
  create(context: TableLearnerContext): LearnerInstance;
}

export interface NetworkLearnerComponent extends BaseComponent<"learner"> {
  readonly model: "network";
  /** The instance's `save` returns the network that the policy plays with. */
  create(context: NetworkLearnerContext): Required<LearnerInstance> & { save(): SavedNetwork };
}

export type LearnerComponent = TableLearnerComponent | NetworkLearnerComponent;
