import { assertIntegerInRange } from "../../src/errors.ts";
import { Random, type Seed } from "../../src/random.ts";
import {
  computeConfidenceInterval,
  computeMoments,
  type Estimate,
  estimateDistribution,
  type SamplingDistribution,
} from "./sampling-distribution.ts";
import {
  checkScores,
  getIndependentBlocks,
  type SamplingDesign,
  type Scores,
  type Statistic,
} from "./scores.ts";

export interface BootstrapOptions extends SamplingDesign {
  /** @defaultValue 0 */
  readonly seed?: Seed;
  /** @defaultValue 2000 */
  readonly resamples?: number;
}

/**
 * Computes `statistic(scores)` with a stratified bootstrap interval, which is `null` for a single run.
 * The interval uses the bootstrap standard error: percentiles from five runs would have only 84% coverage.
 */
export function bootstrap(scores: Scores, statistic: Statistic, options: BootstrapOptions = {}): Estimate {
  checkScores(scores);
  const value = statistic(scores);
  if (scores.length < 2) return { value, interval: null };
  return {
    value,
    interval: computeConfidenceInterval(value, bootstrapDistribution([scores], statistic, options)),
  };
}

/** Estimates the sampling distribution of `statistic`. `tables` have two or more paired runs, resampled jointly. */
export function bootstrapDistribution(
  tables: readonly Scores[],
  statistic: (...tables: Scores[]) => number,
  options: BootstrapOptions,
): SamplingDistribution {
  const { seed = 0, resamples = 2000 } = options;
  assertIntegerInRange("resamples", resamples, 2, 1_000_000);
  const runCount = tables[0].length;
  const blocks = getIndependentBlocks(tables[0], options);
  const copies = tables.map((table) => table.map((row) => [...row]));

  /** Copies the strata in `block` from run `getSourceRun(run)` into each run of `copies`. */
  const fillBlock = (block: readonly number[], getSourceRun: (run: number) => number): void => {
    for (let run = 0; run < runCount; run++) {
      const sourceRun = getSourceRun(run);
      for (let table = 0; table < tables.length; table++) {
        for (const stratum of block) copies[table][run][stratum] = tables[table][sourceRun][stratum];
      }
    }
  };

  // Filling a block from each run in turn measures the size and direction of its influence on the statistic.
  const influences = blocks.map((block) => {
    const values = tables[0].map((_, sourceRun) => {
      fillBlock(block, () => sourceRun);
      return statistic(...copies);
    });
    fillBlock(block, (run) => run);
    return computeMoments(values);
  });

  const random = new Random(seed, "bootstrap");
  const sampleRun = (): number => random.nextInt(runCount);
  const replicates = Array.from({ length: resamples }, () => {
    for (const block of blocks) fillBlock(block, sampleRun);
    return statistic(...copies);
  });
  // Resampling n runs shrinks a variance by (n - 1) / n.
  const standardError = Math.sqrt((computeMoments(replicates).variance * runCount) / (runCount - 1));
  return { ...estimateDistribution(influences), standardError };
}
