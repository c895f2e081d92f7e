import { NONE, ROW } from "./cell-layout.ts";

const { KEY } = ROW;

const INITIAL_SLOT_COUNT = 64;

/**
 * A growable Float64Array with a bump allocator and a hash index of rows by key.
 * Rows are contiguous in insertion order, so the most visited rows share few memory pages.
 */
export class RowStore {
  /** Replaced by a larger array when full. */
  cells: Float64Array;
  /** The number of rows. */
  size = 0;
  private readonly rowWidth: number;
  usedCellCount: number;
  /** A hash table of rows, at most half full. */
  slots: Int32Array = new Int32Array(INITIAL_SLOT_COUNT);
  /** The bounds of the block reserved for new rows. */
  private nextRow = 0;
  private rowsEnd = 0;

  /** @param zeroCellCount The number of leading cells that stay 0, at least 1. */
  constructor(rowWidth: number, zeroCellCount: number) {
    this.rowWidth = rowWidth;
    this.usedCellCount = zeroCellCount;
    this.cells = new Float64Array(zeroCellCount);
  }

  /** Returns the row offset for `key`, or `NONE`. Row offsets never change. */
  findRow(key: number): number {
    return this.slots[this.findSlot(key)];
  }

  /** Returns all row offsets, in unspecified order. */
  listRows(): number[] {
    return [...this.slots.filter((row) => row !== NONE)];
  }

  /** Inserts a zeroed row for a new `key`, and returns its offset. */
  protected insertRow(key: number): number {
    if (2 * ++this.size > this.slots.length) this.rehash();
    if (this.nextRow === this.rowsEnd) {
      this.nextRow = this.allocateCells(this.size * this.rowWidth);
      this.rowsEnd = this.usedCellCount;
    }
    const row = this.nextRow;
    this.nextRow += this.rowWidth;
    this.slots[this.findSlot(key)] = row;
    this.cells[row + KEY] = key;
    return row;
  }

  /** Allocates `count` zeroed cells, and returns the offset of the first. */
  protected allocateCells(count: number): number {
    const start = this.usedCellCount;
    this.usedCellCount += count;
    if (this.usedCellCount > this.cells.length) {
      const grown = new Float64Array(4 * this.usedCellCount);
      grown.set(this.cells.subarray(0, start));
      this.cells = grown;
    }
    return start;
  }

  /** Returns the slot that holds the row of `key`, or else the free slot for that row. */
  private findSlot(key: number): number {
    const { cells, slots } = this;
    const slotMask = slots.length - 1;
    // Fibonacci hashing, of both halves of the key.
    const hash = Math.imul(key ^ Math.imul(key / 2 ** 32, 0x85ebca6b), 0x9e3779b9);
    for (let slot = (hash >>> Math.clz32(slotMask)) & slotMask; ; slot = (slot + 1) & slotMask) {
      if (slots[slot] === NONE || cells[slots[slot] + KEY] === key) return slot;
    }
  }

  private rehash(): void {
    const rows = this.listRows();
    this.slots = new Int32Array(2 * this.slots.length);
    for (const row of rows) this.slots[this.findSlot(this.cells[row + KEY])] = row;
  }
}
