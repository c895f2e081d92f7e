import { formatValue, InputError } from "../../src/errors.ts";

/** A row for each run (a training seed) and a column for each stratum (a scenario). */
export type Scores = readonly (readonly number[])[];

/** A summary statistic of all scores. It must not retain or mutate `scores`. */
export type Statistic = (scores: Scores) => number;

export interface SamplingDesign {
  /**
   * Whether a run's scores are correlated, as when one policy is scored on every scenario.
   * If true, whole runs are resampled. That is also valid for independent scores, but gives wider intervals.
   * @defaultValue false
   */
  readonly correlated?: boolean;
}

/** Computes the mean of all scores. */
export function mean(scores: Scores): number {
  return computeAverage(scores.map(computeAverage));
}

/** Computes the mean of the middle half of all scores. A score on a quartile boundary has fractional weight. */
export function interquartileMean(scores: Scores): number {
  const stratumCount = scores[0].length;
  const sorted = new Float64Array(scores.length * stratumCount);
  for (let run = 0; run < scores.length; run++) sorted.set(scores[run], run * stratumCount);
  sorted.sort();
  const start = sorted.length / 4;
  const end = sorted.length - start;
  let total = 0;
  for (let i = Math.floor(start); i < end; i++)
    total += sorted[i] * (Math.min(i + 1, end) - Math.max(i, start));
  return total / (end - start);
}

/** Computes the arithmetic mean, which is NaN if `values` is empty. */
export function computeAverage(values: readonly number[]): number {
  return computeSum(values) / values.length;
}

/** Adds `values` in order. */
export function computeSum(values: readonly number[]): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** Partitions the stratum indices into mutually independent blocks. */
export function getIndependentBlocks(scores: Scores, { correlated = false }: SamplingDesign): number[][] {
  const strata = [...scores[0].keys()];
  return correlated ? [strata] : strata.map((stratum) => [stratum]);
}

/** Throws an `InputError` unless `tables` are non-empty, rectangular, finite and of equal shape. */
export function checkScores(...tables: readonly Scores[]): void {
  const runCount = tables[0].length;
  const stratumCount = tables[0][0]?.length ?? 0;
  if (stratumCount === 0)
    throw new InputError("scores must have at least one run and one stratum, got no score");
  for (const table of tables) {
    if (table.length !== runCount) {
      throw new InputError(`a and b must have the same number of runs, got ${runCount} and ${table.length}`);
    }
    table.forEach((row, run) => {
      if (row.length !== stratumCount)
        throw new InputError(`scores[${run}] has length ${row.length}, expected ${stratumCount}`);
      const index = row.findIndex((score) => !Number.isFinite(score));
      if (index >= 0)
        throw new InputError(
          `scores[${run}][${index}] must be a finite number, got ${formatValue(row[index])}`,
        );
    });
  }
}
