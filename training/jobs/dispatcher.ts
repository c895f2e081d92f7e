import { availableParallelism, totalmem } from "node:os";
import { type ComponentKind, findRegistration, formatComponent } from "../../envs/core/plugins/registry.ts";
import { isBuiltInEnvironment } from "../../envs/registry.ts";
import { assertIntegerInRange, formatValue, InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { isUserAgent } from "../setup/negotiator-spec.ts";
import type { Progress, RunCallbacks, RunOptions } from "../setup/options.ts";
import type { CurvePoint } from "../statistics/learning-curve.ts";
import type { CheckpointStore } from "./checkpoints.ts";
import { type Executor, Interrupted, type JobListener } from "./executors/executor.ts";
import { InlineExecutor } from "./executors/inline.ts";
import { type Job, type JobResult, listJobAgents, listJobComponents } from "./job.ts";

/** The executors that all jobs of a run share. */
interface Executors {
  readonly inline: Executor;
  /** Returns the thread or queue executor, which is opened on the first call. */
  getParallelExecutor(): Promise<Executor>;
  readonly isQueued: boolean;
  /** Aborted by the first failure, or by the user. */
  readonly abortController: AbortController;
}

interface DispatchScope {
  readonly progress?: Progress;
  readonly checkpoints?: CheckpointStore;
  /** Whether other jobs run concurrently. A single job is fastest on the current thread. */
  readonly isConcurrent?: boolean;
  /** This scope's part of the run's threads, at least 1. One job may use them all. */
  readonly threadCount: number;
}

/** A shorter job is cheaper to rerun than to save. */
const MIN_SAVED_JOB_SECONDS = 0.1;

/** The memory that the default thread count reserves for each thread's heap. */
const BYTES_PER_THREAD = 256 * 2 ** 20;

/** Returns `workers` if set, else NEGYM_WORKERS, else the number of cores, as far as memory allows. */
export function resolveThreadCount(workers: number | undefined): number {
  const { NEGYM_WORKERS } = process.env;
  if (workers !== undefined || !NEGYM_WORKERS) return workers ?? computeDefaultThreadCount();
  return assertIntegerInRange("NEGYM_WORKERS", Number(NEGYM_WORKERS), 1, LIMITS.threads);
}

function computeDefaultThreadCount(): number {
  // A container often limits memory and still sees all of the host's cores. `constrainedMemory` is 0 if unknown.
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(availableParallelism(), Math.floor(memoryBytes / BYTES_PER_THREAD)));
}

/** Sends a run's jobs to executors, and saves their checkpoints. */
export class Dispatcher {
  private readonly executors: Executors;
  private readonly scope: DispatchScope;

  private constructor(executors: Executors, scope: DispatchScope) {
    this.executors = executors;
    this.scope = scope;
  }

  /** Calls `callback` with a dispatcher, and closes it afterwards. An unreachable queue throws before the call. */
  static async withDispatcher<Result>(
    { workers, queue }: Pick<RunOptions, "workers" | "queue">,
    { progress, notify = () => {}, signal: callerSignal }: RunCallbacks,
    callback: (dispatcher: Dispatcher) => Promise<Result>,
  ): Promise<Result> {
    const abortController = new AbortController();
    const { signal } = abortController;
    const inline = new InlineExecutor(signal);
    const threadCount = resolveThreadCount(workers);
    const openExecutor = async (): Promise<Executor> => {
      if (queue !== undefined)
        return (await import("./executors/queue/queue-executor.ts")).QueueExecutor.open(
          queue,
          signal,
          notify,
        );
      return threadCount === 1
        ? inline
        : new (await import("./executors/threads.ts")).ThreadExecutor(threadCount, signal);
    };
    let executorPromise: Promise<Executor> | undefined;
    const getParallelExecutor = (): Promise<Executor> => {
      executorPromise ??= openExecutor();
      return executorPromise;
    };
    if (queue !== undefined) await getParallelExecutor();
    const onAbort = (): void => abortController.abort(new Interrupted());
    if (callerSignal?.aborted) onAbort();
    callerSignal?.addEventListener("abort", onAbort);
    try {
      return await callback(
        new Dispatcher(
          { inline, getParallelExecutor, isQueued: queue !== undefined, abortController },
          { progress, threadCount },
        ),
      );
    } finally {
      callerSignal?.removeEventListener("abort", onAbort);
      await (await executorPromise)?.close();
    }
  }

  withCheckpoints(checkpoints: CheckpointStore): Dispatcher {
    return new Dispatcher(this.executors, { ...this.scope, checkpoints });
  }

  /**
   * Maps `items` concurrently, and returns the results in order.
   * A failure aborts the whole run, and is rethrown after the other jobs have saved their checkpoints.
   * @param maxConcurrency A limit for items that use much memory.
   */
  async mapConcurrently<Item, Result>(
    taskName: string,
    items: readonly Item[],
    callback: (item: Item, dispatcher: Dispatcher) => Promise<Result>,
    maxConcurrency = Number.POSITIVE_INFINITY,
  ): Promise<Result[]> {
    const { executors, scope } = this;
    const isConcurrent = scope.isConcurrent || items.length > 1;
    const concurrency =
      items.length > 1
        ? Math.min(maxConcurrency, items.length, (await executors.getParallelExecutor()).concurrency)
        : 1;
    const threadCount = Math.max(1, Math.floor(scope.threadCount / concurrency));
    const results: Result[] = [];
    let nextIndex = 0;
    let totalProgress = 0;
    const processItems = async (): Promise<void> => {
      while (nextIndex < items.length && !executors.abortController.signal.aborted) {
        const index = nextIndex++;
        let itemProgress = 0;
        const progress: Progress = (_, fraction, metrics) => {
          totalProgress += Math.max(0, fraction - itemProgress);
          itemProgress = Math.max(itemProgress, fraction);
          scope.progress?.(taskName, Math.min(1, totalProgress / items.length), metrics);
        };
        results[index] = await callback(
          items[index],
          new Dispatcher(executors, { ...scope, isConcurrent, progress, threadCount }),
        );
        progress(taskName, 1);
      }
    };
    await Promise.all(
      Array.from({ length: concurrency }, () =>
        processItems().catch((error) => executors.abortController.abort(error)),
      ),
    );
    executors.abortController.signal.throwIfAborted();
    return results;
  }

  /**
   * Runs a job, resuming from its checkpoint or returning its saved result if there is one.
   * @param onCurvePoint Receives each point of a training job's curve once, those from before a checkpoint too.
   */
  run<JobType extends Job>(
    job: JobType,
    onCurvePoint?: (point: CurvePoint) => void,
  ): Promise<JobResult<JobType["kind"]>>;
  async run(job: Job, onCurvePoint?: (point: CurvePoint) => void): Promise<JobResult> {
    const { progress } = this.scope;
    let reportedCount = 0;
    const reportProgress: JobListener["onProgress"] = (fraction, curve = []) => {
      if (job.kind !== "learn" || curve.length <= reportedCount) return progress?.(job.kind, fraction);
      for (const point of curve.slice(reportedCount)) {
        reportedCount++;
        onCurvePoint?.(point);
        progress?.(job.kind, fraction, { reward: job.course.reward, seed: job.course.seed, ...point });
      }
    };
    const result = await this.loadOrExecute(job, reportProgress);
    if ("curve" in result) reportProgress(1, result.curve);
    return result;
  }

  private async loadOrExecute(job: Job, reportProgress: JobListener["onProgress"]): Promise<JobResult> {
    const { abortController } = this.executors;
    const { checkpoints } = this.scope;
    // A listener runs in an event handler, where an exception would end the process.
    const abortOnError = (callback: () => void): void => {
      try {
        callback();
      } catch (error) {
        abortController.abort(error);
      }
    };
    const saved = await checkpoints?.load(job);
    if (saved?.outcome !== undefined) return saved.outcome;
    const executor = await this.selectExecutor(job);
    abortController.signal.throwIfAborted();
    const listener: JobListener = {
      onProgress: (fraction, curve) => abortOnError(() => reportProgress(fraction, curve)),
      onCheckpoint: (checkpoint) => abortOnError(() => checkpoints?.save(job, { checkpoint })),
    };
    const threadCount = describeUserCode(job, false) === undefined ? this.scope.threadCount : 1;
    const result = await executor.run(job, saved?.checkpoint, listener, threadCount);
    // The time of other processes and services is not in `cpuSeconds`.
    const canWait = listJobAgents(job).some(isUserAgent);
    if (canWait || result.cpuSeconds >= MIN_SAVED_JOB_SECONDS) checkpoints?.save(job, { outcome: result });
    return result;
  }

  private async selectExecutor(job: Job): Promise<Executor> {
    const { inline, getParallelExecutor, isQueued } = this.executors;
    const userCode = describeUserCode(job, isQueued);
    if (isQueued && userCode !== undefined)
      throw new InputError(`${userCode} is code, and workers take only data; run it without a queue`);
    return isQueued || (this.scope.isConcurrent && userCode === undefined) ? getParallelExecutor() : inline;
  }
}

/** Describes the user code that confines `job` to this thread. Returns `undefined` if the job is only data. */
function describeUserCode(job: Job, isQueued: boolean): string | undefined {
  const { environment } = job.arena;
  if (!isBuiltInEnvironment(environment)) return `the environment ${formatValue(environment)}`;
  const agent = listJobAgents(job).find(({ kind }) => kind === "code" || (isQueued && kind === "module"));
  if (agent !== undefined) return `the negotiator ${formatValue(agent.name)}`;
  const component = listJobComponents(job).find(({ kind, name }) => {
    const registration = findRegistration(kind as ComponentKind, name);
    return registration !== undefined && registration.plugin === undefined;
  });
  return component && `${formatComponent(component)}, which no plugin file defines,`;
}
