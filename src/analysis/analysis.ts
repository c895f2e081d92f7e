import { listAllOutcomes } from "../offer-search/outcome-listing.ts";
import { MAX_RANKED_OUTCOMES } from "../offer-search/ranking.ts";
import type { Outcome } from "../outcomes/outcome.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import type { Preferences } from "../scenarios/preferences.ts";
import { AdditiveUtility } from "../utilities/additive.ts";
import type { Utility } from "../utilities/utility.ts";
import { mergeFront } from "./additive-front.ts";
import {
  buildFrontOutcome,
  computeDistanceToFront,
  computeFront,
  type Front,
  findMaxUtility,
} from "./front.ts";
import { type SearchBudget, searchFront } from "./front-search.ts";
import { findMultilateralFront } from "./multilateral-front.ts";
import {
  type FrontPoint,
  findKalaiSmorodinskyPoint,
  findNashPoint,
  findWelfarePoint,
  TOLERANCE,
  type UtilityPair,
} from "./solutions.ts";

/** The Pareto analysis of any number of sides, in undiscounted utilities. Ties favour the first side. */
export interface FrontAnalysis<Utilities extends readonly number[] = readonly number[]> {
  /** The Pareto front's distinct points, from the first side's worst to its best. */
  readonly front: readonly FrontPoint<Utilities>[];
  /** If false, every point belongs to a real outcome, but better outcomes may exist. */
  readonly exact: boolean;
  /** Null if no outcome meets every reservation value. */
  readonly nash: FrontPoint<Utilities> | null;
  /** Null if no outcome meets every reservation value. */
  readonly kalaiSmorodinsky: FrontPoint<Utilities> | null;
  readonly welfare: FrontPoint<Utilities>;
  /** The distance from (1, ..., 1) to the nearest point of the front, as in Genius and NegMAS. */
  readonly opposition: number;
  /** Returns the Euclidean distance to the nearest point of the front. */
  distanceToFront(...utilities: number[]): number;
}

/** The Pareto analysis of two sides. */
export interface Analysis extends FrontAnalysis<UtilityPair> {
  /**
   * Returns the maximum utility of `side` (0 or 1) such that the other side gets at least `minOtherUtility`,
   * or -Infinity if infeasible. Like a negotiator's threshold, and unlike `front`, this uses no tolerance.
   */
  findMaxUtility(side: number, minOtherUtility: number): number;
}

/** Analyses two sides' preferences over one outcome space. */
export function analyse(a: Preferences, b: Preferences, budget?: SearchBudget): Analysis {
  const space = getSharedSpace([a, b]);
  const strictFront = findFront(a.utility, b.utility, budget);
  const distinctFront = computeFront(strictFront, strictFront.exact, TOLERANCE);
  const front = Array.from(
    distinctFront.first,
    (first, index) =>
      new LazyPoint<UtilityPair>([first, distinctFront.second[index]], distinctFront, index, space),
  );
  return {
    front,
    exact: strictFront.exact,
    ...findSolutions(front, [a, b]),
    opposition: computeDistanceToFront(distinctFront, 1, 1),
    distanceToFront: (first, second) => computeDistanceToFront(distinctFront, first, second),
    findMaxUtility: (side, minOtherUtility) => findMaxUtility(strictFront, side, minOtherUtility),
  };
}

/** Analyses the preferences of two or more parties over one outcome space. */
export function analyseParties(preferences: readonly Preferences[], budget?: SearchBudget): FrontAnalysis {
  if (preferences.length === 2) return analyse(preferences[0], preferences[1], budget);
  const space = getSharedSpace(preferences);
  const points = findMultilateralFront(preferences.map(({ utility }) => utility));
  const front = Array.from(
    { length: points.size },
    (_, index) => new LazyPoint(points.getUtilities(index), points, index, space),
  ).sort((a, b) => a.utilities.reduce((order, utility, party) => order || utility - b.utilities[party], 0));
  return {
    front,
    exact: points.exact,
    ...findSolutions(front, preferences),
    opposition: points.computeDistance(preferences.map(() => 1)),
    distanceToFront: (...utilities) => points.computeDistance(utilities),
  };
}

function getSharedSpace(preferences: readonly Preferences[]): OutcomeSpace {
  const { space } = preferences[0].utility;
  if (preferences.some(({ utility }) => utility.space !== space))
    throw new RangeError("all preferences must be compiled for one outcome space");
  return space;
}

function findSolutions<Utilities extends readonly number[]>(
  front: readonly FrontPoint<Utilities>[],
  preferences: readonly Preferences[],
): Pick<FrontAnalysis<Utilities>, "nash" | "kalaiSmorodinsky" | "welfare"> {
  const reservations = preferences.map(({ reservation }) => reservation);
  return {
    nash: findNashPoint(front, reservations),
    kalaiSmorodinsky: findKalaiSmorodinskyPoint(front, reservations),
    welfare: findWelfarePoint(front),
  };
}

function findFront(a: Utility, b: Utility, budget: SearchBudget | undefined): Front {
  if (a instanceof AdditiveUtility && b instanceof AdditiveUtility) return mergeFront(a, b);
  if (a.space.searchSize > MAX_RANKED_OUTCOMES) return searchFront(a, b, budget);
  const { utilities: first, loadOutcome: load } = listAllOutcomes(a);
  return computeFront({ first, second: listAllOutcomes(b).utilities, load }, a.space.size !== null);
}

class LazyPoint<Utilities extends readonly number[]> implements FrontPoint<Utilities> {
  readonly utilities: Utilities;
  readonly #buildOutcome: () => Outcome;
  #outcome: Outcome | undefined;

  constructor(utilities: Utilities, front: Pick<Front, "load">, index: number, space: OutcomeSpace) {
    this.utilities = utilities;
    this.#buildOutcome = () => buildFrontOutcome(front, index, space);
  }

  get outcome(): Outcome {
    this.#outcome ??= this.#buildOutcome();
    return this.#outcome;
  }
}
