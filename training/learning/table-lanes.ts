// One thread's part of training a Q-table in lanes. `TableLaneRunner` coordinates the threads.
import type { Observation } from "../../envs/core/env.ts";
import type { Pairing } from "../../envs/core/single-agent-env.ts";
import { DeferredLearner, type TableStorage } from "../../policies/tabular/deferred-learner.ts";
import type { TabularLearner } from "../../policies/tabular/learner.ts";
import { createUpdateLog, type UpdateLog } from "../../policies/tabular/update-log.ts";
import type { Coroutine } from "../../src/maybe-promise.ts";
import type { Random } from "../../src/random.ts";
import type { EpisodeTotals } from "../statistics/learning-curve.ts";
import type { LaneRunner } from "../threads/lane-runner.ts";
import { createEnvCache, playEpisodes, type TrainingEnv } from "./episode-runner.ts";
import { createTablePolicy, runGreedyEpisodes } from "./greedy-evaluation.ts";
import type { TrainingContext } from "./training-context.ts";

/** Episodes that all lanes together play. */
interface Batch {
  readonly seed: string;
  readonly episodeCount: number;
  readonly laneCount: number;
}

export type TableRequest =
  | ({ readonly kind: "explore"; readonly progress: number } & Batch)
  | ({ readonly kind: "evaluate" } & Batch)
  /** Each lane applies one shard of the first `logCount` logs. */
  | { readonly kind: "update"; readonly progress: number; readonly logCount: number };

export interface TableLaneResult {
  readonly totals: EpisodeTotals;
  /** Pairs of a pairing id and a return. */
  readonly returns?: readonly number[];
  readonly newStates?: readonly Observation[];
  /** Set if the lane has replaced its log. */
  readonly newLog?: UpdateLog;
}

/** The shared memory that has been replaced. */
export interface TableMessage {
  readonly storage: TableStorage | undefined;
  readonly newLogs: ReadonlyMap<number, UpdateLog>;
}

export const TABLE_LANES_URL = import.meta.url;

/** A lane draws from at least this many scenarios, so that lanes take about equally long. */
const MIN_LANE_GAME_COUNT = 4;

export class TableLanes implements LaneRunner<TableRequest, TableLaneResult | undefined, TableMessage> {
  readonly learner: DeferredLearner;
  /** By lane index. */
  readonly logs: UpdateLog[] = [];
  private readonly context: TrainingContext;
  private readonly getEnv: () => TrainingEnv;
  private laneIndex = 0;
  private laneCount = 1;

  constructor(context: TrainingContext, shardCount: number) {
    this.context = context;
    this.learner = new DeferredLearner(context.adapter.learner as TabularLearner, shardCount);
    this.getEnv = createEnvCache(context, (random) => this.sampleGameIndex(random));
  }

  receive({ storage, newLogs }: TableMessage): void {
    if (storage !== undefined) this.learner.attachStorage(storage);
    for (const [laneIndex, log] of newLogs) this.logs[laneIndex] = log;
  }

  *runLane(index: number, request: TableRequest): Coroutine<TableLaneResult | undefined> {
    const { learner } = this;
    if (request.kind !== "evaluate") learner.progress = request.progress;
    if (request.kind === "update") {
      learner.applyLogs(this.logs.slice(0, request.logCount), index);
      return undefined;
    }
    const { laneCount, episodeCount } = request;
    const [start, end] = [index, index + 1].map((i) => Math.floor((i * episodeCount) / laneCount));
    const seed = `${request.seed}/${index}`;
    this.laneIndex = index;
    this.laneCount = laneCount;
    this.context.opponents.reseed(seed);
    return yield* request.kind === "explore"
      ? this.explore(end - start, seed)
      : this.evaluate(end - start, seed);
  }

  private *explore(episodeCount: number, seed: string): Coroutine<TableLaneResult> {
    const { context, learner } = this;
    const env = this.getEnv();
    const returns: number[] = [];
    const listener = { onReturn: ({ id }: Pairing, meanReturn: number) => void returns.push(id, meanReturn) };
    const oldLog: UpdateLog | undefined = this.logs[this.laneIndex];
    learner.beginLog(oldLog ?? createUpdateLog(episodeCount));
    learner.reseed(seed);
    env.reseed(seed);
    const totals = yield* playEpisodes(context, env, learner, episodeCount, listener);
    const { log, newStates } = learner;
    return { totals, returns, newStates, newLog: log === oldLog ? undefined : log };
  }

  private *evaluate(episodeCount: number, seed: string): Coroutine<TableLaneResult> {
    const policy = createTablePolicy(this.context, this.learner);
    return { totals: yield* runGreedyEpisodes(this.getEnv(), policy, episodeCount, seed) };
  }

  /**
   * Draws from the current lane's range of the games, so that a thread compiles only its own lanes' scenarios. Each
   * game is in equally many ranges.
   */
  private sampleGameIndex(random: Random): number {
    const { laneIndex, laneCount } = this;
    const gameCount = this.context.task.games.length;
    const width = Math.min(laneCount, Math.ceil((MIN_LANE_GAME_COUNT * laneCount) / gameCount));
    return Math.floor(((laneIndex + random.next() * width) * gameCount) / laneCount) % gameCount;
  }
}

/** Creates the lanes of one thread. */
export function createTableLanes(context: TrainingContext, shardCount: number): TableLanes {
  return new TableLanes(context, shardCount);
}
