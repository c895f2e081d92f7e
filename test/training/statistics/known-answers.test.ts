import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bootstrap } from "../../../training/statistics/bootstrap.ts";
import { holm } from "../../../training/statistics/holm.ts";
import { probabilityOfImprovement } from "../../../training/statistics/improvement.ts";
import { pairedTest } from "../../../training/statistics/paired.ts";
import { interquartileMean, mean, type Scores } from "../../../training/statistics/scores.ts";
import { stratifiedMean } from "../../../training/statistics/stratified-mean.ts";

// The reference values below were computed with SciPy 1.17.
const A = [
  [0.71, 0.52, 0.9, 0.33],
  [0.74, 0.49, 0.88, 0.41],
  [0.69, 0.58, 0.93, 0.36],
  [0.77, 0.55, 0.79, 0.38],
  [0.72, 0.51, 0.91, 0.3],
];
const B = [
  [0.7, 0.5, 0.85, 0.35],
  [0.69, 0.49, 0.86, 0.33],
  [0.71, 0.52, 0.84, 0.34],
  [0.68, 0.47, 0.87, 0.31],
  [0.7, 0.53, 0.85, 0.32],
];

const createColumn = (...scores: number[]): Scores => scores.map((score) => [score]);
const createCloseMatchers = (values: readonly number[], digits = 9) =>
  values.map((value) => expect.closeTo(value, digits));

describe("summaries", () => {
  test("match mean and trim_mean", () => {
    expect([mean(A), interquartileMean(A)]).toEqual(createCloseMatchers([0.6235, 0.628]));
  });

  test("the interquartile mean does not change when every run is repeated", () => {
    const run = [9, 1, 2, 4, 100];
    expect(interquartileMean([run])).toBeCloseTo((0.75 * 2 + 4 + 0.75 * 9) / 2.5, 12);
    expect(interquartileMean([run, run, run, run])).toBeCloseTo(interquartileMean([run]), 12);
    expect(interquartileMean([[3]])).toBe(3);
  });
});

describe("bootstrap", () => {
  test("gives Student's interval for the mean of a symmetric sample", () => {
    const { interval } = bootstrap(createColumn(0.2, 0.5, 0.8), mean, { resamples: 100_000 });
    expect(interval).toEqual(createCloseMatchers([-0.245241, 1.245241], 2));
  });

  test("depends on its seed alone", () => {
    const estimateWithSeed = (seed: number) => bootstrap(A, interquartileMean, { seed });
    expect(estimateWithSeed(1)).toEqual(estimateWithSeed(1));
    expect(estimateWithSeed(1)).not.toEqual(estimateWithSeed(2));
  });

  test("does not count differences between strata as variance", () => {
    const run = [0.1, 0.5, 0.9];
    expect(bootstrap([run, run, run], mean).interval).toEqual(createCloseMatchers([0.5, 0.5]));
  });

  test("has no interval for one run", () => {
    expect(bootstrap([[0.25, 0.75]], mean)).toEqual({ value: 0.5, interval: null });
  });

  test.each([
    [[], "scores must have at least one run and one stratum"],
    [[[1, 2], [1]], "scores[1] has length 1, expected 2"],
    [[[1], [Number.NaN]], "scores[1][0] must be a finite number, got NaN"],
  ])("rejects %j", (scores, message) => {
    expect(() => bootstrap(scores, mean)).toThrow(message);
  });
});

describe("probability of improvement", () => {
  test("is the Mann-Whitney statistic, averaged over strata", () => {
    expect(probabilityOfImprovement(A, B).value).toBeCloseTo(0.765, 12);
    expect(probabilityOfImprovement(B, A).value).toBeCloseTo(0.235, 12);
    expect(probabilityOfImprovement(A, A).value).toBe(0.5);
  });

  test("gives Wilson's interval when every run wins", () => {
    const better = A.map((run) => run.map((score) => score + 1));
    expect(probabilityOfImprovement(better, B).interval).toEqual(
      createCloseMatchers([0.8388748419471808, 1]),
    );
    expect(probabilityOfImprovement(better, B, { correlated: true }).interval).toEqual(
      createCloseMatchers([0.5655175352168251, 1]),
    );
  });
});

describe("paired test", () => {
  test("is ttest_rel for one stratum of symmetric differences", () => {
    const { p, difference, margin } = pairedTest(
      createColumn(0.61, 0.72, 0.68, 0.79, 0.7),
      createColumn(0.6, 0.68, 0.65, 0.74, 0.68),
    );
    expect(p).toBeCloseTo(0.013235599563682759, 9);
    expect(difference.interval).toEqual(createCloseMatchers([0.010367568385224395, 0.04963243161477557]));
    expect(margin?.value).toBeCloseTo(0.7 / 0.67 - 1, 12);
  });

  test.each([
    [false, 0.04306404651224413, [0.00109429629847985, 0.0520637134753726]],
    [true, 0.03046809081977843, [0.0051323909965663855, 0.0457508017672858]],
  ])("allows for strata and skewness (correlated: %s)", (correlated, p, interval) => {
    expect(pairedTest(A, B, { correlated })).toMatchObject({
      p: expect.closeTo(p, 9),
      difference: { interval: createCloseMatchers(interval) },
    });
  });

  test("rejects exactly when the interval excludes zero", async () => {
    const scores = fc.array(fc.integer({ min: -30, max: 100 }), { minLength: 2, maxLength: 6 });
    await fc.assert(
      fc.property(scores, (gains) => {
        const { p, difference } = pairedTest(createColumn(...gains), createColumn(...gains.map(() => 0)));
        const [low, high] = difference.interval ?? [];
        expect(Number(p) < 0.05).toBe(Number(low) > 0 || Number(high) < 0);
      }),
    );
  });

  test("gives p = 1 for a rounding error, and p = 0 for a constant difference", () => {
    expect(pairedTest(createColumn(0.1 + 0.2, 0.1 + 0.2), createColumn(0.3, 0.3)).p).toBe(1);
    expect(pairedTest(createColumn(3, 3), createColumn(2, 2))).toEqual({
      p: 0,
      difference: { value: 1, interval: [1, 1] },
      margin: { value: 0.5, interval: [0.5, 0.5] },
    });
  });

  test("returns null for the p-value and interval of one run, and for the margin over a zero mean", () => {
    expect(pairedTest([[1]], [[0]])).toEqual({
      p: null,
      difference: { value: 1, interval: null },
      margin: null,
    });
  });

  test("throws if the run counts differ", () => {
    expect(() => pairedTest(A, B.slice(1))).toThrow("same number of runs, got 5 and 4");
  });
});

describe("Holm's correction", () => {
  test("scales by rank, is monotonic, and is capped at 1", () => {
    expect(holm([0.04, 0.01, 0.03, 0.005])).toEqual(createCloseMatchers([0.06, 0.03, 0.06, 0.02]));
    expect(holm([0.9, 0.6])).toEqual([1, 1]);
    expect(holm([])).toEqual([]);
  });

  test("rejects NaN", () => {
    expect(() => holm([Number.NaN])).toThrow("from 0 to 1");
  });
});

describe("stratified mean", () => {
  const createSingletonStratum = (score: number) => ({ count: 1, mean: score, variance: Number.NaN });

  test("weights strata by session count, with Welch's degrees of freedom", () => {
    const { value, interval } = stratifiedMean([
      { count: 10, mean: 0.6, variance: 0.04 },
      { count: 30, mean: 0.8, variance: 0.01 },
    ]);
    expect(value).toBeCloseTo(0.75, 12);
    expect(interval).toEqual(createCloseMatchers([0.7067784239110074, 0.7932215760889926]));
  });

  test("has no width without variance", () => {
    const strata = [0.25, 0.75].map((score) => ({ count: 4, mean: score, variance: 0 }));
    expect(stratifiedMean(strata).interval).toEqual([0.5, 0.5]);
  });

  test("pools strata of one session", () => {
    expect(stratifiedMean([0.2, 0.5, 0.8].map(createSingletonStratum)).interval).toEqual(
      createCloseMatchers([-0.245241313525099, 1.245241313525099]),
    );
    expect(stratifiedMean([createSingletonStratum(0.2)]).interval).toBeNull();
    expect(() => stratifiedMean([])).toThrow("strata must contain at least one session");
  });
});
