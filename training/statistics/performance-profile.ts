import { estimateMean } from "./paired.ts";
import type { Estimate } from "./sampling-distribution.ts";
import type { SamplingDesign, Scores } from "./scores.ts";

/**
 * Computes the fraction of scores above each threshold, with a pointwise interval over runs:
 * the run-score distribution of Agarwal et al. (2021).
 */
export function performanceProfile(
  scores: Scores,
  thresholds: readonly number[],
  design: SamplingDesign = {},
): Estimate[] {
  return thresholds.map((threshold) => {
    const indicators = scores.map((run) => run.map((score) => Number(score > threshold)));
    const { value, interval } = estimateMean(indicators, design);
    return { value, interval: interval && [Math.max(0, interval[0]), Math.min(1, interval[1])] };
  });
}
