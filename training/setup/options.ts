// Imports the schemas only as types, so that `--help` and worker threads do not load zod.
import type { z } from "zod";
import type { AsyncNegotiator } from "../../envs/core/async-negotiator.ts";
import type { AnyScenario } from "../../envs/core/definition.ts";
import type { MaybePromise } from "../../src/maybe-promise.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { CurvePoint } from "../statistics/learning-curve.ts";
import type * as schemas from "./option-schemas.ts";

/** A bundled name, a file, a directory, `generated:FROM-TO`, or a scenario object. */
export type ScenarioSource = string | AnyScenario;

/** What a run gives a user's negotiators besides their view. */
export interface AgentContext {
  /** A directory for this agent's files, which lasts until the run ends. */
  readonly storageDirectory: string;
}

/** A user's negotiator factory, such as the default export of a module. */
export interface UserAgent<View = never> {
  readonly name: string;
  /** The relative probability of meeting this opponent in training. @defaultValue 1 */
  readonly weight?: number;
  create(view: View, context: AgentContext): AsyncNegotiator<Message>;
  /** Called when the run ends. */
  close?(): MaybePromise<void>;
}

/** A heuristic, a group, a policy file, a JavaScript module, an external agent, or a negotiator factory. */
export type AgentSource = string | UserAgent;

type InferOptions<Shape> = { readonly [Key in keyof Shape]?: z.output<Shape[Key]> };

/** The environment, scenarios, opponents and seats of a task. */
export type TaskOptions = InferOptions<typeof schemas.TASK_OPTIONS>;
export type CodecOptions = InferOptions<typeof schemas.CODEC_OPTIONS>;
export type LearningOptions = InferOptions<typeof schemas.LEARNING_OPTIONS>;
export type RunOptions = InferOptions<typeof schemas.RUN_OPTIONS>;
export type TrainOptions = RunOptions & InferOptions<typeof schemas.TRAIN_ONLY_OPTIONS>;
export type BenchOptions = RunOptions & InferOptions<typeof schemas.BENCH_ONLY_OPTIONS>;

/** A point of a learning curve, with the policy that it belongs to. */
export interface TrainingMetrics extends CurvePoint {
  readonly reward: string;
  readonly seed: number;
}

/**
 * Receives a run's progress. `fraction` goes from 0 to 1 for each task in turn.
 * `metrics` is given once for each point of each policy's learning curve, in order.
 */
export type Progress = (task: string, fraction: number, metrics?: TrainingMetrics) => void;

/** Callbacks that observe a run, and a signal that stops it. */
export interface RunCallbacks {
  readonly progress?: Progress;
  /** Called immediately with a one-line reason when a run is blocked, such as a queue with no worker. */
  readonly notify?: (notice: string) => void;
  /** Aborting it makes the run save its checkpoints and reject with `Interrupted`. */
  readonly signal?: AbortSignal;
}

export const DEFAULTS = {
  env: "offers",
  algorithm: "q-learning",
  reward: "utility",
  sessions: 100,
  seed: 0,
  agentTimeout: 30,
};

/** Lists the run's `seeds` consecutive seeds, starting at `seed`. */
export function listSeeds({ seed = DEFAULTS.seed, seeds = 1 }: RunOptions): number[] {
  return Array.from({ length: seeds }, (_, offset) => seed + offset);
}
