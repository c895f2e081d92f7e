import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { OfferIndex } from "../../../src/offer-search/offer-index.ts";
import { sortDescending } from "../../../src/offer-search/sort.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { compileUtility } from "../../../src/utilities/utility.ts";
import { createTableScenario } from "../../policies/heuristic/offers/script.ts";
import { createTenthsArbitrary } from "../analysis/scenarios.ts";
import { createSeededParameters, listAllObjects, utilityCases } from "../arbitraries.ts";

const listRanks = (index: OfferIndex) => [...Array(index.size).keys()];

function createIndex(utilities: Record<string, number[]>) {
  const { attributes, profiles } = createTableScenario(utilities);
  const utility = compileUtility(new OutcomeSpace(attributes), profiles[0].utility);
  return { utility, index: new OfferIndex(utility) };
}

test("the radix sort agrees with a stable comparison sort, on a view into a larger buffer", async () => {
  const close = fc.integer({ min: -5, max: 5 }).map((ulps) => 1 + ulps * Number.EPSILON);
  const number = fc.oneof(
    fc.double({ noNaN: true }),
    createTenthsArbitrary(-1, 1),
    close,
    close.map((value) => -value),
  );
  const property = fc.property(
    fc.array(
      number.map((value) => value + 0),
      { size: "medium" },
    ),
    (values) => {
      const expected = [...values.keys()].sort(
        (a, b) => Number(values[b] > values[a]) - Number(values[b] < values[a]),
      );
      expect([...sortDescending(Float64Array.of(7, ...values).subarray(1)).indices]).toEqual(expected);
    },
  );
  await fc.assert(property, createSeededParameters());
});

test("the sort is stable for clustered values, which fill few buckets", () => {
  const values = Float64Array.from({ length: 3000 }, (_, i) => 0.5 ** ((i * 7) % 40) + 1e-15 * (i % 3));
  const expected = [...values.keys()].sort((a, b) => values[b] - values[a]);
  const { indices, values: sortedValues } = sortDescending(values);
  expect([...indices]).toEqual(expected);
  expect([...sortedValues]).toEqual(expected.map((index) => values[index]));
});

test("an exact index ranks, counts and finds as brute force does", async () => {
  const property = fc.property(utilityCases, ({ attributes, definition }) => {
    const space = new OutcomeSpace(attributes);
    const utility = compileUtility(space, definition);
    const index = new OfferIndex(utility);
    const utilities = listAllObjects(attributes)
      .map((object) => utility.of(space.parseOutcome(object)) + 0)
      .sort((a, b) => b - a);
    const outcomes = listRanks(index).map((rank) => index.outcomeAt(rank));
    expect(index.exact).toBe(true);
    expect(outcomes.map((outcome) => utility.of(outcome) + 0)).toEqual(utilities);
    expect(listRanks(index).map((rank) => index.utilityAt(rank) + 0)).toEqual(utilities);
    expect(new Set(outcomes.map((outcome) => JSON.stringify(outcome))).size).toBe(utilities.length);

    const targets = [
      -99,
      99,
      ...[...new Set(utilities)].flatMap((value) => [value, value + 1e-15, value - 0.013]),
    ];
    expect(targets.map((target) => index.countAtLeast(target))).toEqual(
      targets.map((target) => utilities.filter((value) => value >= target).length),
    );
    expect(targets.map((target) => Math.abs(utilities[index.nearest(target)] - target))).toEqual(
      targets.map((target) => Math.min(...utilities.map((value) => Math.abs(value - target)))),
    );
  });
  await fc.assert(property, createSeededParameters(60));
});

test("nearest breaks a tie toward the higher utility", () => {
  expect(createIndex({ x: [0, 0.5, 1] }).index.nearest(0.75)).toBe(0);
});

test("ranks that share a cache slot keep their own outcomes", () => {
  const createDigitScores = (unit: number) => Array.from({ length: 20 }, (_, digit) => digit * unit);
  const { utility, index } = createIndex({
    a: createDigitScores(8000),
    b: createDigitScores(400),
    c: createDigitScores(20),
    d: createDigitScores(1),
  });
  const ranks = [5, 5 + 2 ** 15, 5 + 2 ** 16, 5 + 2 ** 17, 5];
  expect(ranks.map((rank) => utility.of(index.outcomeAt(rank)))).toEqual(ranks.map((rank) => 159_999 - rank));
  expect(() => index.outcomeAt(index.size)).toThrow(RangeError);
});

describe("a space of 10^30 outcomes", () => {
  // Each attribute adds from 0 to 1/30, and peaks at a value of its own.
  const utilities = Object.fromEntries(
    Array.from({ length: 30 }, (_, i) => [
      `x${i}`,
      Array.from({ length: 10 }, (_, v) => ((v * 3 + i) % 10) / 270),
    ]),
  );
  const { utility, index } = createIndex(utilities);

  test("is sampled from its maximum to its minimum utility, without gaps", () => {
    expect(index.exact).toBe(false);
    expect([index.best, index.worst]).toEqual([expect.closeTo(1, 9), expect.closeTo(0, 9)]);
    const gaps = listRanks(index)
      .slice(1)
      .map((rank) => index.utilityAt(rank - 1) - index.utilityAt(rank));
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(0);
    expect(Math.max(...gaps)).toBeLessThan(0.02);
  });

  test("gives true utilities, and the same sample every time", () => {
    const rebuiltIndex = createIndex(utilities).index;
    expect(
      listRanks(index).filter((rank) => utility.of(index.outcomeAt(rank)) !== index.utilityAt(rank)),
    ).toEqual([]);
    expect(
      listRanks(index).filter((rank) => !index.outcomeAt(rank).equals(rebuiltIndex.outcomeAt(rank))),
    ).toEqual([]);
  });
});
