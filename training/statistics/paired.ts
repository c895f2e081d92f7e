import {
  computeConfidenceInterval,
  computeMoments,
  computePValue,
  type Estimate,
  estimateDistribution,
  type SamplingDistribution,
} from "./sampling-distribution.ts";
import {
  checkScores,
  computeSum,
  getIndependentBlocks,
  mean,
  type SamplingDesign,
  type Scores,
} from "./scores.ts";

export interface PairedTestResult {
  /** Two-sided, against equal means. Null with a single run. */
  readonly p: number | null;
  /** `mean(a) - mean(b)`. */
  readonly difference: Estimate;
  /** `mean(a) / mean(b) - 1`. Null unless `mean(b)` is positive. */
  readonly margin: Estimate | null;
}

/** A smaller relative difference between means is treated as rounding error. */
const RELATIVE_TOLERANCE = 1e-12;

/**
 * Compares `a` with `b`, whose runs are paired by row: a stratified paired t-test that allows for skewness.
 * A sign-flip test would assume less, but over five runs its p-value cannot fall below 1/16.
 */
export function pairedTest(a: Scores, b: Scores, design: SamplingDesign = {}): PairedTestResult {
  checkScores(a, b);
  const baselineMean = mean(b);
  const rawDifference = mean(a) - baselineMean;
  const difference =
    Math.abs(rawDifference) > RELATIVE_TOLERANCE * Math.abs(baselineMean) ? rawDifference : 0;
  const distribution = estimateContrastDistribution(a, b, design, (scoreA, scoreB) => scoreA - scoreB);
  const margin = difference / baselineMean;
  // The delta method: this contrast is the ratio's linearisation at the estimate.
  const marginDistribution = estimateContrastDistribution(
    a,
    b,
    design,
    (scoreA, scoreB) => (scoreA - (1 + margin) * scoreB) / baselineMean,
  );
  return {
    p: distribution && computePValue(difference, distribution),
    difference: {
      value: difference,
      interval: distribution && computeConfidenceInterval(difference, distribution),
    },
    margin:
      baselineMean > 0
        ? {
            value: margin,
            interval: marginDistribution && computeConfidenceInterval(margin, marginDistribution),
          }
        : null,
  };
}

/** Computes the mean of `scores`, with the interval of `pairedTest`, which needs no resampling. */
export function estimateMean(scores: Scores, design: SamplingDesign = {}): Estimate {
  checkScores(scores);
  const value = mean(scores);
  const distribution = estimateContrastDistribution(scores, scores, design, (score) => score);
  return { value, interval: distribution && computeConfidenceInterval(value, distribution) };
}

/** Estimates the sampling distribution of the mean of `contrast`. Returns `null` for a single run. */
function estimateContrastDistribution(
  a: Scores,
  b: Scores,
  design: SamplingDesign,
  contrast: (scoreA: number, scoreB: number) => number,
): SamplingDistribution | null {
  if (a.length < 2) return null;
  const computeContributions = (block: readonly number[]): number[] =>
    a.map(
      (row, run) => computeSum(block.map((stratum) => contrast(row[stratum], b[run][stratum]))) / row.length,
    );
  return estimateDistribution(
    getIndependentBlocks(a, design).map((block) => computeMoments(computeContributions(block))),
  );
}
