import { InputError, withErrorContext } from "../errors.ts";
import type { Attribute } from "../outcomes/attribute.ts";
import { ABSENT } from "../outcomes/axis.ts";
import type { EncodedOutcome } from "../outcomes/outcome.ts";
import { formatAttributeContext, type OutcomeSpace } from "../outcomes/outcome-space.ts";
import type { Utility } from "./utility.ts";

/** One attribute's contribution to a utility: `weight` times the score of the attribute's value. */
export interface Term {
  readonly weight: number;
  /**
   * Pairs of code and score, in ascending order of code. Scores are interpolated linearly between the pairs
   * and constant outside them. A choice's code is its index, and a boolean's is 0 or 1.
   */
  readonly scores: readonly (readonly [code: number, score: number])[];
  /** The score of an omitted optional attribute. @defaultValue 0 */
  readonly absent?: number;
}

export interface AdditiveDefinition {
  readonly type: "additive";
  /** One for each attribute, in order. */
  readonly terms: readonly Term[];
  /** The upper bound on the utility. @defaultValue no cap */
  readonly cap?: number;
}

export class AdditiveUtility implements Utility {
  readonly space: OutcomeSpace;
  readonly cap: number;
  private readonly terms: readonly Term[];
  /** Each cell's contribution; 0 for binned attributes, whose cells hold several values. */
  private readonly table: Float64Array;
  private readonly binnedAttributeIndices: number[] = [];

  constructor(space: OutcomeSpace, { terms, cap = Number.POSITIVE_INFINITY }: AdditiveDefinition) {
    if (terms.length !== space.axes.length) {
      throw new InputError(`the utility has ${terms.length} terms for ${space.axes.length} attributes`);
    }
    this.space = space;
    this.terms = terms;
    this.cap = cap;
    this.table = new Float64Array(space.cellCount);
    space.axes.forEach((axis, attributeIndex) => {
      validateTerm(axis.attribute, terms[attributeIndex]);
      if (axis.isBinned) this.binnedAttributeIndices.push(attributeIndex);
      for (let level = 0; !axis.isBinned && level < axis.levelCount; level++) {
        this.table[space.cellOffsets[attributeIndex] + level] = this.computeContribution(
          attributeIndex,
          axis.getCode(level),
        );
      }
    });
  }

  /** A cap that only rounding error reaches makes no outcomes equal. False if an attribute is binned, as `table` omits it. */
  get isSeparable(): boolean {
    const { cellOffsets } = this.space;
    let maxSum = 0;
    for (const [i, offset] of cellOffsets.entries())
      maxSum += Math.max(...this.table.subarray(offset, cellOffsets[i + 1]));
    return this.binnedAttributeIndices.length === 0 && maxSum < this.cap + 1e-12;
  }

  of({ cells, codes }: EncodedOutcome): number {
    const { table, binnedAttributeIndices } = this;
    let sum = 0;
    for (let i = 0; i < cells.length; i++) sum += table[cells[i]];
    for (let i = 0; i < binnedAttributeIndices.length; i++)
      sum += this.computeContribution(binnedAttributeIndices[i], codes[binnedAttributeIndices[i]]);
    return Math.min(sum, this.cap);
  }

  /** Sums the attributes in the order of `of`, so that the results are bit-identical. */
  listUtilities(): Float64Array | undefined {
    if (this.binnedAttributeIndices.length > 0) return undefined;
    const { cellOffsets } = this.space;
    let sums: Float64Array = Float64Array.of(0);
    for (const [i, offset] of cellOffsets.entries())
      sums = computeOuterSum(sums, this.table.subarray(offset, cellOffsets[i + 1]));
    return this.cap === Infinity ? sums : sums.map((sum) => Math.min(sum, this.cap));
  }

  /** Computes the weighted score of `code` for the attribute at `attributeIndex`. */
  computeContribution(attributeIndex: number, code: number): number {
    const { weight, scores, absent = 0 } = this.terms[attributeIndex];
    return weight * (code === ABSENT ? absent : interpolateScore(scores, code));
  }
}

/** Computes the sum of each row and each column, with the column changing fastest. */
export function computeOuterSum(rows: Float64Array, columns: Float64Array): Float64Array {
  const totals = new Float64Array(rows.length * columns.length);
  for (let row = 0, index = 0; row < rows.length; row++) {
    for (let column = 0; column < columns.length; column++) totals[index++] = rows[row] + columns[column];
  }
  return totals;
}

function interpolateScore(scores: Term["scores"], code: number): number {
  let low = 0;
  let high = scores.length - 1;
  if (code <= scores[low][0]) return scores[low][1];
  if (code >= scores[high][0]) return scores[high][1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (scores[middle][0] <= code) low = middle;
    else high = middle;
  }
  const lowPoint = scores[low];
  const highPoint = scores[high];
  return lowPoint[1] + ((highPoint[1] - lowPoint[1]) * (code - lowPoint[0])) / (highPoint[0] - lowPoint[0]);
}

function validateTerm(attribute: Attribute, { weight, scores, absent = 0 }: Term): void {
  withErrorContext(formatAttributeContext(attribute), () => {
    if (scores.length === 0) throw new InputError("expected at least 1 score, got 0");
    const nonFinite = [weight, absent, ...scores.flat()].filter((value) => !Number.isFinite(value));
    if (nonFinite.length > 0) throw new InputError(`weight and scores must be finite, got ${nonFinite[0]}`);
    const unsorted = scores.find(([code], i) => i > 0 && code <= scores[i - 1][0]);
    if (unsorted)
      throw new InputError(`scores must be in strictly ascending order of value; ${unsorted[0]} is not`);
  });
}
