import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { Piscina } from "piscina";
import { InputError } from "../../../src/errors.ts";
import { listPluginPaths } from "../../setup/plugins.ts";
import { WORKER_THREAD_OPTIONS } from "../../threads/worker-options.ts";
import type { Checkpoint, Job, JobResult } from "../job.ts";
import { type Executor, Interrupted, type JobListener } from "./executor.ts";
import type { WorkerEvent, WorkerRequest, WorkerResponse } from "./thread-entry.ts";

/** Runs jobs on worker threads, which start on demand. */
export class ThreadExecutor implements Executor {
  readonly concurrency: number;
  private readonly pool: Piscina<WorkerRequest, WorkerResponse>;
  private readonly isSingleRun: boolean;
  private readonly stopFlag = new Int32Array(new SharedArrayBuffer(4));

  constructor(threadCount: number, signal: AbortSignal, isSingleRun = true) {
    this.isSingleRun = isSingleRun;
    // One job runs and one waits for each thread.
    this.concurrency = 2 * threadCount;
    this.pool = new Piscina({
      filename: new URL("thread-entry.js", import.meta.url).href,
      minThreads: 0,
      maxThreads: threadCount,
      // A thread keeps its compiled code and its games from job to job.
      idleTimeout: Number.POSITIVE_INFINITY,
      ...WORKER_THREAD_OPTIONS,
    });
    signal.addEventListener("abort", () => Atomics.store(this.stopFlag, 0, 1));
  }

  async run(
    job: Job,
    checkpoint: Checkpoint | undefined,
    listener: JobListener,
    threadCount = 1,
  ): Promise<JobResult> {
    const { port1: eventPort, port2: port } = new MessageChannel();
    const handleEvent = (event: WorkerEvent): void =>
      "share" in event
        ? listener.onProgress(event.share, event.curve)
        : listener.onCheckpoint(event.checkpoint);
    eventPort.on("message", handleEvent);
    try {
      // Piscina takes a list, but infers its type from the wrong overload of `postMessage`.
      const transferList: object = [port];
      const response = await this.pool.run(
        {
          job,
          checkpoint,
          threadCount,
          port,
          stopFlag: this.stopFlag,
          isSingleRun: this.isSingleRun,
          pluginPaths: listPluginPaths(),
        },
        { transferList },
      );
      if (response === "interrupted") throw new Interrupted();
      if ("fault" in response) throw new InputError(response.fault);
      return response.outcome;
    } finally {
      // The response can arrive before the job's last checkpoint event.
      for (
        let queuedEvent = receiveMessageOnPort(eventPort);
        queuedEvent;
        queuedEvent = receiveMessageOnPort(eventPort)
      )
        handleEvent(queuedEvent.message);
      eventPort.close();
    }
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
