import { type Job as QueueJob, UnrecoverableError, WaitingError, Worker } from "bullmq";
import { z } from "zod";
import { formatValue, getErrorMessage, InputError } from "../../../../src/errors.ts";
import { parseWithSchema } from "../../../../src/parsing/schema-issue.ts";
import { EXECUTOR_OPTIONS } from "../../../setup/option-schemas.ts";
import { resolveThreadCount } from "../../dispatcher.ts";
import { type Job, type JobResult, listJobAgents } from "../../job.ts";
import { Interrupted } from "../executor.ts";
import { ThreadExecutor } from "../threads.ts";
import { connectToQueue, hasPayload, isResponsive, QUEUE_NAME, type QueuePayload } from "./connection.ts";

export interface WorkerOptions {
  /** The address of a Valkey or Redis server, such as `redis://:PASSWORD@HOST:6379`. */
  readonly queue: string;
  /** The number of concurrent jobs. @defaultValue one for each core, as memory allows */
  readonly workers?: number;
  /** The exact names of the external agents, such as `genius:CLASS`, that jobs may start. @defaultValue none */
  readonly allowAgents?: readonly string[];
  /** Called with one line for each finished job and each error. */
  readonly log?: (line: string) => void;
}

export interface RunningWorker {
  /** Stops the worker, and returns its unfinished jobs to the queue with their checkpoints. */
  close(): Promise<void>;
}

const WORKER_OPTIONS = z
  .strictObject({ ...EXECUTOR_OPTIONS, allowAgents: z.array(z.string()) })
  .partial({ workers: true, allowAgents: true });

/** A killed worker's job is reassigned after about this long. Jobs run on threads, so they never block renewal. */
const LOCK_DURATION_MS = 5000;
/** A job that has stalled this many times probably crashes its workers. */
const MAX_STALLED_COUNT = 5;

/** Runs a queue's jobs until `close` is called. A job is data: it opens no path, and starts only the agents in `allowAgents`. */
export async function startWorker({ log = () => {}, ...options }: WorkerOptions): Promise<RunningWorker> {
  const { queue: address, workers, allowAgents = [] } = parseWithSchema(WORKER_OPTIONS, options);
  const { redis, name, skipVersionCheck } = await connectToQueue(address);
  const abortController = new AbortController();
  const concurrency = resolveThreadCount(workers);
  const executor = new ThreadExecutor(concurrency, abortController.signal, false);
  const worker = new Worker<QueuePayload, JobResult>(
    QUEUE_NAME,
    (queueJob, token) => processJob(executor, allowAgents, queueJob, token),
    {
      connection: redis,
      skipVersionCheck,
      concurrency,
      lockDuration: LOCK_DURATION_MS,
      stalledInterval: LOCK_DURATION_MS / 2,
      maxStalledCount: MAX_STALLED_COUNT,
    },
  );
  let lastErrorMessage = "";
  worker.on("completed", (queueJob, { cpuSeconds }) =>
    log(`${formatJobLabel(queueJob)}: done in ${cpuSeconds.toFixed(1)} s`),
  );
  worker.on("failed", (queueJob, error) => log(`${formatJobLabel(queueJob)}: ${getErrorMessage(error)}`));
  worker.on("error", (error: NodeJS.ErrnoException) => {
    const errorMessage = `${name}: ${error.code ?? getErrorMessage(error)}`;
    // During an outage, every reconnection attempt emits the same error.
    if (errorMessage !== lastErrorMessage) log(errorMessage);
    lastErrorMessage = errorMessage;
  });
  log(`taking jobs from ${name}, ${concurrency} at a time`);
  return {
    async close() {
      // A graceful close would wait forever for a server that does not reply.
      const force = !(await isResponsive(redis));
      abortController.abort();
      await worker.close(force);
      await executor.close();
      redis.disconnect();
    },
  };
}

async function processJob(
  executor: ThreadExecutor,
  allowedAgents: readonly string[],
  queueJob: QueueJob<QueuePayload, JobResult>,
  token?: string,
): Promise<JobResult> {
  if (!hasPayload(queueJob))
    throw new UnrecoverableError("the server evicted the job; its run sends it again");
  const { job, from } = queueJob.data;
  let pendingUpdate: Promise<void> = Promise.resolve();
  try {
    assertAgentsAllowed(job, allowedAgents);
    return await executor.run(job, from, {
      onProgress() {},
      onCheckpoint(checkpoint) {
        // If the server has lost the job, the run that submitted it resends it.
        pendingUpdate = queueJob.updateData({ job, from: checkpoint }).catch(() => {});
      },
    });
  } catch (error) {
    if (error instanceof InputError) throw new UnrecoverableError(error.message);
    if (!(error instanceof Interrupted)) throw error;
    await pendingUpdate;
    await queueJob.moveToWait(token);
    throw new WaitingError();
  }
}

function assertAgentsAllowed(job: Job, allowedAgents: readonly string[]): void {
  for (const { kind, name } of listJobAgents(job)) {
    if (kind === "module")
      throw new InputError(`the negotiator ${formatValue(name)} is code, and workers take only data`);
    if (kind === "external" && !allowedAgents.includes(name))
      throw new InputError(
        `the worker may not start the agent ${formatValue(name)}; start it with --allow-agent and that name`,
      );
  }
}

function formatJobLabel(queueJob: QueueJob | undefined): string {
  return `${queueJob?.name ?? "job"} ${queueJob?.id?.slice(0, 8)}`;
}
