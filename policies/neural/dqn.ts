import type { Discrete } from "../../envs/core/spaces.ts";
import type { Random } from "../../src/random.ts";
import { selectGreedyAction } from "./action-selection.ts";
import type { Backend, ForwardPass } from "./backend.ts";
import { NeuralLearner, type NeuralOptions } from "./learner.ts";
import { computeSquaredLoss } from "./losses.ts";
import { Network } from "./network.ts";
import type { SavedNetwork } from "./player.ts";
import { computeDoubleQTargets } from "./returns.ts";
import type { EnvSpaces } from "./rollout-recorder.ts";
import { resolveNeuralSettings } from "./settings.ts";
import type { Shard, ShardedDescent } from "./sharded-descent.ts";
import { SharedMemory } from "./shared-memory.ts";
import { TRUNCATED, type TransitionBuffer } from "./transition-buffer.ts";

/** The replay buffer's capacity in transitions, raised to two rollouts if that is larger. */
const REPLAY_CAPACITY = 131_072;
/** Transitions are replayed in consecutive sequences of this length, so each row is the previous row's next state. */
const SEQUENCE_LENGTH = 16;

/** Double DQN with masked actions. With `lambda` 0, the targets are one-step, as in the original algorithm. */
export class DqnLearner extends NeuralLearner {
  private readonly actionSpace: Discrete;
  private readonly descent: ShardedDescent;
  /** A copy of the online network from before the current round of updates. */
  private readonly targetNetwork: Network;
  /** The rows of all the round's batches, in order, and 1 for each that ends a sequence. */
  private readonly sampledRows: Int32Array;
  private readonly sequenceEnds: Uint8Array;
  private readonly shardBuffer: TransitionBuffer;

  /** @param memory Holds another thread's buffers, if this learner is its replica. */
  constructor(
    env: EnvSpaces,
    backend: Backend,
    { seed, ...options }: NeuralOptions = {},
    memory = new SharedMemory(),
  ) {
    const settings = resolveNeuralSettings("dqn", options);
    const { rollout, batchSize, epochs } = settings;
    super(env, backend, settings, Math.max(REPLAY_CAPACITY, 2 * rollout), memory, seed);
    this.actionSpace = env.actionSpace;
    this.descent = this.createDescent("value", env.actionSpace.size);
    const { sizes, parameters } = this.actor;
    this.targetNetwork = new Network(sizes, memory.allocate(Float32Array, parameters.length));
    const sampleCount = batchSize * Math.floor((epochs * rollout) / batchSize);
    this.sampledRows = memory.allocate(Int32Array, sampleCount);
    this.sequenceEnds = memory.allocate(Uint8Array, sampleCount);
    this.shardBuffer = this.createShardBuffer();
  }

  save(): SavedNetwork {
    return { outputs: "values", unit: this.unit, layers: this.actor.toJSON() };
  }

  runUpdate(): void {
    const stepCount = this.sampledRows.length / this.settings.batchSize;
    this.backend.withForwardPass(this.targetNetwork, (runTargetNetwork) =>
      this.descent.run(stepCount, this.stepSize, (start, end) =>
        this.loadShard(start, end, runTargetNetwork),
      ),
    );
  }

  protected sampleAction(
    _row: number,
    values: Float32Array,
    mask: readonly boolean[],
    random: Random,
  ): number {
    if (random.next() < this.exploration) return this.actionSpace.sample(random, mask);
    return selectGreedyAction(values, mask, mask.length);
  }

  protected prepareBatches(): void {
    const { sampledRows, sequenceEnds } = this;
    const { rowCount, transitions } = this.recorder;
    const { batchSize } = this.settings;
    const oldestIndex = Math.max(0, rowCount - transitions.capacity);
    this.targetNetwork.parameters.set(this.actor.parameters);
    sequenceEnds.fill(0);
    for (let sample = 0; sample < sampledRows.length;) {
      const startIndex = oldestIndex + this.random.nextInt(rowCount - oldestIndex);
      const length = Math.min(SEQUENCE_LENGTH, rowCount - startIndex, batchSize - (sample % batchSize));
      for (let i = 0; i < length; i++) sampledRows[sample++] = (startIndex + i) % transitions.capacity;
      sequenceEnds[sample - 1] = 1;
    }
  }

  private loadShard(start: number, end: number, runTargetNetwork: ForwardPass): Shard {
    const { shardBuffer, sampledRows, sequenceEnds, unit: rewardScale } = this;
    const { lambda } = this.settings;
    for (let sample = start, row = 0; sample < end; sample++, row++) {
      shardBuffer.copyRow(row, this.recorder.transitions, sampledRows[sample]);
      const isLast = sequenceEnds[sample] === 1 || sample === end - 1;
      if (isLast && !shardBuffer.terminated[row]) shardBuffer.actions[row] = TRUNCATED;
    }
    const inputs = shardBuffer.getInputs(0, end - start);
    const targetValues = runTargetNetwork(inputs);
    return {
      inputs,
      computeLoss: (onlineValues) =>
        computeSquaredLoss(
          onlineValues,
          computeDoubleQTargets(shardBuffer, onlineValues, targetValues, lambda, rewardScale),
          shardBuffer.actions,
        ),
    };
  }
}
