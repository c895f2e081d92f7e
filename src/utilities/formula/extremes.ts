import type { Axis } from "../../outcomes/axis.ts";
import { computeBounds, createDomain, type Domain, splitLevels } from "./bounds.ts";
import type { Evaluator } from "./evaluator.ts";
import { type Expression, listAttributeIndices } from "./expression.ts";

/** The number of intervals into which one pass of a line search divides a long axis. */
const INTERVAL_COUNT = 16;
const MAX_SWEEP_COUNT = 8;
const MAX_ENUMERATED_COUNT = 4096;

/**
 * Finds the highest (`direction` 1) or lowest (-1) value of `expression` over the searchable outcomes.
 * The result is exact if it meets the interval bound or the outcomes are few, and otherwise the best of several local searches.
 */
export function findExtremeValue(
  expression: Expression,
  evaluate: Evaluator,
  axes: readonly Axis[],
  direction: 1 | -1,
): number {
  const indices = listAttributeIndices(expression);
  const box = axes.map((axis) => createDomain(axis));
  const computeUpperBound = (): number => {
    const bounds = computeBounds(expression, box);
    return "node" in bounds ? Infinity : direction > 0 ? bounds.max : -bounds.min;
  };
  const upperBound = computeUpperBound();
  const computeScore = (codes: readonly number[]): number => direction * evaluate(codes);
  const createStarts = [
    () => axes.map((axis) => axis.getCode(0)),
    () => axes.map((axis) => axis.getCode(axis.levelCount - 1)),
    () => axes.map((axis) => axis.getCode(Math.floor(axis.levelCount / 2))),
    () => descendByBounds(box, axes, indices, computeUpperBound),
  ];
  let bestScore = -Infinity;
  const isSmall = indices.reduce((count, index) => count * axes[index].levelCount, 1) <= MAX_ENUMERATED_COUNT;
  for (const createStart of createStarts) {
    const search = isSmall && bestScore > -Infinity ? enumerateLevels : climbCoordinates;
    bestScore = Math.max(bestScore, search(createStart(), axes, indices, computeScore));
    if (bestScore >= upperBound || search === enumerateLevels) break;
  }
  return direction * bestScore + 0;
}

/** Returns the highest score of all combinations of levels of the attributes at `indices`. */
function enumerateLevels(
  codes: number[],
  axes: readonly Axis[],
  [index, ...remainingIndices]: readonly number[],
  computeScore: Evaluator,
): number {
  if (index === undefined) return computeScore(codes);
  let bestScore = -Infinity;
  for (let level = 0; level < axes[index].levelCount; level++) {
    codes[index] = axes[index].getCode(level);
    bestScore = Math.max(bestScore, enumerateLevels(codes, axes, remainingIndices, computeScore));
  }
  return bestScore;
}

/** Narrows `box` to one outcome, by keeping the half with the higher bound. Finds a bonus that needs several terms. */
function descendByBounds(
  box: Domain[],
  axes: readonly Axis[],
  indices: readonly number[],
  computeUpperBound: () => number,
): number[] {
  for (const index of indices) {
    while (box[index].firstLevel < box[index].lastLevel) {
      const halves = splitLevels(axes[index], box[index]);
      const [lowBound, highBound] = halves.map((half) => {
        box[index] = half;
        return computeUpperBound();
      });
      box[index] = halves[Number(highBound > lowBound)];
    }
  }
  return box.map(({ firstLevel }, index) => axes[index].getCode(firstLevel));
}

/** Improves one attribute of `codes` at a time, and returns the final score. */
export function climbCoordinates(
  codes: number[],
  axes: readonly Axis[],
  indices: readonly number[],
  computeScore: Evaluator,
): number {
  let score = computeScore(codes);
  for (let sweep = 0, previousScore = -Infinity; sweep < MAX_SWEEP_COUNT && score > previousScore; sweep++) {
    previousScore = score;
    for (const index of indices) score = searchLine(codes, index, axes[index], computeScore, score);
  }
  return score;
}

/** Samples `axis` evenly, then again around the best level, and leaves the best code in `codes`. */
function searchLine(
  codes: number[],
  index: number,
  axis: Axis,
  computeScore: Evaluator,
  score: number,
): number {
  let [bestCode, bestScore] = [codes[index], score];
  for (let first = 0, last = axis.levelCount - 1, step = Infinity; step > 1;) {
    step = Math.ceil((last - first) / INTERVAL_COUNT) || 1;
    let [passLevel, passScore] = [first, -Infinity];
    for (let position = first; position < last + step; position += step) {
      const level = Math.min(position, last);
      codes[index] = axis.getCode(level);
      const levelScore = computeScore(codes);
      if (levelScore > passScore) [passLevel, passScore] = [level, levelScore];
    }
    if (passScore > bestScore) [bestCode, bestScore] = [axis.getCode(passLevel), passScore];
    [first, last] = [Math.max(first, passLevel - step), Math.min(last, passLevel + step)];
  }
  codes[index] = bestCode;
  return bestScore;
}
