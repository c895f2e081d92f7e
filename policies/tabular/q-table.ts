import type { Observation } from "../../envs/core/env.ts";
import type { MultiDiscrete } from "../../envs/core/spaces.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import type { ActionEstimate, Model } from "../model.ts";
import { ENTRY, NONE, ROW } from "./cell-layout.ts";
import { createTableFullError, Estimates } from "./estimates.ts";

const { KEY, TOTAL_VISITS, BASELINE } = ROW;
const { VALUE, VISITS, ACTION, MEMORY } = ENTRY;

/** The estimates of one state. `values` and `visits` are indexed by action. */
export interface QTableRow {
  readonly state: readonly number[];
  /** The expected return. Meaningless where `visits` is 0. */
  readonly values: number[];
  readonly visits: number[];
  /** The update rule's extra state: `QTable.memorySize` numbers per action, in pairs of estimate and count. */
  readonly memory: number[];
}

/** A row in training form: the estimates are stored minus `baseline`, the mean baseline of the row's episodes. */
export interface CheckpointRow extends QTableRow {
  readonly baseline: number;
}

/** A `QTableRow` also lists untried actions. All rows together may reach this multiple of `LIMITS.tableCells`. */
const MAX_PADDING_FACTOR = 4;

/** A trained policy ignores estimates with fewer visits, so that one exploratory outlier cannot decide. */
export const MIN_VISIT_COUNT = 5;

/** A sparse Q-table. Only visited states are stored, so a large observation space has no cost by itself. */
export class QTable implements Model {
  readonly kind = "table";
  readonly outputs = "values";
  readonly actionCount: number;
  readonly memorySize: number;
  readonly estimates: Estimates;
  private readonly observationSpace: MultiDiscrete;
  private readonly radices: readonly number[];
  private readonly maxRowCount: number;

  constructor(observationSpace: MultiDiscrete, actionCount: number, memorySize = 0) {
    this.actionCount = actionCount;
    this.memorySize = memorySize;
    this.estimates = new Estimates(actionCount, memorySize);
    this.observationSpace = observationSpace;
    this.radices = observationSpace.features.map((feature) => feature.size);
    this.maxRowCount = Math.floor(
      (MAX_PADDING_FACTOR * LIMITS.tableCells) / (actionCount * (2 + memorySize)),
    );
    if (!Number.isSafeInteger(this.radices.reduce((product, radix) => product * radix, 1))) {
      throw new InputError("the observation space has more than 2^53 states, the limit of a Q-table");
    }
  }

  /** The number of visited states. */
  get size(): number {
    return this.estimates.size;
  }

  /** Returns a copy of every row, sorted by state. */
  rows(): QTableRow[] {
    return this.getSortedRowOffsets().map((row) => this.copyRow(row));
  }

  /** Like `rows`, but in training form, so that a table that loads the result resumes learning exactly. */
  getCheckpointRows(): CheckpointRow[] {
    const { cells } = this.estimates;
    return this.getSortedRowOffsets().map((row) => ({
      ...this.copyRow(row, 0),
      baseline: cells[row + BASELINE],
    }));
  }

  /** Returns a copy of the row of `state`, or `undefined` if `state` was not visited. */
  findRow(state: readonly number[]): QTableRow | undefined {
    const row = this.findRowOffset(state);
    return row === NONE ? undefined : this.copyRow(row);
  }

  /** Returns the row offset of `state` in `estimates`, or `NONE`. */
  findRowOffset(state: readonly number[]): number {
    return this.estimates.findRow(this.encodeState(state));
  }

  /** Returns the row offset of `state`, adding a row with capacity for the actions in `mask` if needed. */
  getOrAddRow(state: readonly number[], mask?: readonly boolean[]): number {
    const row = this.findRowOffset(state);
    return row === NONE ? this.addRow(state, mask) : row;
  }

  /** Returns the greedy action, or -1 if no legal action was tried in this state. */
  bestAction({ features, mask }: Observation): number {
    const row = this.findRowOffset(features);
    return row === NONE ? -1 : this.estimates.findBestAction(row, mask);
  }

  /** Returns the best legal action with at least `MIN_VISIT_COUNT` visits, or -1 to leave the decision to the fallback. */
  selectAction({ features, mask }: Observation): number {
    const { estimates } = this;
    const row = this.findRowOffset(features);
    let entry = row === NONE ? NONE : estimates.findBestEntry(row, mask);
    if (entry !== NONE && estimates.cells[entry + VISITS] < MIN_VISIT_COUNT)
      entry = estimates.findBestEntryBy(VALUE, row, mask, MIN_VISIT_COUNT);
    return entry === NONE ? -1 : estimates.cells[entry + ACTION] | 0;
  }

  getActionValues({ features, mask }: Observation): ActionEstimate[] {
    const row = this.findRow(features);
    return mask.map((_, action) => getActionEstimate(row, action));
  }

  /** Copies `rows` into the table. Their `memory` is ignored if `memorySize` is 0. */
  loadRows(rows: readonly (QTableRow & Partial<CheckpointRow>)[]): this {
    const { estimates } = this;
    for (const { state, values, visits, memory, baseline = 0 } of rows) {
      const isTried = visits.map((count) => count > 0);
      const row = this.getOrAddRow(state, isTried);
      estimates.cells[row + BASELINE] = baseline;
      for (let action = 0; action < this.actionCount; action++) {
        if (!isTried[action]) continue;
        const entry = estimates.getOrAddEntry(row, action);
        const { cells } = estimates;
        const previousValue = cells[entry + VALUE];
        cells[entry + VALUE] = values[action];
        // A checkpoint's rows replace those of an initial policy.
        cells[row + TOTAL_VISITS] += visits[action] - cells[entry + VISITS];
        cells[entry + VISITS] = visits[action];
        for (let offset = 0; offset < this.memorySize; offset++)
          cells[entry + MEMORY + offset] = memory[action * this.memorySize + offset];
        estimates.updateBestEntry(row, entry, previousValue);
      }
    }
    return this;
  }

  private addRow(state: readonly number[], mask: readonly boolean[] | undefined): number {
    // An out-of-range state would have the key of another state.
    if (!this.observationSpace.contains(state))
      throw new InputError(`the features ${formatValue(state)} are outside the observation space`);
    if (this.size >= this.maxRowCount) throw createTableFullError(this.maxRowCount, "states");
    let capacity = this.actionCount;
    for (let action = 0; mask !== undefined && action < this.actionCount; action++)
      if (!mask[action]) capacity--;
    return this.estimates.addRow(this.encodeState(state), Math.max(1, capacity));
  }

  private getSortedRowOffsets(): number[] {
    const { cells } = this.estimates;
    return this.estimates.listRows().sort((a, b) => cells[a + KEY] - cells[b + KEY]);
  }

  private copyRow(row: number, baseline = this.estimates.cells[row + BASELINE]): QTableRow {
    const { estimates, actionCount } = this;
    const { cells } = estimates;
    const [values, visits, memory] = [1, 1, this.memorySize].map((cellsPerAction) =>
      new Array<number>(actionCount * cellsPerAction).fill(0),
    );
    for (
      let entry = estimates.getFirstEntry(row);
      entry !== NONE;
      entry = estimates.getNextEntry(row, entry)
    ) {
      const action = cells[entry + ACTION];
      values[action] = cells[entry + VALUE] + baseline;
      visits[action] = cells[entry + VISITS];
      for (let offset = 0; offset < this.memorySize; offset++) {
        const cell = entry + MEMORY + offset;
        memory[action * this.memorySize + offset] =
          offset % 2 === 0 && cells[cell + 1] > 0 ? cells[cell] + baseline : cells[cell];
      }
    }
    return { state: this.decodeState(cells[row + KEY]), values, visits, memory };
  }

  private encodeState(state: readonly number[]): number {
    const { radices } = this;
    let key = 0;
    for (let i = 0; i < radices.length; i++) key = key * radices[i] + state[i];
    return key;
  }

  private decodeState(key: number): number[] {
    const state = [...this.radices];
    for (let i = state.length - 1, remainder = key; i >= 0; i--) {
      // A state of floating-point numbers would deoptimise every look-up.
      state[i] = (remainder % this.radices[i]) | 0;
      remainder = (remainder - state[i]) / this.radices[i];
    }
    return state;
  }
}

/** Returns the highest-valued legal action that was tried, or -1. Ties go to the lower action index. */
export function findGreedyAction({ values, visits }: QTableRow, mask: readonly boolean[]): number {
  let best = -1;
  for (let action = 0; action < mask.length; action++) {
    if (mask[action] && visits[action] > 0 && (best < 0 || values[action] > values[best])) best = action;
  }
  return best;
}

/** Returns the action that summaries show for a row: the best one with enough visits to decide, or else the best one tried. */
export function getLeadingAction(row: QTableRow): number {
  const isReliable = row.visits.map((count) => count >= MIN_VISIT_COUNT);
  return findGreedyAction(row, isReliable.includes(true) ? isReliable : row.visits.map(Boolean));
}

/** Returns a row's estimate for `action`. A missing row has no visits. */
export function getActionEstimate(row: QTableRow | undefined, action: number): ActionEstimate {
  return row?.visits[action]
    ? { value: row.values[action], visits: row.visits[action] }
    : { value: null, visits: 0 };
}
