import type { Axis } from "../outcomes/axis.ts";
import { type AdditiveUtility, computeOuterSum } from "../utilities/additive.ts";
import { computeFront, downsampleFront, type Front, type FrontCandidates } from "./front.ts";

/** Limit on the sums over all attributes, which bounds the worst case to a fraction of a second. */
const MAX_TOTAL_SUMS = 4_000_000;
const MAX_SUMS_PER_MERGE = 500_000;
/** An attribute with more levels is sampled at this many, evenly spaced. */
const MAX_LEVEL_COUNT = 100_001;

/**
 * Computes the front of two additive utilities, one attribute at a time. A dominated partial outcome stays
 * dominated whatever the other attributes add, so each step keeps only the front of the partial outcomes.
 */
export function mergeFront(a: AdditiveUtility, b: AdditiveUtility): Front {
  const { axes } = a.space;
  const maxSumCount = Math.min(MAX_SUMS_PER_MERGE, Math.floor(MAX_TOTAL_SUMS / axes.length));
  let front: Front = { first: Float64Array.of(0), second: Float64Array.of(0), load() {}, exact: true };
  for (const attribute of listSummationOrder(axes)) {
    const fullAttributeFront = computeAttributeFront(a, b, attribute);
    const values = downsampleFront(
      fullAttributeFront,
      Math.floor(Math.max(Math.sqrt(maxSumCount), maxSumCount / front.first.length)),
    );
    const parts = downsampleFront(front, Math.floor(maxSumCount / values.first.length));
    front = computeFront(combineCandidates(parts, values), parts.exact && values.exact);
  }
  const first = front.first.map((total) => Math.min(total, a.cap));
  const second = front.second.map((total) => Math.min(total, b.cap));
  return computeFront({ first, second, load: front.load }, front.exact);
}

/** Lists the attributes in the order in which `AdditiveUtility` sums them, so that totals are bit-identical. */
export function listSummationOrder(axes: readonly Axis[]): number[] {
  return [...axes.keys()].sort((i, j) => Number(axes[i].isBinned) - Number(axes[j].isBinned));
}

/** Returns the level at `index` in an evenly spaced sample of `count` levels of `axis`. */
export function getSampledLevel({ levelCount }: Axis, count: number, index: number): number {
  // The last two levels are always sampled: for an optional attribute they are the highest value and absence.
  return index >= count - 2
    ? levelCount - count + index
    : Math.round(index * ((levelCount - 2) / (count - 2)));
}

function computeAttributeFront(a: AdditiveUtility, b: AdditiveUtility, attribute: number): Front {
  const axis = a.space.axes[attribute];
  const count = Math.min(axis.levelCount, MAX_LEVEL_COUNT);
  const getLevel = (index: number): number => getSampledLevel(axis, count, index);
  const computeContributions = (utility: AdditiveUtility): Float64Array =>
    new Float64Array(count).map((_, index) =>
      utility.computeContribution(attribute, axis.getCode(getLevel(index))),
    );
  return computeFront(
    {
      first: computeContributions(a),
      second: computeContributions(b),
      load: (index, builder) => builder.setLevel(attribute, getLevel(index)),
    },
    count === axis.levelCount && !axis.isContinuous,
  );
}

/** Returns the Cartesian product of `parts` and `values`, with summed utilities. */
function combineCandidates(parts: FrontCandidates, values: FrontCandidates): FrontCandidates {
  const { load: loadPart } = parts;
  const { load: loadValue } = values;
  const count = values.first.length;
  return {
    first: computeOuterSum(parts.first, values.first),
    second: computeOuterSum(parts.second, values.second),
    load(index, builder) {
      loadPart(Math.floor(index / count), builder);
      loadValue(index % count, builder);
    },
  };
}
