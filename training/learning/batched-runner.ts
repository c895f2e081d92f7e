import { type LearnerPosition, NeuralLearner } from "../../policies/neural/learner.ts";
import { SharedMemory } from "../../policies/neural/shared-memory.ts";
import type { Coroutine } from "../../src/maybe-promise.ts";
import { EpisodeTotals } from "../statistics/learning-curve.ts";
import type { LaneRunner } from "../threads/lane-runner.ts";
import type { LaneGroup, ThreadPool } from "../threads/thread-pool.ts";
import { createLaneGroup } from "./context-lanes.ts";
import { type EpisodeRunner, getMeanReturn, type Iteration } from "./episode-runner.ts";
import { createNeuralLearner } from "./learner-adapter.ts";
import type { OpponentMixture } from "./opponent-pool.ts";
import { ENVS_PER_LANE, type EpisodeSummary, RolloutLane } from "./rollout-lane.ts";
import type { TrainingContext } from "./training-context.ts";
import { hasReplicableOpponents } from "./training-opponents.ts";

/** How lanes are shared among threads, until they restart. */
interface LaneAssignment {
  readonly id: number;
  readonly threadCount: number;
}

interface Request {
  readonly position: LearnerPosition;
  /** Set for a rollout, and undefined for a round of updates. */
  readonly assignment: LaneAssignment | undefined;
}

/** The lanes that one thread has played, in index order. */
interface RolloutResult {
  readonly summaries: readonly EpisodeSummary[];
  readonly maxAbsoluteReward: number;
  readonly firstLane: number;
}

interface ReplicaSetup {
  readonly buffers: readonly SharedArrayBuffer[];
  readonly laneCount: number;
  /** The number of threads that have received a request, in one shared element. */
  readonly joinedCount: Int32Array;
}

const MAX_LANE_COUNT = 16;
/** An environment's episode is truncated at the end of each rollout, so shorter ranges would rely on estimates. */
const MIN_DECISIONS_PER_ENV = 64;
/** Keeps the episodes in progress to 1% of training, so that the schedules and the learning curve stay accurate. */
const MIN_EPISODES_PER_ENV = 100;
/** Shorter training ends before a worker thread has repaid its start. */
const MIN_THREADED_EPISODE_COUNT = 20_000;
/**
 * Lanes restart after this many decisions, and again at each doubling. Only then can they move to a thread that has
 * started meanwhile, so that results do not depend on when it did.
 */
const FIRST_RESTART_DECISION_COUNT = 65_536;

/** Returns a runner for `context`, unless its learner, its opponents or its length need one episode at a time. */
export function createBatchedRunner(context: TrainingContext, pool: ThreadPool): EpisodeRunner | undefined {
  const { learner } = context.adapter;
  if (!(learner instanceof NeuralLearner) || !hasReplicableOpponents(context.task)) return undefined;
  const maxEnvCount = Math.min(
    learner.settings.rollout / MIN_DECISIONS_PER_ENV,
    context.totalEpisodeCount / MIN_EPISODES_PER_ENV,
  );
  const laneCount = Math.min(MAX_LANE_COUNT, Math.floor(maxEnvCount / ENVS_PER_LANE));
  return laneCount === 0 ? undefined : new BatchedRunner(context, learner, laneCount, pool);
}

/** Creates the runner of a worker thread. */
export function createReplicaThread(context: TrainingContext, setup: ReplicaSetup): NetworkThread {
  const learner = createNeuralLearner(context.adapter.codec, context.config, new SharedMemory(setup.buffers));
  return new NetworkThread(context, learner, setup);
}

/**
 * Trains a network on lanes of environments, and alternates rollouts with rounds of updates. A rollout may span
 * iterations: each iteration takes its episodes from a queue, which the next rollout refills.
 */
class BatchedRunner implements EpisodeRunner {
  private readonly context: TrainingContext;
  private readonly learner: NeuralLearner;
  private readonly setup: ReplicaSetup;
  private readonly group: LaneGroup<Request, RolloutResult | undefined>;
  /** The next episode is the last element. */
  private queue: EpisodeSummary[] = [];
  private hasRollout = false;
  private assignment: LaneAssignment = { id: 0, threadCount: 1 };
  private assignedMixture: OpponentMixture | undefined = undefined;
  private restartDecisionCount = FIRST_RESTART_DECISION_COUNT;

  constructor(context: TrainingContext, learner: NeuralLearner, laneCount: number, pool: ThreadPool) {
    const joinedCount = new SharedMemory().allocate(Int32Array, 1);
    const setup = { buffers: learner.memory.buffers, laneCount, joinedCount };
    const source = { moduleUrl: import.meta.url, exportName: createReplicaThread.name, setup };
    const maxThreadCount =
      context.totalEpisodeCount < MIN_THREADED_EPISODE_COUNT
        ? 1
        : Math.max(laneCount, learner.updateConcurrency);
    this.context = context;
    this.learner = learner;
    this.setup = setup;
    this.group = createLaneGroup(
      context,
      pool,
      new NetworkThread(context, learner, setup),
      source,
      maxThreadCount,
    );
  }

  *runEpisodes({ index, firstEpisode, episodeCount }: Iteration): Coroutine<EpisodeTotals> {
    const { config, opponents, totalEpisodeCount } = this.context;
    const totals = new EpisodeTotals();
    for (let episode = firstEpisode; episode < firstEpisode + episodeCount; episode++) {
      while (this.queue.length === 0) {
        this.learner.progress = Math.min(1, episode / totalEpisodeCount);
        if (this.hasRollout) yield* this.runUpdate();
        yield* this.runRollout();
      }
      const summary = this.queue.pop() as EpisodeSummary;
      totals.stepCount += summary.stepCount;
      totals.addEpisode(summary.episodeReturn, summary);
    }
    // A greedy evaluation must not depend on which lane this thread played last.
    opponents.reseed(`${config.seed}/${index}`);
    return totals;
  }

  close(): void {
    this.group.close();
  }

  private *runUpdate(): Coroutine<void> {
    const { learner } = this;
    learner.reseed(`${this.context.config.seed}/update/${learner.getPosition().rollouts}`);
    learner.beginUpdate();
    yield* this.group.runTeam({ position: learner.getPosition(), assignment: undefined });
    learner.endUpdate();
  }

  private *runRollout(): Coroutine<void> {
    const { learner } = this;
    const { recorder } = learner;
    const request = { position: learner.getPosition(), assignment: this.updateAssignment() };
    const results = (yield* this.group.runTeam(request)).filter((result) => result !== undefined);
    const summaries = results.sort((a, b) => a.firstLane - b.firstLane).flatMap((result) => result.summaries);
    for (const summary of summaries)
      this.context.baselines.recordReturn(summary.pairingId, getMeanReturn(summary));
    recorder.maxAbsoluteReward = Math.max(...results.map((result) => result.maxAbsoluteReward));
    recorder.rowCount += learner.settings.rollout + this.setup.laneCount * ENVS_PER_LANE;
    recorder.decisionCount += learner.settings.rollout;
    this.queue = summaries.reverse();
    this.hasRollout = true;
  }

  /** Restarts the lanes if that is due, or if the opponents' weights have changed. */
  private updateAssignment(): LaneAssignment {
    const { mixture } = this.context.opponents;
    const isDue = this.learner.recorder.decisionCount >= this.restartDecisionCount;
    if (isDue) this.restartDecisionCount *= 2;
    if (isDue || mixture !== this.assignedMixture)
      this.assignment = { id: this.assignment.id + 1, threadCount: Math.max(1, this.setup.joinedCount[0]) };
    this.assignedMixture = mixture;
    return this.assignment;
  }
}

/** One thread's part in rollouts and updates. */
class NetworkThread implements LaneRunner<Request, RolloutResult | undefined> {
  private readonly context: TrainingContext;
  private readonly learner: NeuralLearner;
  private readonly setup: ReplicaSetup;
  /** The order in which this thread joined. Its index in the team changes as others start, and this does not. */
  private threadId: number | undefined = undefined;
  private assignmentId = 0;
  private readonly lanes = new Map<number, RolloutLane>();

  constructor(context: TrainingContext, learner: NeuralLearner, setup: ReplicaSetup) {
    this.context = context;
    this.learner = learner;
    this.setup = setup;
  }

  // biome-ignore lint/correctness/useYield: The interface is a coroutine, and this implementation never waits.
  *runLane(teamIndex: number, { position, assignment }: Request): Coroutine<RolloutResult | undefined> {
    const { learner } = this;
    this.threadId ??= Atomics.add(this.setup.joinedCount, 0, 1);
    learner.setPosition(position);
    if (assignment !== undefined) return this.runRollout(this.threadId, assignment, position.rollouts);
    if (teamIndex < learner.updateConcurrency) learner.runUpdate(teamIndex);
    return undefined;
  }

  private runRollout(threadId: number, assignment: LaneAssignment, rolloutIndex: number): RolloutResult {
    const { context, learner, lanes } = this;
    const { laneCount } = this.setup;
    const [firstLane, endLane] = [threadId, threadId + 1].map((id) =>
      Math.min(laneCount, Math.ceil((id * laneCount) / assignment.threadCount)),
    );
    if (assignment.id !== this.assignmentId) lanes.clear();
    this.assignmentId = assignment.id;
    const summaries: EpisodeSummary[] = [];
    learner.backend.withRolloutPass(learner.actor, (runActor) => {
      for (let index = firstLane; index < endLane; index++) {
        const seed = `${context.config.seed}/training/${rolloutIndex}/${index}`;
        context.opponents.reseed(seed);
        const lane = lanes.getOrInsertComputed(
          index,
          () => new RolloutLane(context, learner, index, laneCount, seed),
        );
        summaries.push(...lane.runRollout(runActor));
      }
    });
    return { summaries, maxAbsoluteReward: learner.recorder.maxAbsoluteReward, firstLane };
  }
}
