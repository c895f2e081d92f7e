import { ContinuousActions, encodeContinuousAction } from "../../envs/core/continuous-actions.ts";
import type { Random } from "../../src/random.ts";
import { computeMaskedSoftmax, sampleAction } from "./action-selection.ts";
import type { Backend } from "./backend.ts";
import {
  computeLogDensity,
  GAUSSIAN_OUTPUT_COUNT,
  type Gaussian,
  readGaussian,
  sampleGaussian,
} from "./gaussian.ts";
import { NeuralLearner, type NeuralOptions } from "./learner.ts";
import { computeGaussianPolicyLoss, computePolicyLoss, computeSquaredLoss } from "./losses.ts";
import type { SavedNetwork } from "./player.ts";
import { computeAdvantages } from "./returns.ts";
import type { EnvSpaces } from "./rollout-recorder.ts";
import { resolveNeuralSettings } from "./settings.ts";
import type { Shard, ShardedDescent } from "./sharded-descent.ts";
import { SharedMemory } from "./shared-memory.ts";
import { TRUNCATED, type TransitionBuffer } from "./transition-buffer.ts";

/** Proximal policy optimisation with masked or continuous actions, and separate actor and critic networks. */
export class PpoLearner extends NeuralLearner {
  private readonly actorDescent: ShardedDescent;
  private readonly criticDescent: ShardedDescent;
  private readonly isContinuous: boolean;
  /** By row: the critic's estimate before the update, its target, and the standardised advantage. */
  private readonly values: Float32Array;
  private readonly returns: Float64Array;
  private readonly advantages: Float64Array;
  /** The rows of all the round's batches, in order. */
  private readonly sampledRows: Int32Array;
  private readonly probabilities: Float64Array;
  private readonly shardBuffer: TransitionBuffer;
  /** The advantages or returns of the rows in `shardBuffer`. */
  private readonly shardTargets: Float64Array;

  /** @param memory Holds another thread's buffers, if this learner is its replica. */
  constructor(
    env: EnvSpaces,
    backend: Backend,
    { seed, ...options }: NeuralOptions = {},
    memory = new SharedMemory(),
  ) {
    const settings = resolveNeuralSettings("ppo", options);
    const { rollout, batchSize, epochs } = settings;
    // Each transition may be followed by a `TRUNCATED` row.
    const capacity = 2 * rollout;
    super(env, backend, settings, capacity, memory, seed);
    this.isContinuous = env.actionSpace instanceof ContinuousActions;
    const outputCount = this.isContinuous ? GAUSSIAN_OUTPUT_COUNT : env.actionSpace.size;
    this.actorDescent = this.createDescent("policy", outputCount);
    this.criticDescent = this.createDescent("value", 1);
    this.values = memory.allocate(Float32Array, capacity);
    this.returns = memory.allocate(Float64Array, capacity);
    this.advantages = memory.allocate(Float64Array, capacity);
    this.sampledRows = memory.allocate(Int32Array, epochs * (rollout - (rollout % batchSize)));
    this.probabilities = new Float64Array(env.actionSpace.size);
    this.shardBuffer = this.createShardBuffer();
    this.shardTargets = new Float64Array(this.shardBuffer.capacity);
  }

  save(): SavedNetwork {
    return { outputs: this.isContinuous ? "gaussian" : "logits", layers: this.actor.toJSON() };
  }

  override evaluateRows(start: number, end: number): void {
    const inputs = this.recorder.transitions.getInputs(start, end);
    this.values.set(this.backend.run(this.criticDescent.optimiser.network, inputs), start);
  }

  runUpdate(threadIndex: number): void {
    const { stepSize } = this;
    const stepCount = this.sampledRows.length / this.settings.batchSize;
    const tasks = [
      () => this.actorDescent.run(stepCount, stepSize, (start, end) => this.loadActorShard(start, end)),
      () => this.criticDescent.run(stepCount, stepSize, (start, end) => this.loadCriticShard(start, end)),
    ];
    // The networks are independent, so half of the threads start with each, and then help with the other.
    for (const runTask of threadIndex % 2 === 0 ? tasks : tasks.toReversed()) runTask();
  }

  protected sampleAction(
    row: number,
    logits: Float32Array,
    mask: readonly boolean[],
    random: Random,
  ): number {
    if (this.isContinuous) return this.sampleContinuousAction(row, readGaussian(logits), random);
    const { probabilities } = this;
    const logNormaliser = computeMaskedSoftmax(logits, mask, probabilities);
    const action = sampleAction(probabilities, mask, random.next());
    this.recorder.transitions.logProbabilities[row] = logits[action] - logNormaliser;
    return action;
  }

  protected prepareBatches(): void {
    const { recorder, values, returns, sampledRows } = this;
    const { transitions, rowCount } = recorder;
    const { lambda, epochs } = this.settings;
    const advantages = computeAdvantages(transitions, values.subarray(0, rowCount), lambda, this.unit);
    const rows: number[] = [];
    for (let row = 0; row < rowCount; row++) {
      returns[row] = values[row] + advantages[row];
      if (transitions.actions[row] !== TRUNCATED) rows.push(row);
    }
    standardiseValues(advantages, rows, this.advantages);
    const epochLength = sampledRows.length / epochs;
    for (let epoch = 0; epoch < epochs; epoch++)
      sampledRows.set(this.random.shuffle(rows).slice(0, epochLength), epoch * epochLength);
    recorder.rowCount = 0;
  }

  private sampleContinuousAction(row: number, gaussian: Gaussian, random: Random): number {
    const { samples, logProbabilities } = this.recorder.transitions;
    samples[row] = sampleGaussian(gaussian, random);
    logProbabilities[row] = computeLogDensity(gaussian, samples[row]);
    return encodeContinuousAction(samples[row]);
  }

  private loadActorShard(start: number, end: number): Shard {
    const { shardBuffer, sampledRows, exploration } = this;
    const advantages = this.shardTargets.subarray(0, end - start);
    for (let i = 0; i < advantages.length; i++) {
      shardBuffer.copyRow(i, this.recorder.transitions, sampledRows[start + i]);
      advantages[i] = this.advantages[sampledRows[start + i]];
    }
    const computeActorLoss = this.isContinuous ? computeGaussianPolicyLoss : computePolicyLoss;
    return {
      inputs: shardBuffer.getInputs(0, advantages.length),
      computeLoss: (outputs) => computeActorLoss(outputs, shardBuffer, advantages, exploration),
    };
  }

  private loadCriticShard(start: number, end: number): Shard {
    const { shardBuffer, sampledRows } = this;
    const returns = this.shardTargets.subarray(0, end - start);
    for (let i = 0; i < returns.length; i++) {
      shardBuffer.copyInputs(i, this.recorder.transitions, sampledRows[start + i]);
      returns[i] = this.returns[sampledRows[start + i]];
    }
    return {
      inputs: shardBuffer.getInputs(0, returns.length),
      computeLoss: (estimates) => computeSquaredLoss(estimates, returns),
    };
  }
}

/** Writes the entries of `values` at `rows` to `output`, shifted and scaled to mean 0 and standard deviation 1. */
function standardiseValues(values: Float64Array, rows: readonly number[], output: Float64Array): void {
  const mean = rows.reduce((sum, row) => sum + values[row], 0) / rows.length;
  const variance = rows.reduce((sum, row) => sum + (values[row] - mean) ** 2, 0) / rows.length;
  const deviation = Math.sqrt(variance) + 1e-8;
  for (const row of rows) output[row] = (values[row] - mean) / deviation;
}
