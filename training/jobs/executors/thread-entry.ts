// The entry point of a worker thread.

import type { MessagePort } from "node:worker_threads";
import { InputError } from "../../../src/errors.ts";
import { AgentScope } from "../../external/agent-scope.ts";
import { loadPlugins } from "../../setup/plugins.ts";
import type { CurvePoint } from "../../statistics/learning-curve.ts";
import { startThreadCpuClock } from "../../support/cpu.ts";
import type { Checkpoint, Job, JobResult } from "../job.ts";
import { runJob } from "../run-job.ts";
import { Interrupted } from "./executor.ts";

export interface WorkerRequest {
  readonly job: Job;
  readonly checkpoint: Checkpoint | undefined;
  /** The number of threads that the job may use, including this one. */
  readonly threadCount: number;
  /** Receives the job's `WorkerEvent`s. */
  readonly port: MessagePort;
  /** One element of shared memory, which is set to 1 to stop the job. */
  readonly stopFlag: Int32Array;
  /** Whether the thread serves one run, so that external agents keep their processes from job to job. */
  readonly isSingleRun: boolean;
  /** The plugin files that the thread's own process has loaded. They never come from a job. */
  readonly pluginPaths: readonly string[];
}

export type WorkerEvent =
  { readonly share: number; readonly curve?: readonly CurvePoint[] } | { readonly checkpoint: Checkpoint };

/** An error loses its class between threads, so the expected errors are returned as values. */
export type WorkerResponse = { readonly outcome: JobResult } | { readonly fault: string } | "interrupted";

/** Its processes are stopped when the thread ends. */
const threadScope = new AgentScope();

/** Runs one job on this worker thread. */
export default function handleRequest(request: WorkerRequest): Promise<WorkerResponse> {
  const respond = (): Promise<WorkerResponse> => runRequestedJob(request);
  return request.isSingleRun ? threadScope.run(respond) : AgentScope.runAndClose(respond);
}

async function runRequestedJob({
  job,
  checkpoint,
  threadCount,
  port,
  stopFlag,
  pluginPaths,
}: WorkerRequest): Promise<WorkerResponse> {
  const postEvent = (event: WorkerEvent): void => port.postMessage(event);
  try {
    for (const path of pluginPaths) await loadPlugins([path]);
    const getThreadCpuSeconds = startThreadCpuClock();
    const outcome = await runJob(job, {
      checkpoint,
      threadCount,
      listener: {
        onProgress: (fraction, curve) => postEvent({ share: fraction, curve }),
        onCheckpoint: (checkpoint) => postEvent({ checkpoint }),
      },
      isStopping: () => Atomics.load(stopFlag, 0) === 1,
      getCpuSeconds: (workerCpuSeconds) => getThreadCpuSeconds() + workerCpuSeconds,
    });
    return { outcome };
  } catch (error) {
    if (error instanceof Interrupted) return "interrupted";
    if (error instanceof InputError) return { fault: error.message };
    throw error;
  }
}
