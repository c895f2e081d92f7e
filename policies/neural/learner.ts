import type { Observation, StepResult } from "../../envs/core/env.ts";
import { Random, type Seed } from "../../src/random.ts";
import { parseSchedule, type Schedule } from "../schedule.ts";
import type { Backend } from "./backend.ts";
import { countParameters, Network } from "./network.ts";
import { DivergenceError, Optimiser, type OptimiserState } from "./optimiser.ts";
import type { SavedNetwork } from "./player.ts";
import { type EnvSpaces, RolloutRecorder } from "./rollout-recorder.ts";
import type { NeuralSettings } from "./settings.ts";
import { ShardedDescent } from "./sharded-descent.ts";
import type { SharedMemory } from "./shared-memory.ts";
import { TransitionBuffer } from "./transition-buffer.ts";

export type NeuralOptions = Partial<Omit<NeuralSettings, "algorithm">> & { readonly seed?: Seed };

/** A learner's checkpoint. The transition buffer is omitted, because it is large and quick to refill. */
export interface NeuralState {
  readonly optimisers: readonly OptimiserState[];
  readonly unit: number;
  readonly scaled: boolean;
  readonly rollouts: number;
}

/** What a replica needs of the original learner, beside their shared memory. */
export interface LearnerPosition {
  readonly progress: number;
  readonly unit: number;
  readonly rollouts: number;
  readonly rowCount: number;
  readonly decisionCount: number;
}

/**
 * The base class of the network learners. As with `TabularLearner`, call `act`, then pass the step's result to
 * `observe`. It buffers the transitions, and updates the networks after each rollout.
 *
 * A trainer with many environments instead fills `recorder` itself, and then calls `beginUpdate`, `runUpdate` on
 * each thread's replica, and `endUpdate`.
 */
export abstract class NeuralLearner {
  readonly settings: NeuralSettings;
  /** The completed fraction of training. The training loop sets it, and the schedules read it. */
  progress = 0;
  readonly backend: Backend;
  readonly recorder: RolloutRecorder;
  readonly memory: SharedMemory;
  protected readonly random: Random;
  /** The reward scale: the largest absolute reward in the first rollout with a non-zero reward. */
  protected unit = 1;
  private readonly schedules: { readonly exploration: Schedule; readonly stepSize: Schedule };
  /** One for each trained network. The first network selects the actions. */
  private readonly descents: ShardedDescent[] = [];
  private rollouts = 0;
  private pendingStepCount = 0;
  private scaled = false;

  constructor(
    env: EnvSpaces,
    backend: Backend,
    settings: NeuralSettings,
    capacity: number,
    memory: SharedMemory,
    seed: Seed = 0,
  ) {
    this.settings = settings;
    this.backend = backend;
    this.memory = memory;
    this.random = new Random(seed, "learner");
    this.recorder = new RolloutRecorder(env, capacity, memory);
    this.schedules = {
      exploration: parseSchedule("exploration", settings.exploration),
      stepSize: parseSchedule("step size", settings.stepSize),
    };
  }

  /** The network that selects actions. */
  get actor(): Network {
    return this.descents[0].optimiser.network;
  }

  /** The observations of the latest decisions, unordered. */
  get recentObservations(): Observation[] {
    return this.recorder.observationLog.read(this.recorder.decisionCount);
  }

  /** The number of threads that `runUpdate` can keep busy. */
  get updateConcurrency(): number {
    return this.descents.length * this.descents[0].shardCount;
  }

  /** Reseeds the generator for exploration and batch sampling. */
  reseed(seed: Seed): void {
    this.random.reseed(seed);
  }

  /** Samples a legal action from the exploration policy. */
  act(observation: Observation): number {
    const { recorder } = this;
    const { inputs, inputSize } = recorder.transitions;
    const row = recorder.writeObservation(0, observation);
    recorder.observationLog.write(recorder.decisionCount++, observation);
    return this.selectAction(row, this.actor.run(inputs, row * inputSize), observation.mask, this.random);
  }

  /** Samples and records the action of `row`, given the actor's `outputs` for it. */
  selectAction(row: number, outputs: Float32Array, mask: readonly boolean[], random: Random): number {
    const action = this.sampleAction(row, outputs, mask, random);
    this.recorder.transitions.actions[row] = action;
    return action;
  }

  /**
   * Records the last action's result, and updates the networks at the end of a rollout.
   * @param baseline Subtracted from a terminal reward: the expected excess return of episodes of this kind.
   * @param discount The factor applied to the return after this step.
   * @throws DivergenceError If a loss or gradient is not finite.
   */
  observe(step: StepResult<unknown>, baseline = 0, discount = 1): void {
    const { recorder } = this;
    recorder.writeResult(0, step, baseline, discount);
    recorder.rowCount++;
    const isRolloutFull = ++this.pendingStepCount === this.settings.rollout;
    if (!step.terminated && (step.truncated || isRolloutFull)) {
      recorder.writeTruncation(0, step.observation);
      recorder.rowCount++;
    }
    if (!isRolloutFull) return;
    this.pendingStepCount = 0;
    this.evaluateRows?.(0, recorder.rowCount);
    this.beginUpdate();
    this.runUpdate(0);
    this.endUpdate();
  }

  /** Estimates the values of a range of the rollout's rows, if the learner needs them in `beginUpdate`. */
  evaluateRows?(start: number, end: number): void;

  /** Draws the batches of a round of updates. */
  beginUpdate(): void {
    const { maxAbsoluteReward } = this.recorder;
    if (!this.scaled && maxAbsoluteReward > 0) {
      this.unit = maxAbsoluteReward;
      this.scaled = true;
    }
    for (const descent of this.descents) descent.reset();
    this.prepareBatches();
  }

  /** Runs gradient steps until the round has none left. The result is the same for any number of calling threads. */
  abstract runUpdate(threadIndex: number): void;

  /** Ends the round, once every `runUpdate` has returned. @throws DivergenceError If a loss or gradient was not finite. */
  endUpdate(): void {
    for (const descent of this.descents) {
      const divergence = descent.describeDivergence();
      if (divergence !== undefined)
        throw new DivergenceError(`${divergence}, because ${diagnoseDivergence(this.recorder.transitions)}`);
    }
    this.rollouts++;
  }

  getPosition(): LearnerPosition {
    const { progress, unit, rollouts, recorder } = this;
    return { progress, unit, rollouts, rowCount: recorder.rowCount, decisionCount: recorder.decisionCount };
  }

  setPosition({ progress, unit, rollouts, rowCount, decisionCount }: LearnerPosition): void {
    this.progress = progress;
    this.unit = unit;
    this.rollouts = rollouts;
    this.recorder.rowCount = rowCount;
    this.recorder.decisionCount = decisionCount;
  }

  /** Returns a warning if no update has run yet. */
  getWarning(): string | undefined {
    if (this.rollouts > 0) return undefined;
    return `the network was never updated, because training never filled a rollout of ${this.settings.rollout} decisions; increase episodes or decrease rollout`;
  }

  getState(): NeuralState {
    const { unit, scaled, rollouts } = this;
    return { optimisers: this.descents.map(({ optimiser }) => optimiser.getState()), unit, scaled, rollouts };
  }

  /** Restores the state of a learner with the same spaces and settings. */
  restore({ optimisers, unit, scaled, rollouts }: NeuralState): void {
    for (const [i, { optimiser }] of this.descents.entries()) optimiser.restore(optimisers[i]);
    this.unit = unit;
    this.scaled = scaled;
    this.rollouts = rollouts;
  }

  /** Starts from a saved network of the same sizes, in place of the random one that selects actions. */
  loadNetwork({ layers, unit }: SavedNetwork): void {
    const [{ optimiser }] = this.descents;
    optimiser.restore({ ...optimiser.getState(), parameters: [...Network.from(layers).parameters] });
    this.unit = unit ?? 1;
    this.scaled = unit !== undefined;
  }

  /** Returns a copy of the network that selects actions. */
  abstract save(): SavedNetwork;

  protected abstract sampleAction(
    row: number,
    outputs: Float32Array,
    mask: readonly boolean[],
    random: Random,
  ): number;

  /** Writes the samples of the round's batches to shared memory. */
  protected abstract prepareBatches(): void;

  protected get exploration(): number {
    return this.schedules.exploration(this.progress, this.rollouts + 1);
  }

  protected get stepSize(): number {
    return this.schedules.stepSize(this.progress, this.rollouts + 1);
  }

  /** Creates a random network and its optimiser, which checkpoints store. `lossName` appears in error messages. */
  protected createDescent(lossName: string, outputCount: number): ShardedDescent {
    const { memory, settings } = this;
    const sizes = [this.recorder.transitions.inputSize, ...settings.hidden, outputCount];
    const parameters = memory.allocate(Float32Array, countParameters(sizes), (values) =>
      new Network(sizes, values).randomise(this.random),
    );
    const optimiser = new Optimiser(new Network(sizes, parameters), memory);
    const descent = new ShardedDescent(lossName, optimiser, this.backend, settings.batchSize, memory);
    this.descents.push(descent);
    return descent;
  }

  /** Creates this thread's buffer for the rows of one shard. */
  protected createShardBuffer(): TransitionBuffer {
    const { inputSize, actionCount } = this.recorder.transitions;
    const capacity = Math.ceil(this.settings.batchSize / this.descents[0].shardCount);
    return new TransitionBuffer(capacity, inputSize, actionCount);
  }
}

function diagnoseDivergence({ inputs }: TransitionBuffer): string {
  const nonFiniteInput = inputs.find((input) => !Number.isFinite(input));
  return nonFiniteInput === undefined
    ? "the computation overflowed; lower the step size, or keep all rewards to one scale"
    : `an observation contained ${nonFiniteInput}`;
}
