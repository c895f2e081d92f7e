import { SCHEMES } from "../../envs/core/reward-schemes.ts";
import { loadPolicyModel } from "../../policies/file/load.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { DivergenceError } from "../../policies/neural/optimiser.ts";
import type { ReturnBaselinesState } from "../../policies/return-baselines.ts";
import { TabularLearner } from "../../policies/tabular/learner.ts";
import { type Coroutine, type MaybePromise, runCoroutine } from "../../src/maybe-promise.ts";
import type { Task } from "../setup/task.ts";
import type { CurvePoint, EpisodeTotals } from "../statistics/learning-curve.ts";
import { ThreadPool } from "../threads/thread-pool.ts";
import { createBatchedRunner } from "./batched-runner.ts";
import type { EpisodeRunner } from "./episode-runner.ts";
import { createTablePolicy, runGreedyEpisodes } from "./greedy-evaluation.ts";
import type { ParameterOptions } from "./learner-adapter.ts";
import type { OpponentPool } from "./opponent-pool.ts";
import { ResponsePopulation, type ResponsePopulationState } from "./response-population.ts";
import { type ForfeitRecord, SequentialRunner } from "./sequential-runner.ts";
import { TableLaneRunner, trainsTableInLanes } from "./table-lane-runner.ts";
import { createTrainedPolicy } from "./trained-policy.ts";
import type { ResolvedTrainingConfig, TrainingConfig } from "./training.ts";
import { createTrainingContext, resolveTrainingConfig, type TrainingContext } from "./training-context.ts";

interface TrainingLog {
  curve: CurvePoint[];
  steps: number;
  turns: number;
  forfeits?: ForfeitRecord[];
  /** The error message if a network diverged. The policy then has the last weights with a finite loss. */
  stopped?: string;
}

export interface TrainingOutput extends Readonly<TrainingLog> {
  readonly policy: Policy;
  readonly notes: readonly string[];
}

/** The state needed to resume training at the end of an iteration. Checkpoints store its keys. */
export interface TrainingSnapshot {
  readonly log: TrainingLog;
  /** `played` is the episode count, and `stretches` the iteration count. */
  readonly trainer: { played: number; stretches: number; baselines: ReturnBaselinesState; learner: unknown };
  /** Set if a table trains in lanes. A table that has started without them also ends without them. */
  readonly usesTableLanes?: true;
  /** The policies of the self-play pool. */
  readonly pastSelves: readonly Policy[];
  /** Set with the option `bestResponses`. */
  readonly responsePopulation?: ResponsePopulationState;
}

/** The number of iterations, and so of curve points, whatever the episode count. */
const ITERATION_COUNT = 100;
/** The number of iterations between greedy evaluations. */
const GREEDY_INTERVAL = 5;
/** The episodes of one greedy evaluation, relative to those of training. All evaluations together add 2%. */
const GREEDY_EPISODE_FRACTION = 0.001;
const MIN_GREEDY_EPISODE_COUNT = 10;
/** In self-play, the number of iterations between additions of the policy to the opponent pool. */
const POOL_UPDATE_INTERVAL = 5;
/** Enough sessions for a standard error of about 0.01 in an entry of the meta-game. */
const MAX_META_GAME_SESSIONS = 1000;
const [UTILITY_SCHEME] = SCHEMES;

/** Trains one policy, a table or a network, on all of a task's games, seats and opponents, an iteration at a time. */
export class Trainer {
  private readonly context: TrainingContext;
  private readonly pool: ThreadPool;
  private readonly responsePopulation: ResponsePopulation | undefined;
  private readonly sequentialRunner: SequentialRunner;
  private readonly runner: EpisodeRunner;
  private readonly log: TrainingLog;
  private episodeCount: number;
  private iterationCount: number;

  /** Creates a `Trainer`, and loads TensorFlow or mathjs if `config` needs them. */
  static async create(
    task: Task,
    config: TrainingConfig,
    snapshot?: TrainingSnapshot,
    pool?: ThreadPool,
  ): Promise<Trainer> {
    return new Trainer(task, await resolveTrainingConfig(config), snapshot, pool);
  }

  /**
   * @param snapshot From an earlier trainer with the same `task` and `config`.
   * @param pool The threads that training may use. Results do not depend on their number.
   * @param target Replaces the opponents of `task`.
   */
  constructor(
    task: Task,
    config: ResolvedTrainingConfig,
    snapshot?: TrainingSnapshot,
    pool = new ThreadPool(),
    target?: OpponentPool,
  ) {
    this.context = createTrainingContext(task, config, target);
    const { adapter, baselines, opponents } = this.context;
    this.pool = pool;
    this.log = structuredClone(snapshot?.log) ?? { curve: [], steps: 0, turns: 0 };
    this.episodeCount = snapshot?.trainer.played ?? 0;
    this.iterationCount = snapshot?.trainer.stretches ?? 0;
    if (snapshot !== undefined) {
      baselines.restoreState(snapshot.trainer.baselines);
      adapter.restoreState(snapshot.trainer.learner as never);
      for (const policy of snapshot.pastSelves) opponents.pastSelves?.add(policy);
    }
    this.responsePopulation = this.createResponsePopulation(snapshot?.responsePopulation);
    this.sequentialRunner = new SequentialRunner(this.context, this.log);
    this.runner = this.createEpisodeRunner(snapshot);
  }

  /** The completed fraction, from 0 to 1. */
  get progress(): number {
    return this.log.stopped === undefined ? this.episodeCount / this.context.totalEpisodeCount : 1;
  }

  /** Runs the next iteration, and logs a curve point. */
  *runIteration(): Coroutine<void> {
    const { log, iterationCount } = this;
    const { totalEpisodeCount, opponents } = this.context;
    const totalIterationCount = Math.min(ITERATION_COUNT, totalEpisodeCount);
    const end = Math.round(((iterationCount + 1) * totalEpisodeCount) / totalIterationCount);
    yield* this.addDueResponses(totalIterationCount);
    if (iterationCount % POOL_UPDATE_INTERVAL === 0)
      opponents.pastSelves?.add(this.createPolicy({ hasHabits: false }));
    try {
      const totals = yield* this.runEpisodes(end - this.episodeCount);
      log.steps += totals.stepCount;
      log.turns += totals.turnCount;
      log.curve.push(totals.createCurvePoint(end));
    } catch (error) {
      if (!(error instanceof DivergenceError)) throw error;
      this.episodeCount = Math.max(this.episodeCount, this.sequentialRunner.episodeCount);
      log.stopped = `training stopped in episode ${(this.episodeCount + 1).toLocaleString("en")}: ${error.message}`;
    }
  }

  /** The points of the iterations so far. */
  get curve(): readonly CurvePoint[] {
    return this.log.curve;
  }

  /** Adds the policy's own means to the latest curve point, if they are due. Later iterations are unaffected. */
  *evaluateGreedyPolicy(): Coroutine<void> {
    const { log, iterationCount } = this;
    const { config, totalEpisodeCount } = this.context;
    if (log.stopped !== undefined || (iterationCount % GREEDY_INTERVAL !== 0 && this.progress < 1)) return;
    const count = Math.max(MIN_GREEDY_EPISODE_COUNT, Math.ceil(totalEpisodeCount * GREEDY_EPISODE_FRACTION));
    // One seed for all points, so that their differences are the policy's.
    const totals = yield* this.runGreedyEpisodes(count, `${config.seed}/greedy`);
    const means = totals.createCurvePoint(this.episodeCount);
    log.curve[log.curve.length - 1] = {
      ...log.curve[log.curve.length - 1],
      greedyReturn: means.return,
      greedyUtility: means.utility,
      greedyAgreementRate: means.agreementRate,
    };
  }

  /** Learns from `count` more episodes, as one iteration. @throws DivergenceError If a network's loss is not finite. */
  *runEpisodes(count: number): Coroutine<EpisodeTotals> {
    const iteration = { index: this.iterationCount++, firstEpisode: this.episodeCount, episodeCount: count };
    const totals = yield* this.runner.runEpisodes(iteration);
    this.episodeCount += count;
    return totals;
  }

  /** Runs the remaining iterations, and returns the policy with its log. */
  finish(): MaybePromise<TrainingOutput> {
    return runCoroutine(this.runRemainingIterations());
  }

  private *runRemainingIterations(): Coroutine<TrainingOutput> {
    while (this.progress < 1) yield* this.runIteration();
    const { task, adapter } = this.context;
    const notes = [...task.getOpponentWarnings(), adapter.learner.getWarning?.() ?? []].flat();
    for (const { opponent, count, cause } of this.log.forfeits ?? [])
      notes.push(
        `${opponent} forfeited ${count.toLocaleString("en")} training episodes; first cause: ${cause}`,
      );
    return { ...this.log, policy: this.createPolicy(), notes };
  }

  createSnapshot(): TrainingSnapshot {
    const { episodeCount: played, iterationCount: stretches } = this;
    const { baselines, adapter, opponents } = this.context;
    return {
      log: structuredClone(this.log),
      trainer: { played, stretches, baselines: baselines.getState(), learner: adapter.getState() },
      ...(this.runner instanceof TableLaneRunner && { usesTableLanes: true }),
      pastSelves: [...(opponents.pastSelves?.policies ?? [])],
      ...(this.responsePopulation && { responsePopulation: this.responsePopulation.getState() }),
    };
  }

  /** Creates a policy from the current parameters. */
  createPolicy(options?: ParameterOptions): Policy {
    return createTrainedPolicy(this.context, this.episodeCount, options);
  }

  private createEpisodeRunner(snapshot?: TrainingSnapshot): EpisodeRunner {
    if (trainsTableInLanes(this.context) && (snapshot === undefined || snapshot.usesTableLanes))
      return new TableLaneRunner(this.context, this.pool);
    return createBatchedRunner(this.context, this.pool) ?? this.sequentialRunner;
  }

  private runGreedyEpisodes(episodeCount: number, seed: string): Coroutine<EpisodeTotals> {
    if (this.runner.runGreedyEpisodes !== undefined) return this.runner.runGreedyEpisodes(episodeCount, seed);
    const { adapter, task } = this.context;
    const policy =
      adapter.learner instanceof TabularLearner
        ? createTablePolicy(this.context, adapter.learner)
        : loadPolicyModel(this.createPolicy({ hasHabits: false }), task.environment.definition);
    return runGreedyEpisodes(this.sequentialRunner.getEnv(), policy, episodeCount, seed);
  }

  /** The responses together train for as many episodes as the learner, and the meta-game takes at most as many. */
  private createResponsePopulation(state?: ResponsePopulationState): ResponsePopulation | undefined {
    const { task, config, opponents, totalEpisodeCount } = this.context;
    const { bestResponses = 0, seed } = config;
    if (opponents.responses === undefined) return undefined;
    const episodes = Math.ceil(totalEpisodeCount / bestResponses);
    const settings = {
      seed,
      sessionCount: Math.min(MAX_META_GAME_SESSIONS, Math.ceil(episodes / bestResponses)),
      reward: UTILITY_SCHEME,
      trainResponse: (target: OpponentPool, seed: number) => this.trainResponse(target, seed, episodes),
    };
    return new ResponsePopulation(task, opponents.responses, settings, state);
  }

  /** Adds the responses at equal intervals, so that the learner has one interval to adapt to the last. */
  private *addDueResponses(totalIterationCount: number): Coroutine<void> {
    const { responsePopulation, iterationCount } = this;
    if (responsePopulation === undefined) return;
    const { config, opponents } = this.context;
    const intervalCount = (config.bestResponses ?? 0) + 1;
    while (
      iterationCount >= Math.floor(((opponents.responseCount + 1) * totalIterationCount) / intervalCount)
    )
      yield* responsePopulation.addResponse(this.createPolicy({ hasHabits: false }));
  }

  /** Trains a Q-table with the default settings, whatever the learner is, because a table is the quickest to train. */
  private *trainResponse(target: OpponentPool, seed: number, episodes: number): Coroutine<Policy> {
    const config = { reward: UTILITY_SCHEME, seed, episodes };
    const trainer = new Trainer(this.context.task, config, undefined, this.pool, target);
    while (trainer.progress < 1) {
      yield* trainer.runIteration();
      // Lets the job be interrupted.
      yield this.progress;
    }
    trainer.runner.close?.();
    return trainer.createPolicy();
  }
}
