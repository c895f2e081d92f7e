import { getOrCompute } from "../cache.ts";
import type { Axis } from "../outcomes/axis.ts";
import type { Outcome } from "../outcomes/outcome.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import type { Utility } from "../utilities/utility.ts";

/** A numeric attribute with more levels is searched at a round stride, so that offers have round values. */
const MAX_VALUE_COUNT = 250;

/** The searched values of an attribute, in ascending order of code. */
interface SearchGrid {
  readonly levels: readonly number[];
  readonly codes: readonly number[];
}

const gridByAxis = new WeakMap<Axis, SearchGrid>();

/** Finds an offer by moving a few terms of an earlier one toward requested values, as people do. It needs no offer index. */
export class ConcessionSearch {
  private readonly utility: Utility;
  private readonly builder: OutcomeBuilder;

  constructor(utility: Utility) {
    this.utility = utility;
    this.builder = new OutcomeBuilder(utility.space);
  }

  /**
   * Moves the terms that go furthest for the utility that they cost. No term moves past its goal or raises the utility.
   * @param goalCodes The requested code of each attribute.
   * @returns An outcome worth at least `target`, or `base` if no term can move.
   */
  findOffer(base: Outcome, goalCodes: readonly number[], target: number, maxChangedCount: number): Outcome {
    const { builder, utility } = this;
    const { axes } = utility.space;
    builder.copyOutcome(base);
    let currentUtility = base.getUtility(utility);
    let changedCount = 0;
    for (; changedCount < maxChangedCount; changedCount++) {
      let bestScore = -1;
      let bestAttribute = -1;
      let bestLevel = 0;
      for (let attribute = 0; attribute < axes.length; attribute++) {
        const code = base.codes[attribute];
        if (builder.codes[attribute] !== code || code === goalCodes[attribute]) continue;
        const { level, progress } = this.findFurthestLevel(attribute, goalCodes[attribute], target);
        if (progress > 0) builder.setLevel(attribute, level);
        const cost = currentUtility - utility.of(builder);
        builder.copyAttribute(attribute, base);
        // The last change is the one that comes closest to the target.
        const score = changedCount + 1 === maxChangedCount ? cost : progress / cost;
        if (progress > 0 && cost >= 0 && score > bestScore)
          [bestScore, bestAttribute, bestLevel] = [score, attribute, level];
      }
      if (bestAttribute < 0) break;
      builder.setLevel(bestAttribute, bestLevel);
      currentUtility = utility.of(builder);
    }
    return changedCount === 0 ? base : builder.buildOutcome();
  }

  /** Bisects between the builder's value and `goalCode`. `progress` is from 0, if no level meets `target`, to 1. */
  private findFurthestLevel(
    attribute: number,
    goalCode: number,
    target: number,
  ): { level: number; progress: number } {
    const { builder, utility } = this;
    const axis = utility.space.axes[attribute];
    const { levels, codes } = getOrCompute(gridByAxis, axis, createSearchGrid);
    const code = builder.codes[attribute];
    const direction = goalCode > code ? 1 : -1;
    const start = findIndexBefore(codes, code, direction);
    const goal = findIndexBefore(codes, goalCode, direction);
    let feasible = start;
    for (let infeasible = goal + direction, index = goal; index !== feasible;) {
      builder.setLevel(attribute, levels[index]);
      if (utility.of(builder) >= target) feasible = index;
      else infeasible = index;
      index = feasible + Math.trunc((infeasible - feasible) / 2);
    }
    const span = axis.attribute.type === "choice" ? Math.abs(goal - start) : codes.length - 1;
    return { level: levels[feasible], progress: Math.abs(feasible - start) / (span || 1) };
  }
}

/** Returns the index of the last of the ascending `codes` that does not lie past `code` in `direction`. */
function findIndexBefore(codes: readonly number[], code: number, direction: number): number {
  let from = 0;
  for (let to = codes.length; from < to;) {
    const middle = (from + to) >> 1;
    if (direction > 0 ? codes[middle] <= code : codes[middle] < code) from = middle + 1;
    else to = middle;
  }
  return direction > 0 ? from - 1 : from;
}

function createSearchGrid(axis: Axis): SearchGrid {
  const { optional = false, type } = axis.attribute;
  const lastLevel = axis.levelCount - (optional ? 2 : 1);
  let stride = 1;
  for (let step = 0; type !== "choice" && lastLevel / stride > MAX_VALUE_COUNT; step++)
    stride *= step % 3 === 1 ? 2.5 : 2;
  // An absent value has the last level and the lowest code.
  const levels = optional ? [lastLevel + 1] : [];
  for (let level = 0; level < lastLevel; level += stride) levels.push(level);
  levels.push(lastLevel);
  return { levels, codes: levels.map((level) => axis.getCode(level)) };
}
