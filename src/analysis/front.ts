import type { OutcomeListing } from "../offer-search/outcome-listing.ts";
import { sortDescending } from "../offer-search/sort.ts";
import type { Outcome } from "../outcomes/outcome.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";

/** Indexed complete or partial outcomes, with their utilities for the first and the second side. */
export interface FrontCandidates {
  readonly first: Float64Array;
  readonly second: Float64Array;
  readonly load: OutcomeListing["loadOutcome"];
}

/** Non-dominated candidates, in ascending order of `first` and so in descending order of `second`. */
export interface Front extends FrontCandidates {
  /** Whether the computation covered every outcome. */
  readonly exact: boolean;
}

/** Computes the Pareto front of `candidates`. Points within `tolerance` are equal, and only one is kept. */
export function computeFront(candidates: FrontCandidates, exact: boolean, tolerance = 0): Front {
  const { first, second } = candidates;
  const order = sortDescending(first).indices;
  const selectedIndices: number[] = [];
  let lastIndex = -1;
  for (let rank = 0; rank < order.length; rank++) {
    const index = order[rank];
    if (lastIndex >= 0 && second[index] <= second[lastIndex] + tolerance) continue;
    if (lastIndex >= 0 && first[index] >= first[lastIndex] - tolerance) selectedIndices.pop();
    selectedIndices.push(index);
    lastIndex = index;
  }
  return selectCandidates(candidates, selectedIndices.reverse(), exact);
}

/** Selects at most `maxPointCount` (2 or more) evenly spaced points of `front`, including both ends. */
export function downsampleFront(front: Front, maxPointCount: number): Front {
  const { first, second } = front;
  const lastIndex = first.length - 1;
  if (lastIndex < maxPointCount) return front;
  const getCoordinate = (index: number): number => first[index] - second[index];
  const gap = (getCoordinate(lastIndex) - getCoordinate(0)) / (maxPointCount - 1);
  const selectedIndices = [0];
  for (let index = 1; index < lastIndex && selectedIndices.length < maxPointCount - 1; index++) {
    if (getCoordinate(index) - getCoordinate(selectedIndices[selectedIndices.length - 1]) >= gap)
      selectedIndices.push(index);
  }
  return selectCandidates(front, [...selectedIndices, lastIndex], false);
}

function selectCandidates(
  { first, second, load }: FrontCandidates,
  indices: readonly number[],
  exact: boolean,
): Front {
  const front: Front = {
    first: new Float64Array(indices.length),
    second: new Float64Array(indices.length),
    load: (index, builder) => load(indices[index], builder),
    exact,
  };
  for (let i = 0; i < indices.length; i++) {
    front.first[i] = first[indices[i]];
    front.second[i] = second[indices[i]];
  }
  return front;
}

/** Returns the maximum utility of `side` where the other side gets at least `minOtherUtility`, or -Infinity. */
export function findMaxUtility(front: Front, side: number, minOtherUtility: number): number {
  const sideUtilities = side === 0 ? front.first : front.second;
  const otherUtilities = side === 0 ? front.second : front.first;
  let maxUtility = -Infinity;
  for (let low = 0, high = sideUtilities.length; low < high;) {
    const middle = (low + high) >> 1;
    const isFeasible = otherUtilities[middle] >= minOtherUtility;
    if (isFeasible) maxUtility = sideUtilities[middle];
    if (isFeasible === (side === 0)) low = middle + 1;
    else high = middle;
  }
  return maxUtility;
}

/** Builds the outcome of the point at `index`. */
export function buildFrontOutcome(front: Pick<Front, "load">, index: number, space: OutcomeSpace): Outcome {
  const builder = new OutcomeBuilder(space);
  front.load(index, builder);
  return builder.buildOutcome();
}

/** Computes the Euclidean distance from (`x`, `y`) to the nearest point of the front. */
export function computeDistanceToFront({ first, second }: Front, x: number, y: number): number {
  // `first - second` increases along the front, and a difference in that value is at most √2 times the distance.
  let start = 0;
  for (let high = first.length; start < high;) {
    const middle = (start + high) >> 1;
    if (first[middle] - second[middle] < x - y) start = middle + 1;
    else high = middle;
  }
  let minSquared = Infinity;
  for (let step = -1; step <= 1; step += 2) {
    for (let i = step < 0 ? start - 1 : start; i >= 0 && i < first.length; i += step) {
      const dx = first[i] - x;
      const dy = second[i] - y;
      if ((dx - dy) * (dx - dy) >= 2 * minSquared) break;
      const squared = dx * dx + dy * dy;
      if (squared < minSquared) minSquared = squared;
    }
  }
  return Math.sqrt(minSquared);
}
