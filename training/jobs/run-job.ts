import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { lookUpByName } from "../../src/errors.ts";
import { type Coroutine, runCoroutine } from "../../src/maybe-promise.ts";
import { tuneRule } from "../evaluation/rule-tuning.ts";
import { scoreAgents } from "../evaluation/scoring.ts";
import { Trainer } from "../learning/trainer.ts";
import { deserializeAgent, isUserAgent } from "../setup/negotiator-spec.ts";
import type { Task } from "../setup/task.ts";
import { deserializeTask } from "../setup/task-data.ts";
import { ThreadPool } from "../threads/thread-pool.ts";
import { Interrupted, type JobListener } from "./executors/executor.ts";
import type { Checkpoint, Job, JobOutputs, JobResult, LearnJob, ScoreJob, TuneJob } from "./job.ts";

export interface JobContext {
  readonly checkpoint: Checkpoint | undefined;
  readonly listener: JobListener;
  /** The number of threads that the job may use, including the current one. @defaultValue 1 */
  readonly threadCount?: number;
  isStopping(): boolean;
  /** Returns the CPU-seconds used since this attempt began, of which the job's other threads used `workerCpuSeconds`. */
  getCpuSeconds(workerCpuSeconds: number): number;
}

/** Minimum interval between yields to the event loop, in milliseconds. */
const YIELD_INTERVAL_MS = 50;
const CHECKPOINT_INTERVAL_MS = 3000;
/** Large tables are saved less often, so that saving takes at most about this fraction of the time. */
const MAX_CHECKPOINT_TIME_FRACTION = 0.02;

/** Runs a job on the current thread. Throws `Interrupted` once `context.isStopping()` is true. */
export async function runJob(job: Job, context: JobContext): Promise<JobResult> {
  if (context.isStopping()) throw new Interrupted();
  const handler = lookUpByName("kind of job", job.kind, {
    learn: runLearnJob,
    tune: runTuneJob,
    score: runScoreJob,
  }) as JobHandler<Job>;
  const pool = new ThreadPool(context.threadCount);
  try {
    const outputs = await handler(job, await deserializeTask(job.arena), context, pool);
    return { ...outputs, cpuSeconds: getTotalCpuSeconds(context, pool) };
  } finally {
    await pool.close();
  }
}

type JobHandler<Kind extends Job> = (
  job: Kind,
  task: Task,
  context: JobContext,
  pool: ThreadPool,
) => Promise<JobOutputs[Kind["kind"]]>;

const runLearnJob: JobHandler<LearnJob> = async (
  { arena, course: config, evaluatesGreedily },
  task,
  context,
  pool,
) => {
  const { checkpoint, listener } = context;
  const trainer = await Trainer.create(task, config, checkpoint?.snapshot, pool);
  const shouldContinue = createYieldPoint(context);
  const waitsForAgents = arena.opponents.some(isUserAgent);
  let nextCheckpointTime = performance.now() + CHECKPOINT_INTERVAL_MS;
  for (;;) {
    await runJobCoroutine(trainer.runIteration(), context, trainer.progress, waitsForAgents);
    const { progress: fraction } = trainer;
    // Not interruptible, so that a checkpoint never holds a point whose evaluation is missing.
    if (evaluatesGreedily) await runCoroutine(trainer.evaluateGreedyPolicy());
    if (fraction === 1) return trainer.finish();
    listener.onProgress(fraction, trainer.curve);
    const isStopping = !(await shouldContinue(fraction));
    const now = performance.now();
    if (now < nextCheckpointTime && !isStopping) continue;
    listener.onCheckpoint({
      share: fraction,
      cpuSeconds: getTotalCpuSeconds(context, pool),
      snapshot: trainer.createSnapshot(),
    });
    if (isStopping) throw new Interrupted();
    nextCheckpointTime =
      now + Math.max(CHECKPOINT_INTERVAL_MS, (performance.now() - now) / MAX_CHECKPOINT_TIME_FRACTION);
  }
};

const runTuneJob: JobHandler<TuneJob> = async ({ episodes, seed }, task, context) => ({
  tuning: await runJobCoroutine(tuneRule(task, episodes, seed), context),
});

const runScoreJob: JobHandler<ScoreJob> = async ({ agents, seed, sessions, transcripts }, task, context) => {
  const scoredAgents = await Promise.all(
    agents.map((agent) => deserializeAgent(agent, task.environment, task.options)),
  );
  return {
    scores: await runJobCoroutine(scoreAgents(task, scoredAgents, seed, sessions, transcripts), context),
  };
};

/**
 * Runs `coroutine`, reports its progress, and throws `Interrupted` at a yield once the job is stopping.
 * @param waitsForAgents If false, a promise is a wait for the job's other threads. It is not interrupted, so that the
 * iteration ends and saves its checkpoint.
 */
async function runJobCoroutine<Result>(
  coroutine: Coroutine<Result>,
  context: JobContext,
  initialProgress = 0,
  waitsForAgents = true,
): Promise<Result> {
  const shouldContinue = createYieldPoint(context);
  let progress = initialProgress;
  for (let step = coroutine.next(); ;) {
    if (step.done) return step.value;
    const { value } = step;
    if (typeof value !== "number" && !waitsForAgents) {
      step = coroutine.next(await value);
      continue;
    }
    const input = typeof value === "number" ? value : await waitUnlessStopping(value, context);
    if (typeof value === "number") progress = value;
    if (!(await shouldContinue(progress))) throw new Interrupted();
    step = coroutine.next(input);
  }
}

/** Awaits `promise`, but throws `Interrupted` once the job is stopping, because an agent may never respond. */
async function waitUnlessStopping(promise: Promise<unknown>, { isStopping }: JobContext): Promise<unknown> {
  const { promise: interruption, reject } = Promise.withResolvers<never>();
  const timer = setInterval(() => isStopping() && reject(new Interrupted()), YIELD_INTERVAL_MS);
  try {
    return await Promise.race([promise, interruption]);
  } finally {
    clearInterval(timer);
  }
}

/** Creates a function that periodically reports progress and yields to the event loop. It returns false to stop. */
function createYieldPoint({ listener, isStopping }: JobContext): (fraction: number) => Promise<boolean> {
  let lastYieldTime = performance.now();
  return async (fraction) => {
    if (performance.now() - lastYieldTime < YIELD_INTERVAL_MS) return true;
    listener.onProgress(fraction);
    await yieldToEventLoop();
    lastYieldTime = performance.now();
    return !isStopping();
  };
}

function getTotalCpuSeconds({ checkpoint, getCpuSeconds }: JobContext, pool: ThreadPool): number {
  return (checkpoint?.cpuSeconds ?? 0) + getCpuSeconds(pool.workerCpuSeconds);
}
