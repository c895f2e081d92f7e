import type { Outcome } from "../outcomes/outcome.ts";

export type UtilityPair = readonly [first: number, second: number];

export interface FrontPoint<Utilities extends readonly number[] = UtilityPair> {
  /** Undiscounted, by party. */
  readonly utilities: Utilities;
  /** An outcome with these utilities, built when first read. */
  readonly outcome: Outcome;
}

/** Utilities that differ by at most this much are equal. */
export const TOLERANCE = 1e-9;
/** Scores within this distance differ only by rounding error. */
const TIE_TOLERANCE = 1e-12;

type AnyPoint = FrontPoint<readonly number[]>;

/** Finds the point with the largest product of gains over the reservation values, or null if none meets them all. */
export function findNashPoint<Point extends AnyPoint>(
  front: readonly Point[],
  reservations: readonly number[],
): Point | null {
  const points = filterRationalPoints(front, reservations);
  if (points.length === 0) return null;
  return findBestPoint(points, (utilities) => {
    const product = utilities.reduce((total, utility, party) => total * (utility - reservations[party]), 1);
    // The root keeps a product of many gains above `TIE_TOLERANCE`.
    return Math.sign(product) * Math.abs(product) ** (2 / utilities.length);
  });
}

/** Finds the point whose gains are closest together, each as a fraction of that party's maximum gain, or null. */
export function findKalaiSmorodinskyPoint<Point extends AnyPoint>(
  front: readonly Point[],
  reservations: readonly number[],
): Point | null {
  const points = filterRationalPoints(front, reservations);
  if (points.length === 0) return null;
  const maxGains = reservations.map((reservation, party) =>
    front.reduce((max, { utilities }) => Math.max(max, utilities[party] - reservation), TOLERANCE),
  );
  return findBestPoint(points, (utilities) => {
    const gains = utilities.map((utility, party) => (utility - reservations[party]) / maxGains[party]);
    return Math.min(...gains) - Math.max(...gains);
  });
}

/** Finds the point with the largest sum of utilities, ignoring reservation values. */
export function findWelfarePoint<Point extends AnyPoint>(front: readonly Point[]): Point {
  return findBestPoint(front, (utilities) => utilities.reduce((sum, utility) => sum + utility));
}

function filterRationalPoints<Point extends AnyPoint>(
  front: readonly Point[],
  reservations: readonly number[],
): Point[] {
  return front.filter(({ utilities }) =>
    utilities.every((utility, party) => utility >= reservations[party] - TOLERANCE),
  );
}

/** Returns the highest-scoring point. Ties go to the last, which the first side prefers. */
function findBestPoint<Point extends AnyPoint>(
  points: readonly Point[],
  computeScore: (utilities: readonly number[]) => number,
): Point {
  const scores = points.map(({ utilities }) => computeScore(utilities));
  const maxScore = scores.reduce((max, value) => Math.max(max, value));
  return points[scores.findLastIndex((value) => value >= maxScore - TIE_TOLERANCE)];
}
