import type { CurvePoint } from "../../statistics/learning-curve.ts";
import type { Checkpoint, Job, JobResult } from "../job.ts";

/** Receives the events of a running job. */
export interface JobListener {
  /** @param curve The learning curve so far, after an iteration of training. */
  onProgress(fraction: number, curve?: readonly CurvePoint[]): void;
  /** Receives a state from which the job can resume. */
  onCheckpoint(checkpoint: Checkpoint): void;
}

/** Runs jobs on the current thread, on worker threads or through a queue. All executors give the same results. */
export interface Executor {
  /** The number of submitted jobs that keeps the executor busy. */
  readonly concurrency: number;
  /**
   * Runs `job`. Once the executor's signal is aborted, rejects with `Interrupted` after the job's last checkpoint.
   * @param checkpoint The state that an earlier attempt saved.
   * @param threadCount The number of threads that the job may use. A queue's workers give each job one.
   */
  run(
    job: Job,
    checkpoint: Checkpoint | undefined,
    listener: JobListener,
    threadCount?: number,
  ): Promise<JobResult>;
  close(): Promise<void>;
}

/** Thrown when a run is stopped on request before it finishes. */
export class Interrupted extends Error {
  override readonly name = "Interrupted";
  /** The run's output directory, or null if there is nothing to resume from. */
  readonly folder: string | null;

  constructor(directory: string | null = null) {
    super("the run was interrupted");
    this.folder = directory;
  }
}
