// Times the training of one policy on each number of threads.
import { availableParallelism } from "node:os";
import type { Coroutine } from "../src/maybe-promise.ts";
import { computeDigest } from "../training/support/digest.ts";
import type { LaneRunner, RunnerSource } from "../training/threads/lane-runner.ts";
import { type LaneGroup, ThreadPool } from "../training/threads/thread-pool.ts";
import { type PretrainingOptions, pretrainPolicy } from "./pretrain.ts";
import { type Row, timeCall } from "./subprocess.ts";

interface TrainingMeasurement {
  readonly laneSeconds: number;
  readonly digest: string;
}

const TASK = { scenario: "generated:1-64", opponents: "population" } as const;
/** The episodes are for up to `BASE_CORE_COUNT` cores. More cores get more, so that start-up does not dominate. */
const POLICIES: Readonly<Record<string, PretrainingOptions & { readonly episodes: number }>> = {
  table: { ...TASK, algorithm: "q-learning", episodes: 400_000 },
  network: { ...TASK, algorithm: "ppo", episodes: 50_000 },
};
const BASE_CORE_COUNT = 4;
const PREDICTED_THREAD_COUNT = 16;

/** A pool that sums the time that the caller's thread spends in lanes. */
class TimedPool extends ThreadPool {
  laneSeconds = 0;

  override createGroup<Request, Result, Message>(
    runner: LaneRunner<Request, Result, Message>,
    getSource: () => RunnerSource,
    maxThreadCount?: number,
  ): LaneGroup<Request, Result, Message> {
    const timedRunner: LaneRunner<Request, Result, Message> = {
      runLane: (index, request) => this.timeLane(runner, index, request),
      receive: (message) => runner.receive?.(message),
    };
    return super.createGroup(timedRunner, getSource, maxThreadCount);
  }

  private *timeLane<Request, Result, Message>(
    runner: LaneRunner<Request, Result, Message>,
    index: number,
    request: Request,
  ): Coroutine<Result> {
    const start = performance.now();
    const result = yield* runner.runLane(index, request);
    this.laneSeconds += (performance.now() - start) / 1000;
    return result;
  }
}

/** Trains one policy on `threadCount` threads. */
export async function measureTraining(
  options: PretrainingOptions,
  threadCount: number,
): Promise<TrainingMeasurement> {
  const pool = new TimedPool(threadCount);
  const policy = await pretrainPolicy(options, 0, pool);
  await pool.close();
  return { laneSeconds: pool.laneSeconds, digest: computeDigest(policy) };
}

/**
 * Times a table and a network on 1, 2, 4 and more threads, up to the number of cores, including their setup.
 * `serialFraction` is, for one thread, the fraction of the time outside lanes. For more, it is the fraction that
 * explains the speed-up by Amdahl's law (the Karp-Flatt metric), which includes waiting and each thread's start.
 */
export function measureThreadScaling(): Row[] {
  const coreCount = availableParallelism();
  const threadCounts = Array.from({ length: Math.ceil(Math.log2(coreCount)) + 1 }, (_, i) =>
    Math.min(coreCount, 2 ** i),
  );
  return Object.entries(POLICIES).flatMap(([policy, options]) => {
    const episodes = options.episodes * Math.ceil(coreCount / BASE_CORE_COUNT);
    const runs = threadCounts.map((threadCount) =>
      timeCall<TrainingMeasurement>(
        "./threads.js",
        measureTraining.name,
        { ...options, episodes },
        threadCount,
      ),
    );
    return runs.map(({ result, seconds, megabytes }, i) => {
      const threads = threadCounts[i];
      const speedUp = runs[0].seconds / seconds;
      // Timing noise can give a speed-up above the thread count.
      const serialFraction =
        threads === 1 ? 1 - result.laneSeconds / seconds : Math.max(0, threads / speedUp - 1) / (threads - 1);
      const predictedOn16 = 1 / (serialFraction + (1 - serialFraction) / PREDICTED_THREAD_COUNT);
      const samePolicy = result.digest === runs[0].result.digest;
      return {
        policy,
        episodes,
        threads,
        seconds,
        speedUp,
        serialFraction,
        predictedOn16,
        megabytes,
        samePolicy,
      };
    });
  });
}
