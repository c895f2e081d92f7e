import { afterAll, describe, expect, test } from "vitest";
import { Random } from "../../../src/random.ts";
import { bootstrap } from "../../../training/statistics/bootstrap.ts";
import { probabilityOfImprovement } from "../../../training/statistics/improvement.ts";
import { pairedTest } from "../../../training/statistics/paired.ts";
import { computeMoments, type Estimate } from "../../../training/statistics/sampling-distribution.ts";
import { computeAverage, interquartileMean, mean, type Scores } from "../../../training/statistics/scores.ts";
import { stratifiedMean } from "../../../training/statistics/stratified-mean.ts";

/** COVERAGE_TRIALS sets the trial count, and prints the table of docs/statistics.md. */
const REQUESTED_TRIAL_COUNT = Number(process.env.COVERAGE_TRIALS);
const TRIAL_COUNT = REQUESTED_TRIAL_COUNT || 300;
const RESAMPLE_COUNT = REQUESTED_TRIAL_COUNT ? 200 : 50;
/** The allowed sampling error of a measured rate: 2.5 standard errors. */
const TOLERANCE = 2.5 * Math.sqrt((0.95 * 0.05) / TRIAL_COUNT);

/** Each has mean 0. */
const NOISE_SAMPLERS = {
  normal: (random: Random) =>
    0.1 * Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next()),
  /** Beta(8, 1), with skewness -1.4: most scores are near the upper bound, and a few are far below. */
  skewed: (random: Random) => random.next() ** (1 / 8) - 8 / 9,
};

const SHAPES = [
  { runs: 2, strata: 1, correlated: false },
  { runs: 2, strata: 10, correlated: false },
  { runs: 3, strata: 3, correlated: false },
  { runs: 5, strata: 1, correlated: false },
  { runs: 5, strata: 5, correlated: false },
  { runs: 5, strata: 30, correlated: false },
  { runs: 5, strata: 10, correlated: true },
];

/** Strata differ in level and in noise. The true mean is `level`. */
function createScoreSampler(noise: keyof typeof NOISE_SAMPLERS, strata: number, correlated: boolean) {
  const random = new Random(`${noise} ${strata}`);
  return (runs: number, level: number): Scores =>
    Array.from({ length: runs }, () => {
      const sharedNoise = NOISE_SAMPLERS[noise](random);
      return Array.from({ length: strata }, (_, stratum) => {
        const offset = (stratum + 0.5) / strata - 0.5;
        const noiseValue = correlated && random.next() < 0.8 ? sharedNoise : NOISE_SAMPLERS[noise](random);
        return level + 0.3 * offset + noiseValue * 2 ** (-2 * offset);
      });
    });
}

function isCovered(estimate: Estimate | null, trueValue: number): boolean {
  return estimate?.interval != null && estimate.interval[0] <= trueValue && trueValue <= estimate.interval[1];
}

function measureRate(trial: (seed: number) => boolean): number {
  return computeAverage(Array.from({ length: TRIAL_COUNT }, (_, seed) => Number(trial(seed))));
}

const table: string[] = [];
afterAll(() => {
  if (REQUESTED_TRIAL_COUNT) process.stdout.write(`${table.join("\n")}\n`);
});

describe.each(["normal", "skewed"] as const)("with %s scores", (noise) => {
  test.each(SHAPES)(
    "95% intervals have nominal coverage: %o",
    { timeout: 600_000 },
    ({ runs, strata, correlated }) => {
      const sampleScores = createScoreSampler(noise, strata, correlated);
      const createOptions = (seed: number) => ({ seed, correlated, resamples: RESAMPLE_COUNT });
      const largeRunCount = Math.ceil((100 * TRIAL_COUNT) / strata);
      const trueInterquartileMean = interquartileMean(sampleScores(largeRunCount, 0.6));
      const baselineScores = sampleScores(largeRunCount, 0.6);
      const trueProbability = mean(
        sampleScores(largeRunCount, 0.66).map((run, i) =>
          run.map((score, j) => Number(score > baselineScores[i][j])),
        ),
      );

      const coverages = {
        mean: measureRate((seed) =>
          isCovered(bootstrap(sampleScores(runs, 0.6), mean, createOptions(seed)), 0.6),
        ),
        interquartileMean: measureRate((seed) =>
          isCovered(
            bootstrap(sampleScores(runs, 0.6), interquartileMean, createOptions(seed)),
            trueInterquartileMean,
          ),
        ),
        difference: measureRate(() =>
          isCovered(
            pairedTest(sampleScores(runs, 0.66), sampleScores(runs, 0.6), { correlated }).difference,
            0.06,
          ),
        ),
        margin: measureRate(() =>
          isCovered(
            pairedTest(sampleScores(runs, 0.66), sampleScores(runs, 0.6), { correlated }).margin,
            0.1,
          ),
        ),
      };
      const improvementCoverage = measureRate((seed) =>
        isCovered(
          probabilityOfImprovement(sampleScores(runs, 0.66), sampleScores(runs, 0.6), createOptions(seed)),
          trueProbability,
        ),
      );
      // A constant baseline is the worst case, because the differences keep all their skewness.
      const constantScores = Array.from({ length: runs }, () => new Array<number>(strata).fill(0.6));
      const falseRejectionRate = measureRate(
        () => Number(pairedTest(sampleScores(runs, 0.6), constantScores, { correlated }).p) < 0.05,
      );

      const percentages = [...Object.values(coverages), improvementCoverage, falseRejectionRate].map((rate) =>
        (100 * rate).toFixed(1),
      );
      table.push(
        `| ${[noise, `${runs} x ${strata}${correlated ? ", correlated" : ""}`, ...percentages].join(" | ")} |`,
      );
      for (const [name, rate] of Object.entries(coverages)) {
        expect(Math.abs(rate - 0.95), name).toBeLessThan(0.035 + TOLERANCE);
      }
      expect(Math.abs(computeAverage(Object.values(coverages)) - 0.95)).toBeLessThan(0.025 + TOLERANCE / 2);
      expect(improvementCoverage).toBeGreaterThan(0.925 - TOLERANCE);
      expect(falseRejectionRate).toBeLessThan(0.085 + TOLERANCE);
    },
  );

  test("the stratifiedMean interval has nominal coverage", () => {
    const sampleScores = createScoreSampler(noise, 8, false);
    const rate = measureRate(() => {
      const sessions = sampleScores(10, 0.6);
      const strata = sessions[0].map((_, stratum) => sessions.map((row) => row[stratum]));
      return isCovered(
        stratifiedMean(strata.map((scores) => ({ ...computeMoments(scores), mean: computeAverage(scores) }))),
        0.6,
      );
    });
    table.push(`${noise}, 10 sessions in each of 8 strata: ${(100 * rate).toFixed(1)}`);
    expect(Math.abs(rate - 0.95)).toBeLessThan(0.01 + TOLERANCE);
  });
});

test("bootstrap undercovers correlated runs without the correlated option", () => {
  const sampleScores = createScoreSampler("normal", 10, true);
  const rate = measureRate((seed) =>
    isCovered(bootstrap(sampleScores(5, 0.6), mean, { seed, resamples: RESAMPLE_COUNT }), 0.6),
  );
  table.push(`correlated runs taken for independent: ${(100 * rate).toFixed(1)}`);
  expect(rate).toBeLessThan(0.8);
});

test("pairedTest detects a gain of one standard deviation with five runs on five strata", () => {
  const sampleScores = createScoreSampler("normal", 5, false);
  expect(
    measureRate(() => Number(pairedTest(sampleScores(5, 0.7), sampleScores(5, 0.6)).p) < 0.05),
  ).toBeGreaterThan(0.7);
});
