import { InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { ENTRY, LIST, NONE, ROW } from "./cell-layout.ts";
import { RowStore } from "./row-store.ts";

const { LIST_OFFSET, LIST_MAX_VALUE, BEST_ENTRY } = ROW;
const { END, CAPACITY_END, ENTRIES } = LIST;
const { VALUE, ACTION, MEMORY } = ENTRY;

/**
 * The storage of a Q-table. A row has entries only for the actions tried in its state, and caches the best one,
 * so neither memory nor action selection time grows with the number of masked actions.
 */
export class Estimates extends RowStore {
  private readonly actionCount: number;
  /** The number of cells per entry. */
  private readonly entryWidth: number;
  /** The total entry capacity of all rows. */
  private reservedEntryCount = 0;

  constructor(actionCount: number, memorySize: number) {
    super(BEST_ENTRY + MEMORY + memorySize, MEMORY + memorySize);
    this.actionCount = actionCount;
    this.entryWidth = MEMORY + memorySize;
  }

  /** Adds an empty row and returns its offset. @param capacity The initial entry capacity, at least 1. */
  addRow(key: number, capacity: number): number {
    this.reserveEntries(capacity);
    const row = this.insertRow(key);
    this.allocateList(row, capacity - 1);
    this.cells[row + LIST_MAX_VALUE] = -Infinity;
    this.cells[row + BEST_ENTRY + ACTION] = -1;
    return row;
  }

  /** Returns the first entry of `row`, which is the best, or `NONE`. */
  getFirstEntry(row: number): number {
    return this.cells[row + BEST_ENTRY + ACTION] < 0 ? NONE : row + BEST_ENTRY;
  }

  /** Returns the entry after `entry`, or `NONE`. */
  getNextEntry(row: number, entry: number): number {
    const list = this.cells[row + LIST_OFFSET] | 0;
    const nextEntry = entry === row + BEST_ENTRY ? list + ENTRIES : entry + this.entryWidth;
    return nextEntry < this.cells[list + END] ? nextEntry : NONE;
  }

  findEntry(row: number, action: number): number {
    const { cells, entryWidth } = this;
    if (cells[row + BEST_ENTRY + ACTION] === action) return row + BEST_ENTRY;
    const list = cells[row + LIST_OFFSET] | 0;
    for (let entry = list + ENTRIES, end = cells[list + END] | 0; entry < end; entry += entryWidth) {
      if (cells[entry + ACTION] === action) return entry;
    }
    return NONE;
  }

  /** Returns the entry of `action`, adding one if needed, which may replace `cells`. Call `updateBestEntry` after a write. */
  getOrAddEntry(row: number, action: number): number {
    const existing = this.findEntry(row, action);
    return existing === NONE ? this.addEntry(row, action) : existing;
  }

  /** Keeps the best entry first after the value of `entry` changed from `previousValue`. May move entries. */
  updateBestEntry(row: number, entry: number, previousValue: number): void {
    const { cells } = this;
    const value = cells[entry + VALUE];
    if (entry !== row + BEST_ENTRY) this.promoteIfBetter(row, entry);
    else if (value < previousValue && value <= cells[row + LIST_MAX_VALUE]) this.rescanBestEntry(row);
  }

  /** Returns the highest-valued entry whose action is legal, or `NONE`. */
  findBestEntry(row: number, mask: readonly boolean[]): number {
    const action = this.cells[row + BEST_ENTRY + ACTION] | 0;
    if (action < 0) return NONE;
    return mask[action] === true ? row + BEST_ENTRY : this.findBestEntryBy(VALUE, row, mask);
  }

  /** Like `findBestEntry`, for the estimate at `offset` in each entry. The next cell, its count, must reach `minCount`. */
  findBestEntryBy(offset: number, row: number, mask: readonly boolean[], minCount = 1): number {
    const { cells } = this;
    let bestEntry = NONE;
    for (let entry = this.getFirstEntry(row); entry !== NONE; entry = this.getNextEntry(row, entry)) {
      if (!mask[cells[entry + ACTION] | 0] || cells[entry + offset + 1] < minCount) continue;
      if (bestEntry === NONE || this.isBetterEntry(offset, entry, bestEntry)) bestEntry = entry;
    }
    return bestEntry;
  }

  /** Returns the action of the best legal entry, or -1. */
  findBestAction(row: number, mask: readonly boolean[]): number {
    const bestEntry = this.findBestEntry(row, mask);
    return bestEntry === NONE ? -1 : this.cells[bestEntry + ACTION] | 0;
  }

  /** Compares the estimates at `offset`. Ties go to the lower action index. */
  private isBetterEntry(offset: number, entry: number, other: number): boolean {
    const { cells } = this;
    if (cells[entry + offset] !== cells[other + offset]) return cells[entry + offset] > cells[other + offset];
    return cells[entry + ACTION] < cells[other + ACTION];
  }

  /** Swaps a list entry with the best entry if the former is better, and updates `LIST_MAX_VALUE`. */
  private promoteIfBetter(row: number, entry: number): void {
    const { cells, entryWidth } = this;
    if (this.isBetterEntry(VALUE, entry, row + BEST_ENTRY)) {
      for (let offset = 0; offset < entryWidth; offset++) {
        const cell = cells[entry + offset];
        cells[entry + offset] = cells[row + BEST_ENTRY + offset];
        cells[row + BEST_ENTRY + offset] = cell;
      }
    }
    if (cells[entry + VALUE] > cells[row + LIST_MAX_VALUE])
      cells[row + LIST_MAX_VALUE] = cells[entry + VALUE];
  }

  private rescanBestEntry(row: number): void {
    const { cells, entryWidth } = this;
    const list = cells[row + LIST_OFFSET] | 0;
    cells[row + LIST_MAX_VALUE] = -Infinity;
    for (let entry = list + ENTRIES, end = cells[list + END] | 0; entry < end; entry += entryWidth) {
      if (cells[entry + VALUE] >= cells[row + LIST_MAX_VALUE]) this.promoteIfBetter(row, entry);
    }
  }

  private addEntry(row: number, action: number): number {
    let entry = row + BEST_ENTRY;
    if (this.getFirstEntry(row) !== NONE) {
      const list = this.ensureListCapacity(row);
      entry = this.cells[list + END] | 0;
      this.cells[list + END] += this.entryWidth;
    }
    this.cells[entry + ACTION] = action;
    return entry;
  }

  /** Returns the list of `row`, reallocated with about double the capacity if full. */
  private ensureListCapacity(row: number): number {
    const oldList = this.cells[row + LIST_OFFSET] | 0;
    const end = this.cells[oldList + END];
    if (end < this.cells[oldList + CAPACITY_END]) return oldList;
    const entryCount = (end - oldList - ENTRIES) / this.entryWidth;
    const capacity = Math.min(this.actionCount - 1, 2 * entryCount + 1) | 0;
    this.reserveEntries((capacity - entryCount) | 0);
    const list = this.allocateList(row, capacity);
    this.cells.copyWithin(list + ENTRIES, oldList + ENTRIES, end);
    this.cells[list + END] += entryCount * this.entryWidth;
    return list;
  }

  private allocateList(row: number, capacity: number): number {
    const list = this.allocateCells(ENTRIES + capacity * this.entryWidth);
    this.cells[row + LIST_OFFSET] = list;
    this.cells[list + END] = list + ENTRIES;
    this.cells[list + CAPACITY_END] = list + ENTRIES + capacity * this.entryWidth;
    return list;
  }

  private reserveEntries(entryCount: number): void {
    // The ACTION cell does not count toward the limit.
    const cellCount = (this.reservedEntryCount + entryCount) * (this.entryWidth - 1);
    if (cellCount > LIMITS.tableCells) throw createTableFullError(LIMITS.tableCells, "numbers");
    this.reservedEntryCount += entryCount;
  }
}

/** Creates the error for a Q-table that has reached `limit`, counted in `unit`. */
export function createTableFullError(limit: number, unit: string): InputError {
  return new InputError(
    `the Q-table has reached its limit of ${limit.toLocaleString("en")} ${unit}; use a coarser observation`,
  );
}
