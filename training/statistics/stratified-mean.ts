import { InputError } from "../../src/errors.ts";
import { computeConfidenceInterval, type Estimate } from "./sampling-distribution.ts";

/** The sessions of one stratum, such as one scenario, opponent and seat. */
export interface StratumSummary {
  readonly count: number;
  readonly mean: number;
  /** The sample variance, with denominator `count - 1`. Ignored if `count` is 1. */
  readonly variance: number;
}

/**
 * Computes the mean over all sessions with Student's t interval, for a fixed negotiator whose sessions are
 * the only source of variance. Single-session strata are pooled, which makes the interval conservative.
 */
export function stratifiedMean(strata: readonly StratumSummary[]): Estimate {
  const accumulator = new StratifiedMeanAccumulator();
  for (const stratum of strata) accumulator.addStratum(stratum);
  return accumulator.computeEstimate();
}

/** Computes `stratifiedMean` in one pass and constant memory. */
export class StratifiedMeanAccumulator {
  private sessionCount = 0;
  private sum = 0;
  /** The variance of `sum`, and the denominator of its Welch-Satterthwaite degrees of freedom, over the larger strata. */
  private sumVariance = 0;
  private welchSum = 0;
  /** Welford's running moments of the single-session strata. */
  private singletonCount = 0;
  private singletonMean = 0;
  private singletonSquares = 0;

  addStratum({ count, mean, variance }: StratumSummary): void {
    if (!(count > 0)) return;
    this.sessionCount += count;
    this.sum += count * mean;
    if (count === 1) {
      const deviation = mean - this.singletonMean;
      this.singletonMean += deviation / ++this.singletonCount;
      this.singletonSquares += deviation * (mean - this.singletonMean);
      return;
    }
    // A running sum of squares can round to just below zero.
    const stratumVariance = count * Math.max(0, variance);
    this.sumVariance += stratumVariance;
    this.welchSum += stratumVariance ** 2 / (count - 1);
  }

  computeEstimate(): Estimate {
    const { sessionCount, singletonCount } = this;
    if (sessionCount === 0) throw new InputError("strata must contain at least one session, got 0");
    const value = this.sum / sessionCount;
    if (singletonCount === 1) return { value, interval: null };
    const pooledDegrees = Math.max(1, singletonCount - 1);
    const pooledVariance = (singletonCount * this.singletonSquares) / pooledDegrees;
    const variance = this.sumVariance + pooledVariance;
    const distribution = {
      standardError: Math.sqrt(variance) / sessionCount,
      degreesOfFreedom:
        variance === 0 ? 1 : variance ** 2 / (this.welchSum + pooledVariance ** 2 / pooledDegrees),
      skewness: 0,
    };
    return { value, interval: computeConfidenceInterval(value, distribution) };
  }
}
