import { type BootstrapOptions, bootstrapDistribution } from "./bootstrap.ts";
import { computeCriticalValue, type Estimate, type Interval } from "./sampling-distribution.ts";
import { checkScores, getIndependentBlocks, type Scores } from "./scores.ts";

/** The 97.5% quantile of the standard normal distribution. */
const Z = 1.959963984540054;

/**
 * Estimates the probability that a run of `a` outscores a run of `b` on a random stratum. A tie counts half.
 * The interval is Wilson's, with the effective sample size of the bootstrap standard error (Korn and
 * Graubard's method), so its width is not zero when a few runs all win.
 */
export function probabilityOfImprovement(a: Scores, b: Scores, options: BootstrapOptions = {}): Estimate {
  checkScores(a, b);
  const value = computeWinRate(a, b);
  if (a.length < 2) return { value, interval: null };
  const { standardError, degreesOfFreedom } = bootstrapDistribution([a, b], computeWinRate, options);
  const effectiveSampleSize =
    value * (1 - value) * (Z / (computeCriticalValue(degreesOfFreedom) * standardError)) ** 2;
  const trialCount =
    standardError > 1e-12
      ? Math.min(effectiveSampleSize, a.length * a[0].length)
      : a.length * getIndependentBlocks(a, options).length;
  return { value, interval: computeWilsonInterval(value, trialCount) };
}

/** Counts wins by merging each stratum's sorted scores, because comparing all pairs is quadratic in the runs. */
function computeWinRate(a: Scores, b: Scores): number {
  const [scoresA, scoresB] = [new Float64Array(a.length), new Float64Array(b.length)];
  let halfWins = 0;
  for (let stratum = 0; stratum < a[0].length; stratum++) {
    for (let run = 0; run < a.length; run++) {
      scoresA[run] = a[run][stratum];
      scoresB[run] = b[run][stratum];
    }
    scoresB.sort();
    let belowCount = 0;
    let atMostCount = 0;
    for (const score of scoresA.sort()) {
      while (scoresB[belowCount] < score) belowCount++;
      while (scoresB[atMostCount] <= score) atMostCount++;
      halfWins += belowCount + atMostCount;
    }
  }
  const pairCount = a.length * b.length * a[0].length;
  return 0.5 + (halfWins - pairCount) / (2 * pairCount);
}

function computeWilsonInterval(proportion: number, trialCount: number): Interval {
  const correction = (Z * Z) / trialCount;
  const centre = (proportion + correction / 2) / (1 + correction);
  const halfWidth =
    Math.sqrt(correction * proportion * (1 - proportion) + (correction / 2) ** 2) / (1 + correction);
  return [proportion === 0 ? 0 : centre - halfWidth, proportion === 1 ? 1 : centre + halfWidth];
}
