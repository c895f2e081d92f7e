import { startProcessCpuClock } from "../../support/cpu.ts";
import type { Checkpoint, Job, JobResult } from "../job.ts";
import { runJob } from "../run-job.ts";
import type { Executor, JobListener } from "./executor.ts";

/** Runs jobs sequentially on the current thread. */
export class InlineExecutor implements Executor {
  readonly concurrency = 1;
  private readonly signal: AbortSignal;
  private previousJob: Promise<unknown> = Promise.resolve();

  constructor(signal: AbortSignal) {
    this.signal = signal;
  }

  run(
    job: Job,
    checkpoint: Checkpoint | undefined,
    listener: JobListener,
    threadCount = 1,
  ): Promise<JobResult> {
    const startJob = (): Promise<JobResult> =>
      runJob(job, {
        checkpoint,
        listener,
        threadCount,
        isStopping: () => this.signal.aborted,
        getCpuSeconds: startProcessCpuClock(),
      });
    const result = this.previousJob.then(startJob);
    this.previousJob = result.catch(() => {});
    return result;
  }

  async close(): Promise<void> {}
}
