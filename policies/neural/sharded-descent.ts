import type { Backend } from "./backend.ts";
import type { Loss } from "./losses.ts";
import type { Optimiser } from "./optimiser.ts";
import type { Memory } from "./shared-memory.ts";

/** The inputs of some samples, and their mean loss as a function of the network's outputs. */
export interface Shard {
  readonly inputs: Float32Array;
  computeLoss(outputs: Float32Array): Loss;
}

/** Bounds the shards' fixed costs and memory. It is odd, because row counts that are powers of 2 cause cache conflicts. */
const MAX_SHARD_COUNT = 9;
/** A thread spins for about as long as one shard takes before it sleeps. */
const MAX_SPIN_COUNT = 30_000;
const WAIT_TIMEOUT_MS = 100;
/** After this many timeouts in a row, the thread that holds a shard is taken to have died. */
const MAX_TIMEOUT_COUNT = 3000;

/** Indices of the counters. */
const CLAIMED_SHARDS = 0;
const COMPLETED_SHARDS = 1;
const COMPLETED_STEPS = 2;
/** The value of `COMPLETED_STEPS` after a divergence or an exception. */
const STOPPED = -1;

/**
 * A round of gradient steps on one network, which any number of threads run together. Each thread claims the next
 * shard of a batch, and the one that completes a batch sums the shards in index order and takes the step. So the
 * result does not depend on the threads.
 */
export class ShardedDescent {
  readonly optimiser: Optimiser;
  readonly shardCount: number;
  private readonly lossName: string;
  private readonly backend: Backend;
  private readonly batchSize: number;
  private readonly counters: Int32Array;
  private readonly gradients: readonly Float32Array[];
  /** The loss of each shard, followed by that of the last batch. */
  private readonly losses: Float64Array;

  /** @param lossName Appears in error messages. */
  constructor(lossName: string, optimiser: Optimiser, backend: Backend, batchSize: number, memory: Memory) {
    this.lossName = lossName;
    this.optimiser = optimiser;
    this.backend = backend;
    this.batchSize = batchSize;
    this.shardCount = Math.min(MAX_SHARD_COUNT, Math.ceil(batchSize / backend.kernels.shardRowCount));
    this.counters = memory.allocate(Int32Array, 3);
    this.gradients = Array.from({ length: this.shardCount }, () =>
      memory.allocate(Float32Array, optimiser.network.parameters.length),
    );
    this.losses = memory.allocate(Float64Array, this.shardCount + 1);
  }

  /** Starts a round. No thread may be in `run`. */
  reset(): void {
    this.counters.fill(0);
  }

  /**
   * Computes shards until all of the round's are claimed. The round ends when every thread has returned.
   * @param loadShard Takes a range of sample indices. Those of step `i` start at `i * batchSize`.
   */
  run(stepCount: number, stepSize: number, loadShard: (start: number, end: number) => Shard): void {
    const { counters, shardCount, batchSize } = this;
    let claim = Atomics.add(counters, CLAIMED_SHARDS, 1);
    try {
      while (claim < stepCount * shardCount) {
        const step = Math.floor(claim / shardCount);
        const claimEnd = (step + 1) * shardCount;
        if (!this.waitForStep(step)) return;
        this.backend.withGradientPass(this.optimiser.network, (runPass) => {
          for (; claim < claimEnd; claim = Atomics.add(counters, CLAIMED_SHARDS, 1)) {
            const shard = claim % shardCount;
            const start = step * batchSize + this.getShardStart(shard);
            const { inputs, computeLoss } = loadShard(
              start,
              step * batchSize + this.getShardStart(shard + 1),
            );
            this.losses[shard] = runPass(inputs, computeLoss, this.gradients[shard]);
            if (Atomics.add(counters, COMPLETED_SHARDS, 1) + 1 === claimEnd)
              this.publishStepCount(this.applyShards(stepSize) ? step + 1 : STOPPED);
          }
        });
      }
    } catch (error) {
      this.publishStepCount(STOPPED);
      throw error;
    }
  }

  /** Returns what was not finite, if the round stopped early. */
  describeDivergence(): string | undefined {
    if (this.counters[COMPLETED_STEPS] !== STOPPED) return undefined;
    const loss = this.losses[this.shardCount];
    return `the ${this.lossName} loss ${Number.isFinite(loss) ? "had no finite gradient" : `was ${loss}`}`;
  }

  private getShardStart(shard: number): number {
    return Math.floor((shard * this.batchSize) / this.shardCount);
  }

  /** Steps against the mean of the shards' gradients, weighted by their row counts. Returns false on divergence. */
  private applyShards(stepSize: number): boolean {
    const { gradients, losses, shardCount } = this;
    const [sum] = gradients;
    let loss = 0;
    for (let shard = 0; shard < shardCount; shard++) {
      const weight = (this.getShardStart(shard + 1) - this.getShardStart(shard)) / this.batchSize;
      const gradient = gradients[shard];
      loss += weight * losses[shard];
      if (shard === 0) for (let i = 0; i < sum.length; i++) sum[i] *= weight;
      else for (let i = 0; i < sum.length; i++) sum[i] += weight * gradient[i];
    }
    losses[shardCount] = loss;
    return this.optimiser.applyGradient(loss, sum, stepSize);
  }

  private publishStepCount(count: number): void {
    const { counters } = this;
    // The exchange never overwrites `STOPPED`.
    if (count === STOPPED) Atomics.store(counters, COMPLETED_STEPS, STOPPED);
    else Atomics.compareExchange(counters, COMPLETED_STEPS, count - 1, count);
    Atomics.notify(counters, COMPLETED_STEPS);
  }

  /** Waits until the steps before `step` are complete. Returns false if the round has stopped. */
  private waitForStep(step: number): boolean {
    const { counters } = this;
    for (let spinCount = 0, timeoutCount = 0; timeoutCount < MAX_TIMEOUT_COUNT; spinCount++) {
      const completedCount = Atomics.load(counters, COMPLETED_STEPS);
      if (completedCount === step || completedCount === STOPPED) return completedCount === step;
      if (spinCount < MAX_SPIN_COUNT) continue;
      if (Atomics.wait(counters, COMPLETED_STEPS, completedCount, WAIT_TIMEOUT_MS) === "timed-out")
        timeoutCount++;
    }
    throw new Error(`another thread did not complete step ${step} of the ${this.lossName} loss`);
  }
}
