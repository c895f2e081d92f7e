import { TabularLearner } from "../../policies/tabular/learner.ts";
import { INSERTION_SHARD, type UpdateLog } from "../../policies/tabular/update-log.ts";
import type { Coroutine } from "../../src/maybe-promise.ts";
import { EpisodeTotals } from "../statistics/learning-curve.ts";
import type { LaneGroup, ThreadPool } from "../threads/thread-pool.ts";
import { createLaneGroup } from "./context-lanes.ts";
import type { EpisodeRunner, Iteration } from "./episode-runner.ts";
import {
  createTableLanes,
  TABLE_LANES_URL,
  type TableLaneResult,
  type TableLanes,
  type TableMessage,
  type TableRequest,
} from "./table-lanes.ts";
import type { TrainingContext } from "./training-context.ts";
import { hasReplicableOpponents } from "./training-opponents.ts";

/** The only environment in which batches have been measured to learn as well as single episodes do. */
const LANE_ENVIRONMENT = "offers";
/** A shorter job ends before threads repay their start, and would have too few lanes in a batch. */
const MIN_EPISODE_COUNT = 200_000;
/** A thread takes 40 MB or more, and starts in about the time that this many episodes take. */
const MIN_EPISODES_PER_THREAD = 25_000;
/** The most episodes that play one version of the table. */
const MAX_BATCH_SIZE = 10_000;
const MIN_BATCHES_PER_ITERATION = 2;
/**
 * The most that a batch adds to the episodes so far. Step sizes fall with visits, so a large early batch would fix
 * the values of a poor policy in the table.
 */
const MAX_BATCH_GROWTH = 0.05;
/** The most episodes in one lane of a batch. */
const MAX_LANE_SIZE = 100;
/** With fewer lanes, threads would wait long for the last one. */
const MIN_LANE_COUNT = 32;

/** Tests whether the job trains a table in lanes. It depends only on the job, so that results are the same on any machine. */
export function trainsTableInLanes({ task, adapter, totalEpisodeCount }: TrainingContext): boolean {
  return (
    adapter.learner instanceof TabularLearner &&
    task.environment.name === LANE_ENVIRONMENT &&
    task.games.length > 1 &&
    totalEpisodeCount >= MIN_EPISODE_COUNT &&
    hasReplicableOpponents(task)
  );
}

/**
 * Trains one Q-table, in shared memory, on the threads of a pool. Each batch of episodes has three phases:
 * 1. Lanes play in parallel, and log their updates.
 * 2. This thread applies the updates that add rows or entries, and records the returns in the baselines.
 * 3. Shards of the rows take the other updates in parallel.
 */
export class TableLaneRunner implements EpisodeRunner {
  private readonly context: TrainingContext;
  private readonly lanes: TableLanes;
  private readonly group: LaneGroup<TableRequest, TableLaneResult | undefined, TableMessage>;
  private readonly shardCount: number;
  /** The lanes of the current iteration. */
  private laneCount = 1;

  constructor(context: TrainingContext, pool: ThreadPool) {
    this.context = context;
    this.shardCount = Math.min(
      pool.threadCount,
      Math.floor(context.totalEpisodeCount / MIN_EPISODES_PER_THREAD),
      Math.ceil(MAX_BATCH_SIZE / MAX_LANE_SIZE),
    );
    this.lanes = createTableLanes(context, this.shardCount);
    const source = { moduleUrl: TABLE_LANES_URL, exportName: createTableLanes.name, setup: this.shardCount };
    this.group = createLaneGroup(context, pool, this.lanes, source, this.shardCount);
    this.shareMemory(new Map());
  }

  *runEpisodes({ firstEpisode, episodeCount }: Iteration): Coroutine<EpisodeTotals> {
    const { config, totalEpisodeCount } = this.context;
    const totals = new EpisodeTotals();
    const batchCount = Math.max(MIN_BATCHES_PER_ITERATION, Math.ceil(episodeCount / MAX_BATCH_SIZE));
    const fullBatchSize = Math.ceil(episodeCount / batchCount);
    this.laneCount = Math.max(MIN_LANE_COUNT, Math.ceil(fullBatchSize / MAX_LANE_SIZE));
    for (let start = firstEpisode, end = start + episodeCount; start < end;) {
      const maxSize = Math.min(fullBatchSize, Math.max(this.laneCount, start * MAX_BATCH_GROWTH));
      const size = Math.ceil((end - start) / Math.ceil((end - start) / maxSize));
      const progress = Math.min(1, (start + size / 2) / totalEpisodeCount);
      yield* this.runBatch(size, `${config.seed}/training/${start}`, progress, totals);
      start += size;
    }
    return totals;
  }

  *runGreedyEpisodes(episodeCount: number, seed: string): Coroutine<EpisodeTotals> {
    const { laneCount } = this;
    const totals = new EpisodeTotals();
    const results = yield* this.group.runLanes(laneCount, {
      kind: "evaluate",
      seed,
      episodeCount,
      laneCount,
    });
    for (const result of results as TableLaneResult[]) totals.addTotals(result.totals);
    return totals;
  }

  close(): void {
    this.group.close();
  }

  private *runBatch(
    episodeCount: number,
    seed: string,
    progress: number,
    totals: EpisodeTotals,
  ): Coroutine<void> {
    const { context, group, laneCount } = this;
    const { learner, logs } = this.lanes;
    const request = { kind: "explore", progress, seed, episodeCount, laneCount } as const;
    const results = (yield* group.runLanes(laneCount, request)) as TableLaneResult[];
    const newLogs = new Map<number, UpdateLog>();
    for (const [laneIndex, result] of results.entries()) {
      if (result.newLog !== undefined) newLogs.set(laneIndex, result.newLog);
      totals.addTotals(result.totals);
    }
    learner.progress = progress;
    learner.applyLogs(
      results.map(({ newLog }, laneIndex) => newLog ?? logs[laneIndex]),
      INSERTION_SHARD,
      results.map(({ newStates = [] }) => newStates),
    );
    // The lanes take turns, as their updates do.
    for (let i = 0; i < 2 * MAX_LANE_SIZE; i += 2)
      for (const { returns = [] } of results)
        if (i < returns.length) context.baselines.recordReturn(returns[i], returns[i + 1]);
    this.shareMemory(newLogs);
    yield* group.runLanes(this.shardCount, { kind: "update", progress, logCount: laneCount });
  }

  private shareMemory(newLogs: TableMessage["newLogs"]): void {
    const storage = this.lanes.learner.shareStorage();
    if (storage !== undefined || newLogs.size > 0) this.group.broadcast({ storage, newLogs });
  }
}
