import type { Observation } from "../../envs/core/env.ts";
import { ENTRY, NONE } from "./cell-layout.ts";
import { TabularLearner } from "./learner.ts";
import { createUpdateLog, INSERTION_SHARD, RECORD, type UpdateLog } from "./update-log.ts";
import type { Decision } from "./update-rules.ts";

const { VALUE, VISITS } = ENTRY;
const { ROW, ACTION, ESTIMATE_INDEX, TARGET, BASELINE, WIDTH } = RECORD;

/** Rows in one block of 2^5 cells have the same shard, so that threads seldom write to the same cache line. */
const SHARD_BLOCK_BITS = 5;

/** A slice of a log is one or two episodes. A power of 2, so that the bounds of slices are exact. */
const SLICE_COUNT = 64;

/** The arrays that hold a Q-table. */
export interface TableStorage {
  readonly cells: Float64Array;
  readonly slots: Int32Array;
}

/**
 * Plays episodes while other threads read the same table, and logs its updates for later. Targets bootstrap from the
 * table as it was before the other episodes' logged updates. Each row's updates are applied in a fixed order, so the result
 * does not depend on the number of shards.
 */
export class DeferredLearner extends TabularLearner {
  /** Receives the updates. */
  log = createUpdateLog(0);
  /** The states in `log` that have no row. The `ROW` cell of their records is `~index`. */
  newStates: Observation[] = [];
  private readonly shardCount: number;
  /** The index in `newStates` of each decision of the current episode that has no row. */
  private readonly newStateIndices: number[] = [];

  /** @param shardCount Below `INSERTION_SHARD`. */
  constructor({ spaces, settings, table }: TabularLearner, shardCount: number) {
    super(spaces, settings, table);
    this.shardCount = shardCount;
  }

  /** Empties `log`, and makes it the destination of updates. */
  beginLog(log: UpdateLog): void {
    log.count[0] = 0;
    this.log = log;
    this.newStates = [];
  }

  override updateEntry(
    row: number,
    action: number,
    estimateIndex: number,
    target: number,
    baseline: number,
  ): void {
    const index = this.log.count[0];
    if (index === this.log.shards.length) this.log = createUpdateLog(2 * index + 64, this.log);
    const { count, shards, records } = this.log;
    const isInsertion = row === NONE || this.estimates.findEntry(row, action) === NONE;
    shards[index] = isInsertion ? INSERTION_SHARD : (row >> SHARD_BLOCK_BITS) % this.shardCount;
    const offset = index * WIDTH;
    records[offset + ROW] = row === NONE ? ~this.newStateIndices[this.decisionCount] : row;
    records[offset + ACTION] = action;
    records[offset + ESTIMATE_INDEX] = estimateIndex;
    records[offset + TARGET] = target;
    records[offset + BASELINE] = baseline;
    count[0] = index + 1;
  }

  /**
   * Applies the records of `shard`, a slice of each log in turn. Estimates favour recent updates, so whole logs in turn
   * would leave them fitted to the scenarios of the last few. Shards other than `INSERTION_SHARD` may run concurrently.
   * @param newStates Indexed by log. Only `INSERTION_SHARD` needs them.
   */
  applyLogs(
    logs: readonly UpdateLog[],
    shard: number,
    newStates: readonly (readonly Observation[])[] = [],
  ): void {
    const sliceSizes = logs.map(({ count }) => count[0] / SLICE_COUNT);
    for (let slice = 0; slice < SLICE_COUNT; slice++) {
      for (let logIndex = 0; logIndex < logs.length; logIndex++) {
        const { shards, records } = logs[logIndex];
        const end = Math.floor((slice + 1) * sliceSizes[logIndex]);
        for (let index = Math.floor(slice * sliceSizes[logIndex]); index < end; index++)
          if (shards[index] === shard) this.applyRecord(records, index * WIDTH, newStates[logIndex]);
      }
    }
  }

  /** Moves the table to shared memory. @returns Its arrays, or `undefined` if it has not grown since the last call. */
  shareStorage(): TableStorage | undefined {
    const { estimates } = this;
    const { cells, slots, usedCellCount } = estimates;
    if (isShared(cells) && isShared(slots)) return undefined;
    if (!isShared(cells)) {
      estimates.cells = new Float64Array(new SharedArrayBuffer(cells.byteLength));
      estimates.cells.set(cells.subarray(0, usedCellCount));
    }
    if (!isShared(slots)) {
      estimates.slots = new Int32Array(new SharedArrayBuffer(slots.byteLength));
      estimates.slots.set(slots);
    }
    return { cells: estimates.cells, slots: estimates.slots };
  }

  /** Uses the table that another thread has shared. Only that thread may apply insertions. */
  attachStorage({ cells, slots }: TableStorage): void {
    this.estimates.cells = cells;
    this.estimates.slots = slots;
  }

  protected override getRow(features: readonly number[], mask: readonly boolean[]): number {
    const row = this.table.findRowOffset(features);
    if (row === NONE)
      this.newStateIndices[this.decisionCount] = this.newStates.push({ features: [...features], mask }) - 1;
    return row;
  }

  /** Anticipates the logged update. Without that, the good result of a rare action would not reach earlier decisions. */
  protected override getUpdatedBackup(decision: Decision, target: number): number {
    const { estimates, rule } = this;
    const backup = super.getUpdatedBackup(decision, target);
    // A rule that draws the estimate to update backs up from the other one.
    if (decision.row === NONE || rule.drawEstimateIndex !== undefined) return backup;
    const { cells } = estimates;
    const entry = estimates.findEntry(decision.row, decision.action);
    const value =
      cells[entry + VALUE] + this.stepSize(cells[entry + VISITS] + 1) * (target - cells[entry + VALUE]);
    return decision.greedy || rule.onPolicy ? value : Math.max(backup, value);
  }

  private applyRecord(records: Float64Array, offset: number, newStates: readonly Observation[]): void {
    let row = records[offset + ROW] | 0;
    if (row < 0) row = this.table.getOrAddRow(newStates[~row].features, newStates[~row].mask);
    const action = records[offset + ACTION] | 0;
    const estimateIndex = records[offset + ESTIMATE_INDEX] | 0;
    super.updateEntry(row, action, estimateIndex, records[offset + TARGET], records[offset + BASELINE]);
  }
}

function isShared({ buffer }: ArrayBufferView): boolean {
  return buffer instanceof SharedArrayBuffer;
}
