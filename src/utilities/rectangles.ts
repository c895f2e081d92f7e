import { formatValue, InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { EncodedOutcome } from "../outcomes/outcome.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import type { Utility } from "./utility.ts";

/** An inclusive range of codes for the attribute whose index is `attribute`. */
export interface Bound {
  readonly attribute: number;
  readonly min: number;
  readonly max: number;
}

export interface Rectangle {
  readonly utility: number;
  readonly bounds: readonly Bound[];
  /** If true, `utility` applies when any bound fails, instead of when all hold. @defaultValue false */
  readonly excludes?: boolean;
}

/** The sum, minimum or maximum of the rectangles' contributions and the weighted child groups. */
export interface RectangleGroup {
  readonly aggregation: "sum" | "min" | "max";
  readonly rectangles: readonly Rectangle[];
  readonly children?: readonly { readonly weight: number; readonly group: RectangleGroup }[];
}

/** A non-linear utility: the root group's total divided by `scale`, capped at 1. */
export interface RectanglesDefinition {
  readonly type: "rectangles";
  readonly root: RectangleGroup;
  readonly scale: number;
}

/** A group whose rectangles are a range of bits. */
interface CompiledGroup {
  readonly aggregation: RectangleGroup["aggregation"];
  readonly weight: number;
  readonly startBit: number;
  readonly endBit: number;
  readonly children: readonly CompiledGroup[];
}

/** Assigns each rectangle a bit and each cell a mask, so one AND per attribute tests 32 rectangles. */
export class RectanglesUtility implements Utility {
  readonly space: OutcomeSpace;
  private readonly scale: number;
  private readonly root: CompiledGroup;
  /** By rectangle. */
  readonly utilities: Float64Array;
  /** Set by `tabulateSums`: for each byte of a mask and each of its 256 values, the sum of the rectangles' utilities. */
  byteSums: Int32Array | undefined;
  /** Indexed by word, then cell: the bits of the rectangles that contain the cell's value. */
  private readonly masks: Int32Array;
  private readonly excludeMask: Int32Array;
  /** Bounds on binned attributes, whose cells hold several values. */
  private readonly binnedBounds: (Bound & { readonly bit: number })[] = [];
  private readonly activeMask: Int32Array;

  constructor(space: OutcomeSpace, { root, scale }: RectanglesDefinition) {
    if (!(scale > 0 && Number.isFinite(scale))) {
      throw new InputError(`the rectangles' scale (maximum total) must be above 0, got ${scale}`);
    }
    const rectangles: Rectangle[] = [];
    this.space = space;
    this.scale = scale;
    this.root = flattenGroup(root, 1, rectangles);
    if (rectangles.length > LIMITS.rectangles) {
      throw new InputError(`expected at most ${LIMITS.rectangles} rectangles, got ${rectangles.length}`);
    }
    const wordCount = Math.ceil(rectangles.length / 32);
    this.utilities = Float64Array.from(rectangles, (rectangle) => rectangle.utility);
    const nonFinite = this.utilities.find((utility) => !Number.isFinite(utility));
    if (nonFinite !== undefined) throw new InputError(`rectangle utility must be finite, got ${nonFinite}`);
    this.masks = new Int32Array(wordCount * space.cellCount).fill(-1);
    this.excludeMask = new Int32Array(wordCount);
    this.activeMask = new Int32Array(wordCount);
    rectangles.forEach(({ bounds, excludes }, bit) => {
      if (excludes) this.excludeMask[bit >> 5] |= 1 << bit;
      for (const bound of bounds) this.compileBound(bound, bit);
    });
  }

  of({ cells, codes }: EncodedOutcome): number {
    const { masks, activeMask, binnedBounds } = this;
    for (let word = 0; word < activeMask.length; word++) {
      const rowOffset = word * this.space.cellCount;
      let insideMask = -1;
      for (let i = 0; i < cells.length; i++) insideMask &= masks[rowOffset + cells[i]];
      activeMask[word] = insideMask;
    }
    for (let i = 0; i < binnedBounds.length; i++) {
      const bound = binnedBounds[i];
      if (!isWithinBound(bound, codes[bound.attribute])) activeMask[bound.bit >> 5] &= ~(1 << bound.bit);
    }
    for (let word = 0; word < activeMask.length; word++) activeMask[word] ^= this.excludeMask[word];
    return Math.min(1, this.computeTotal(this.root) / this.scale);
  }

  private computeTotal({ aggregation, startBit, endBit, children }: CompiledGroup): number {
    const { activeMask, utilities } = this;
    if (startBit === endBit && children.length === 0) return 0;
    let total = aggregation === "min" ? Infinity : -Infinity;
    if (aggregation === "sum") total = this.sumActiveUtilities(startBit, endBit);
    else
      for (let bit = startBit; bit < endBit; bit++)
        total = aggregateValue(aggregation, total, ((activeMask[bit >> 5] >>> bit) & 1) * utilities[bit]);
    for (const child of children)
      total = aggregateValue(aggregation, total, child.weight * this.computeTotal(child));
    return total;
  }

  /** Adds the utilities of the active rectangles in order, and visits no other. */
  private sumActiveUtilities(startBit: number, endBit: number): number {
    const { activeMask, utilities, byteSums } = this;
    let total = 0;
    for (let firstBit = startBit & ~31; firstBit < endBit; firstBit += 32) {
      let bits = activeMask[firstBit >> 5];
      if (firstBit < startBit) bits &= -1 << startBit;
      if (endBit - firstBit < 32) bits &= ~(-1 << endBit);
      if (byteSums)
        for (let row = firstBit << 5; bits !== 0; bits >>>= 8, row += 256)
          total += byteSums[row + (bits & 255)];
      else for (; bits !== 0; bits &= bits - 1) total += utilities[firstBit + 31 - Math.clz32(bits & -bits)];
    }
    return total;
  }

  private compileBound(bound: Bound, bit: number): void {
    const { axes, cellOffsets: firstCells, cellCount } = this.space;
    const axis = axes[bound.attribute];
    if (axis === undefined || Number.isNaN(bound.max - bound.min)) {
      throw new InputError(
        `a bound requires an attribute index below ${axes.length} and numeric min and max, got ${formatValue(bound)}`,
      );
    }
    if (axis.isBinned)
      this.binnedBounds.push({ attribute: bound.attribute, min: bound.min, max: bound.max, bit });
    const rowOffset = (bit >> 5) * cellCount + firstCells[bound.attribute];
    for (let level = 0; !axis.isBinned && level < axis.levelCount; level++) {
      if (!isWithinBound(bound, axis.getCode(level))) this.masks[rowOffset + level] &= ~(1 << bit);
    }
  }
}

/**
 * Speeds up `utility` for a long search, at 128 bytes for each rectangle. It applies only if the rectangles' utilities
 * are small integers, whose sum is exact in any order, so it never changes a result.
 */
export function tabulateSums(utility: RectanglesUtility): void {
  const { utilities } = utility;
  if (utilities.some((value) => value !== (value << 4) >> 4)) return;
  const sums = new Int32Array(1024 * Math.ceil(utilities.length / 32));
  // An entry is that of the same byte without its lowest bit, plus that bit's rectangle.
  for (let i = 0; i < sums.length; i++)
    if (i & 255) sums[i] = sums[i & (i - 1)] + (utilities[(i >> 8) * 8 + 31 - Math.clz32(i & -i)] ?? 0);
  utility.byteSums = sums;
}

function isWithinBound({ min, max }: Bound, code: number): boolean {
  return code >= min && code <= max;
}

function aggregateValue(aggregation: CompiledGroup["aggregation"], total: number, value: number): number {
  if (aggregation === "sum") return total + value;
  return aggregation === "min" ? Math.min(total, value) : Math.max(total, value);
}

/** Appends the rectangles of `group` and its descendants to `rectangles`, and returns their bit ranges. */
function flattenGroup(group: RectangleGroup, weight: number, rectangles: Rectangle[]): CompiledGroup {
  if (!Number.isFinite(weight)) throw new InputError(`group weight must be finite, got ${weight}`);
  const startBit = rectangles.length;
  for (const rectangle of group.rectangles) rectangles.push(rectangle);
  const endBit = rectangles.length;
  const children = (group.children ?? []).map((child) => flattenGroup(child.group, child.weight, rectangles));
  return { aggregation: group.aggregation, weight, startBit, endBit, children };
}
