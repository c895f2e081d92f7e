import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { getErrorMessage, InputError } from "../../../../src/errors.ts";
import { computeDigest } from "../../../support/digest.ts";
import { PACKAGE_VERSION } from "../../../support/package.ts";
import type { Checkpoint, Job, JobResult } from "../../job.ts";
import { type Executor, Interrupted, type JobListener } from "../executor.ts";
import {
  connectToQueue,
  hasPayload,
  QUEUE_NAME,
  type QueueConnection,
  type QueuePayload,
} from "./connection.ts";
import { monitorConnection } from "./monitor.ts";

interface PendingJob {
  /** Includes the job's latest checkpoint. */
  payload: QueuePayload;
  /** Several points of a sweep can need the same job. */
  readonly waiters: { listener: JobListener; resolve(result: JobResult): void; reject(error: Error): void }[];
}

const POLL_INTERVAL_MS = 20;
const RECONCILE_INTERVAL_MS = 2000;
const MAX_ATTEMPTS = 3;
/** The jobs that a killed run leaves in the queue expire after this many seconds. */
const RETENTION = { age: 7 * 24 * 3600 };

/**
 * Sends jobs to `negym worker` processes through BullMQ. The queue need not be durable: this executor polls its jobs
 * and resends any that the server has lost. A job's id is the digest of its content, so its result counts once.
 */
export class QueueExecutor implements Executor {
  readonly concurrency = 512;
  private readonly connection: QueueConnection;
  private readonly queue: Queue<QueuePayload, JobResult>;
  private readonly pending = new Map<string, PendingJob>();
  private readonly notify: (notice: string) => void;
  /** Once set, new jobs are rejected with this error. */
  private closeReason: Error | undefined = undefined;
  private readonly stopMonitoring: () => void;
  private isEvictionReported = false;
  private isNoWorkerReported = false;

  static async open(
    address: string,
    signal: AbortSignal,
    notify: (notice: string) => void,
  ): Promise<QueueExecutor> {
    return new QueueExecutor(await connectToQueue(address), signal, notify);
  }

  private constructor(connection: QueueConnection, signal: AbortSignal, notify: (notice: string) => void) {
    const { redis, skipVersionCheck } = connection;
    this.connection = connection;
    this.notify = notify;
    this.queue = new Queue(QUEUE_NAME, { connection: redis, skipVersionCheck });
    // `monitorConnection` handles a lost connection, and any other error rejects the command that caused it.
    this.queue.on("error", () => {});
    this.stopMonitoring = monitorConnection(connection, notify, (error) => this.rejectPendingJobs(error));
    signal.addEventListener("abort", () => this.cancelWaitingJobs());
    this.poll().catch((error) => this.failWithCommandError(error));
  }

  run(job: Job, checkpoint: Checkpoint | undefined, listener: JobListener): Promise<JobResult> {
    if (this.closeReason !== undefined) return Promise.reject(this.closeReason);
    const id = computeDigest(job);
    const pending = this.pending.getOrInsert(id, { payload: { job, from: checkpoint }, waiters: [] });
    this.sendJob(id, pending.payload).catch((error) => this.failWithCommandError(error));
    return new Promise((resolve, reject) => pending.waiters.push({ listener, resolve, reject }));
  }

  async close(): Promise<void> {
    this.rejectPendingJobs(new Interrupted());
    this.stopMonitoring();
    this.connection.redis.disconnect();
    await this.queue.close();
  }

  private async sendJob(jobId: string, payload: QueuePayload): Promise<void> {
    const options = { jobId, attempts: MAX_ATTEMPTS, removeOnComplete: RETENTION, removeOnFail: RETENTION };
    await this.queue.add(payload.job.kind, payload, options);
  }

  /** Removes what remains of a lost job first: BullMQ ignores a new job whose id still has a key. */
  private async resendJob(jobId: string, payload: QueuePayload): Promise<void> {
    await this.queue.remove(jobId);
    await this.sendJob(jobId, payload);
  }

  private reportEviction(): void {
    if (this.isEvictionReported) return;
    this.isEvictionReported = true;
    this.notify(
      `${this.connection.name} lost a job, which is sent again; set its maxmemory-policy to noeviction`,
    );
  }

  private async poll(): Promise<void> {
    for (
      let lastReconcileTime = performance.now();
      this.closeReason === undefined;
      await sleep(POLL_INTERVAL_MS)
    ) {
      if (this.pending.size === 0) continue;
      try {
        await this.collectFinishedJobs();
        if (performance.now() - lastReconcileTime < RECONCILE_INTERVAL_MS) continue;
        await this.reconcileJobs();
        lastReconcileTime = performance.now();
      } catch (error) {
        // A restarted server rejects commands until it has loaded its data.
        if (!getErrorMessage(error).startsWith("LOADING")) throw error;
      }
    }
  }

  /** Removes the finished jobs from the queue, and settles their promises. */
  private async collectFinishedJobs(): Promise<void> {
    for (const id of await this.queue.getRanges(["completed", "failed"], 0, -1)) {
      const pending = this.pending.get(id);
      if (pending === undefined) continue;
      const finishedJob = await this.queue.getJob(id);
      if (!hasPayload(finishedJob)) {
        // Another run with the same job may have collected it, which removes the id as well.
        if ((await this.queue.getJobState(id)) !== "unknown") this.reportEviction();
        await this.resendJob(id, pending.payload);
        continue;
      }
      if (finishedJob?.finishedOn === undefined) continue;
      // BullMQ copies each result into an event stream, which this executor does not read.
      await Promise.all([this.queue.remove(id), this.queue.trimEvents(0)]);
      this.pending.delete(id);
      const { returnvalue, attemptsMade, failedReason } = finishedJob;
      const errorPrefix = attemptsMade > 1 ? `a job failed on all ${attemptsMade} attempts: ` : "";
      for (const { resolve, reject } of pending.waiters) {
        if (returnvalue) resolve(returnvalue);
        else reject(new InputError(errorPrefix + failedReason));
      }
    }
  }

  /** Resends the jobs that the server has lost, fetches checkpoints, and warns if no worker is connected. */
  private async reconcileJobs(): Promise<void> {
    const { queue, pending } = this;
    // A job that is added during the query is absent from its result, but not lost.
    const sentJobs = [...pending];
    const queuedIds = new Set(
      await queue.getRanges(["waiting", "active", "delayed", "completed", "failed"], 0, -1),
    );
    for (const [id, { payload }] of sentJobs) if (!queuedIds.has(id)) await this.resendJob(id, payload);
    const activeCount = await this.forwardCheckpoints();
    if (
      activeCount === 0 &&
      !this.isNoWorkerReported &&
      pending.size > 0 &&
      (await this.countWorkers()) === 0
    ) {
      this.isNoWorkerReported = true;
      this.notify(
        `${this.connection.name} has no worker of version ${PACKAGE_VERSION}; start one with negym worker`,
      );
    }
  }

  /** Returns `undefined` if the server denies `CLIENT LIST`. The count is only advisory. */
  private countWorkers(): Promise<number | undefined> {
    return this.queue.getWorkersCount().catch(() => undefined);
  }

  /** Forwards new checkpoints to the jobs' listeners, and returns the number of active jobs. */
  private async forwardCheckpoints(): Promise<number> {
    const activeIds = await this.queue.getRanges(["active"], 0, -1);
    for (const id of activeIds) {
      const pending = this.pending.get(id);
      if (pending === undefined) continue;
      const checkpoint = (await this.queue.getJob(id))?.data.from;
      if (checkpoint === undefined || checkpoint.share <= (pending.payload.from?.share ?? 0)) continue;
      pending.payload = { job: pending.payload.job, from: checkpoint };
      for (const { listener } of pending.waiters) {
        listener.onProgress(checkpoint.share, checkpoint.snapshot.log.curve);
        listener.onCheckpoint(checkpoint);
      }
    }
    return activeIds.length;
  }

  /** Removes the waiting jobs. Active jobs continue, and a resumed run collects their results. */
  private async cancelWaitingJobs(): Promise<void> {
    const cleanUp = async (): Promise<void> => {
      await Promise.all([...this.pending.keys()].map((id) => this.removeIfWaiting(id)));
      await this.collectFinishedJobs();
      await this.forwardCheckpoints();
    };
    await Promise.race([cleanUp().catch(() => {}), sleep(RECONCILE_INTERVAL_MS, undefined, { ref: false })]);
    this.rejectPendingJobs(new Interrupted());
  }

  private async removeIfWaiting(id: string): Promise<void> {
    if ((await this.queue.getJobState(id)) === "waiting") await this.queue.remove(id);
  }

  private failWithCommandError(error: unknown): void {
    const commandError = new InputError(
      `${this.connection.name} rejected a command: ${getErrorMessage(error)}`,
    );
    this.rejectPendingJobs(error instanceof InputError ? error : commandError);
  }

  private rejectPendingJobs(reason: Error): void {
    this.closeReason ??= reason;
    for (const { waiters } of this.pending.values())
      for (const { reject } of waiters) reject(this.closeReason);
    this.pending.clear();
  }
}
