import { listAllOutcomes } from "../offer-search/outcome-listing.ts";
import { RandomWalk } from "../offer-search/random-walk.ts";
import { MAX_RANKED_OUTCOMES } from "../offer-search/ranking.ts";
import { type EncodedOutcome, Outcome } from "../outcomes/outcome.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import { Random } from "../random.ts";
import { AdditiveUtility, computeOuterSum } from "../utilities/additive.ts";
import type { Utility } from "../utilities/utility.ts";
import { getSampledLevel, listSummationOrder } from "./additive-front.ts";
import { buildFrontOutcome } from "./front.ts";
import { mutateOutcome } from "./front-search.ts";
import { PointSet } from "./point-set.ts";
import { TOLERANCE } from "./solutions.ts";

/** A larger front is thinned to this many points. */
const MAX_FRONT_SIZE = 4000;
/** Limit on the dominance tests of all merges, which bounds the worst case to a few seconds. */
const MAX_COMPARISON_COUNT = 400_000_000;
/** The number of sums in a merge, per point of the front that it may produce. */
const SUMS_PER_POINT = 8;
/** An attribute with more levels is sampled at this many, evenly spaced. */
const MAX_LEVEL_COUNT = 5001;
/** Partial sums within this distance differ only by rounding error. */
const PARTIAL_TOLERANCE = 1e-13;
/** In a search: the annealing runs, then the generations of mutations, and the front that each generation keeps. */
const DIRECTION_COUNT = 24;
const GENERATION_COUNT = 40;
const GENERATION_SIZE = 5000;
const MAX_SEARCHED_FRONT_SIZE = 1000;

/** Computes the Pareto front of three or more utilities over one outcome space. */
export function findMultilateralFront(utilities: readonly Utility[]): PointSet {
  const { space } = utilities[0];
  if (utilities.every((utility) => utility instanceof AdditiveUtility))
    return mergeAttributeFronts(utilities);
  if (space.searchSize > MAX_RANKED_OUTCOMES) return searchMultilateralFront(utilities);
  const listings = utilities.map(listAllOutcomes);
  const columns = listings.map((listing) => listing.utilities);
  return new PointSet(columns, listings[0].loadOutcome, space.size !== null).computeFront(
    MAX_FRONT_SIZE,
    TOLERANCE,
  );
}

/** Adds one attribute at a time and keeps only the front of the partial outcomes, as `mergeFront` does. */
function mergeAttributeFronts(utilities: readonly AdditiveUtility[]): PointSet {
  const { axes } = utilities[0].space;
  const maxSize = Math.min(
    MAX_FRONT_SIZE,
    Math.floor(Math.sqrt(MAX_COMPARISON_COUNT / SUMS_PER_POINT / axes.length)),
  );
  const maxSumCount = SUMS_PER_POINT * maxSize;
  let front = new PointSet(
    utilities.map(() => Float64Array.of(0)),
    () => {},
    true,
  );
  for (const attribute of listSummationOrder(axes)) {
    const maxValueCount = Math.floor(Math.max(Math.sqrt(maxSumCount), maxSumCount / front.size));
    const values = listValues(utilities, attribute).computeFront(
      Math.min(maxSize, maxValueCount),
      PARTIAL_TOLERANCE,
    );
    const maxPartCount = Math.floor(maxSumCount / values.size);
    const parts = front.size > maxPartCount ? front.computeFront(maxPartCount, PARTIAL_TOLERANCE) : front;
    front = combinePoints(parts, values).computeFront(maxSize, PARTIAL_TOLERANCE);
  }
  const columns = front.columns.map((column, party) =>
    column.map((sum) => Math.min(sum, utilities[party].cap)),
  );
  return new PointSet(columns, front.load, front.exact).computeFront(maxSize, TOLERANCE);
}

function listValues(utilities: readonly AdditiveUtility[], attribute: number): PointSet {
  const axis = utilities[0].space.axes[attribute];
  const length = Math.min(axis.levelCount, MAX_LEVEL_COUNT);
  const levels = Array.from({ length }, (_, index) => getSampledLevel(axis, length, index));
  return new PointSet(
    utilities.map((utility) =>
      Float64Array.from(levels, (level) => utility.computeContribution(attribute, axis.getCode(level))),
    ),
    (index, builder) => builder.setLevel(attribute, levels[index]),
    length === axis.levelCount && !axis.isContinuous,
  );
}

/** Returns the Cartesian product of `parts` and `values`, with summed utilities. */
function combinePoints(parts: PointSet, values: PointSet): PointSet {
  const { load: loadPart } = parts;
  const { load: loadValue, size } = values;
  return new PointSet(
    parts.columns.map((column, party) => computeOuterSum(column, values.columns[party])),
    (index, builder) => {
      loadPart(Math.floor(index / size), builder);
      loadValue(index % size, builder);
    },
    parts.exact && values.exact,
  );
}

/** Anneals on weighted sums of `utilities`, then mutates front points. The seed is fixed. */
function searchMultilateralFront(utilities: readonly Utility[]): PointSet {
  const { space } = utilities[0];
  const random = new Random("front");
  const builder = new OutcomeBuilder(space);
  let outcomes = Array.from({ length: DIRECTION_COUNT }, (_, direction) => {
    // The first directions find each party's best outcome.
    const weights = utilities.map((_, party) =>
      direction < utilities.length ? Number(party === direction) : random.next(),
    );
    return annealWeightedSum(utilities, weights, random);
  });
  for (let generation = 0; ; generation++) {
    const candidates = outcomes;
    const front = new PointSet(
      utilities.map((utility) => Float64Array.from(candidates, (outcome) => utility.of(outcome))),
      (index, target) => target.copyOutcome(candidates[index]),
      false,
    ).computeFront(MAX_SEARCHED_FRONT_SIZE, TOLERANCE);
    if (generation === GENERATION_COUNT) return front;
    outcomes = Array.from({ length: front.size }, (_, index) => buildFrontOutcome(front, index, space));
    for (let mutation = 0; mutation < GENERATION_SIZE; mutation++) {
      front.load(random.nextInt(front.size), builder);
      mutateOutcome(builder, space, random);
      outcomes.push(builder.buildOutcome());
    }
  }
}

function annealWeightedSum(
  utilities: readonly Utility[],
  weights: readonly number[],
  random: Random,
): Outcome {
  const { space } = utilities[0];
  let best = new OutcomeBuilder(space).buildOutcome();
  let bestSum = -Infinity;
  const computeSum = (outcome: EncodedOutcome): number => {
    const sum = utilities.reduce((total, utility, party) => total + weights[party] * utility.of(outcome), 0);
    if (sum > bestSum) {
      bestSum = sum;
      best = new Outcome(space, outcome.codes.slice(), outcome.cells.slice());
    }
    return sum;
  };
  new RandomWalk({ space, of: computeSum }, random).anneal(1);
  return best;
}
