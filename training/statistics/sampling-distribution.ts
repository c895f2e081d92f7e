import { studentt } from "jstat";
import { computeAverage, computeSum } from "./scores.ts";

export type Interval = readonly [low: number, high: number];

export interface Estimate {
  readonly value: number;
  /** The 95% confidence interval. Null if it cannot be estimated, as with a single run. */
  readonly interval: Interval | null;
}

/** How an estimate would vary if the experiment were repeated. */
export interface SamplingDistribution {
  readonly standardError: number;
  readonly degreesOfFreedom: number;
  readonly skewness: number;
}

/** The moments of a sample of two or more independent draws. */
export interface Moments {
  readonly count: number;
  readonly variance: number;
  /** The third central moment; 0 if unknown. */
  readonly thirdMoment: number;
}

const CONFIDENCE = 0.95;

/** Computes unbiased sample moments. The third moment needs at least three draws, and is otherwise 0. */
export function computeMoments(sample: readonly number[]): Moments {
  const count = sample.length;
  const sampleMean = computeAverage(sample);
  const sumDeviations = (power: number): number =>
    computeSum(sample.map((value) => (value - sampleMean) ** power));
  const thirdMoment = count > 2 ? (sumDeviations(3) * count) / ((count - 1) * (count - 2)) : 0;
  return { count, variance: sumDeviations(2) / (count - 1), thirdMoment };
}

/** Estimates the distribution of a sum of independent sample means, with Welch-Satterthwaite degrees of freedom. */
export function estimateDistribution(samples: readonly Moments[]): SamplingDistribution {
  const variance = computeSum(samples.map((sample) => sample.variance / sample.count));
  if (variance === 0)
    return { standardError: 0, degreesOfFreedom: Math.max(1, (samples[0]?.count ?? 0) - 1), skewness: 0 };
  const welchTerms = samples.map(
    (sample) => (sample.variance / sample.count / variance) ** 2 / (sample.count - 1),
  );
  const thirdMoment = computeSum(samples.map((sample) => sample.thirdMoment / sample.count ** 2));
  return {
    standardError: Math.sqrt(variance),
    degreesOfFreedom: 1 / computeSum(welchTerms),
    skewness: thirdMoment / variance ** 1.5 || 0,
  };
}

/** Computes the half-width of a symmetric 95% Student's t interval, in standard errors. */
export function computeCriticalValue(degreesOfFreedom: number): number {
  return studentt.inv((1 + CONFIDENCE) / 2, degreesOfFreedom);
}

/**
 * Computes Student's t interval, widened on the long-tailed side by the first Cornish-Fisher term.
 * The other side is not narrowed, because a skewness estimate from a few runs is too noisy for that.
 */
export function computeConfidenceInterval(
  value: number,
  { standardError, degreesOfFreedom, skewness }: SamplingDistribution,
): Interval {
  const t = computeCriticalValue(degreesOfFreedom);
  const computeHalfWidth = (tail: number): number =>
    standardError * (t + (Math.max(0, tail) * (2 * t * t + 1)) / 6);
  return [value - computeHalfWidth(-skewness), value + computeHalfWidth(skewness)];
}

/** Computes the two-sided p-value against zero by inverting `computeConfidenceInterval`, so the two agree. */
export function computePValue(
  value: number,
  { standardError, degreesOfFreedom, skewness }: SamplingDistribution,
): number {
  if (standardError === 0) return Number(value === 0);
  const tail = Math.max(0, -Math.sign(value) * skewness);
  const excess = Math.max(0, Math.abs(value) / standardError - tail / 6);
  const t = (2 * excess) / (1 + Math.sqrt(1 + (4 * tail * excess) / 3));
  return Math.min(1, 2 * studentt.cdf(-t, degreesOfFreedom));
}
