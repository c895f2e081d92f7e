import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { analyse } from "../../../src/analysis/analysis.ts";
import { searchFront } from "../../../src/analysis/front-search.ts";
import type { UtilityPair } from "../../../src/analysis/solutions.ts";
import { listAllOutcomes } from "../../../src/offer-search/outcome-listing.ts";
import type { Attribute } from "../../../src/outcomes/attribute.ts";
import { Random } from "../../../src/random.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import type { UtilityDefinition } from "../../../src/utilities/utility.ts";
import { analyseScenario, createPointScenario, createScenario, createTenthsArbitrary } from "./scenarios.ts";

const ATTRIBUTES: Attribute[] = [
  { name: "wide", type: "integer", min: 0, max: 35 },
  { name: "choice", type: "choice", choices: ["a", "b", "c"] },
  { name: "optional", type: "boolean", optional: true },
  { name: "fixed", type: "integer", min: 0, max: 5, modifiable: false, value: 2 },
  { name: "stepped", type: "real", min: 0, max: 2, step: 0.5 },
];
const KNOTS = [0, 1, 2, 20, 35];

function createUtilityArbitrary(attributeCount: number): fc.Arbitrary<UtilityDefinition> {
  const term = fc.record({
    weight: createTenthsArbitrary(0, 1),
    scores: fc.tuple(...KNOTS.map((code) => fc.tuple(fc.constant(code), createTenthsArbitrary(-1, 1)))),
    absent: createTenthsArbitrary(0, 1),
  });
  const additive = fc.record({
    type: fc.constant("additive" as const),
    terms: fc.array(term, { minLength: attributeCount, maxLength: attributeCount }),
    cap: fc.option(createTenthsArbitrary(0, 1), { nil: undefined, freq: 2 }),
  });
  const bound = fc.record({
    attribute: fc.nat(attributeCount - 1),
    min: fc.nat(2),
    max: fc.constantFrom(...KNOTS),
  });
  const rectangles = fc
    .array(fc.record({ utility: createTenthsArbitrary(0, 1), bounds: fc.array(bound, { maxLength: 2 }) }))
    .map(
      (list): UtilityDefinition => ({
        type: "rectangles",
        root: { aggregation: "sum", rectangles: list },
        scale: 3,
      }),
    );
  return fc.oneof({ arbitrary: additive, weight: 4 }, { arbitrary: rectangles, weight: 1 });
}

const scenarioArbitrary = fc
  .shuffledSubarray(ATTRIBUTES, { minLength: 1 })
  .chain((attributes) =>
    fc
      .tuple(createUtilityArbitrary(attributes.length), createUtilityArbitrary(attributes.length))
      .map((utilities) => createScenario(attributes, utilities)),
  );

function listPoints(sides: readonly Preferences[]): UtilityPair[] {
  const [first, second] = sides.map(({ utility }) => listAllOutcomes(utility).utilities);
  return Array.from(first, (utility, index) => [utility, second[index]]);
}

function computeBruteForceFront(points: readonly UtilityPair[]): UtilityPair[] {
  const isAtLeastAsGood = (p: UtilityPair, q: UtilityPair) => p[0] >= q[0] - 1e-9 && p[1] >= q[1] - 1e-9;
  return points
    .filter((q, j) => !points.some((p, i) => isAtLeastAsGood(p, q) && (i < j || !isAtLeastAsGood(q, p))))
    .sort((p, q) => p[0] - q[0]);
}

const createCloseMatcher = (pair: UtilityPair) => pair.map((utility) => expect.closeTo(utility, 9));

/** The first side's score rises from 0 to 1 over each attribute's range, and the second side's falls. */
const createZeroSumUtilities = (weights: readonly number[], max: number): UtilityDefinition[] =>
  [0, 1].map((side) => ({
    type: "additive",
    terms: weights.map((weight) => ({
      weight,
      scores: [
        [0, side],
        [max, 1 - side],
      ],
    })),
  }));

describe("against brute force", () => {
  test("analyse returns the same front, and each outcome has its point's utilities", async () => {
    await fc.assert(
      fc.property(scenarioArbitrary, (scenario) => {
        const { sides, analysis } = analyseScenario(scenario);
        expect(analysis.exact).toBe(true);
        expect(analysis.front.map(({ utilities }) => utilities)).toEqual(
          computeBruteForceFront(listPoints(sides)).map(createCloseMatcher),
        );
        for (const { utilities, outcome } of analysis.front) {
          expect(sides.map(({ utility }) => utility.of(outcome))).toEqual(utilities);
        }
      }),
      { numRuns: 300 },
    );
  });

  test("findMaxUtility returns a bit-identical maximum", async () => {
    await fc.assert(
      fc.property(scenarioArbitrary, fc.nat(1), fc.nat(), (scenario, side, pick) => {
        const { sides, analysis } = analyseScenario(scenario);
        const points = listPoints(sides);
        const minOtherUtility = points[pick % points.length][1 - side];
        const expectedMax = Math.max(
          ...points.filter((point) => point[1 - side] >= minOtherUtility).map((point) => point[side]),
        );
        expect(analysis.findMaxUtility(side, minOtherUtility)).toBe(expectedMax);
        expect(analysis.findMaxUtility(side, 99)).toBe(-Infinity);
      }),
      { numRuns: 300 },
    );
  });

  test("distanceToFront and opposition measure to the nearest point", async () => {
    await fc.assert(
      fc.property(
        scenarioArbitrary,
        createTenthsArbitrary(-1, 2),
        createTenthsArbitrary(-1, 2),
        (scenario, x, y) => {
          const { front, distanceToFront, opposition } = analyseScenario(scenario).analysis;
          const computeMinDistance = (from: UtilityPair) =>
            Math.min(
              ...front.map(({ utilities }) => Math.hypot(utilities[0] - from[0], utilities[1] - from[1])),
            );
          expect([distanceToFront(x, y), opposition]).toEqual(
            createCloseMatcher([computeMinDistance([x, y]), computeMinDistance([1, 1])]),
          );
        },
      ),
    );
  });
});

describe("special points", () => {
  const findSolutionPoints = (points: UtilityPair[], reservations?: UtilityPair) => {
    const { nash, kalaiSmorodinsky, welfare } = analyseScenario(
      createPointScenario(points, reservations),
    ).analysis;
    return [nash, kalaiSmorodinsky, welfare].map((point) => point?.utilities ?? null);
  };
  const POINTS: UtilityPair[] = [
    [0.1, 1],
    [0.55, 0.56],
    [0.8, 0.45],
    [1, 0.3],
    [0.5, 0.5],
  ];

  test("Nash, Kalai-Smorodinsky and welfare can all differ", () => {
    expect(findSolutionPoints(POINTS)).toEqual([
      [0.8, 0.45],
      [0.55, 0.56],
      [1, 0.3],
    ]);
  });

  test("gains are relative to the reservation values", () => {
    expect(findSolutionPoints(POINTS, [0.5, 0])).toEqual([
      [1, 0.3],
      [0.8, 0.45],
      [1, 0.3],
    ]);
  });

  test("a side's largest gain may come from an outcome below the other's reservation value", () => {
    expect(
      findSolutionPoints(
        [
          [0, 1],
          [0.5, 0.6],
          [0.6, 0.5],
          [0.7, 0.1],
        ],
        [0.1, 0.1],
      )[1],
    ).toEqual([0.5, 0.6]);
  });

  test("ties go to the first side", () => {
    expect(
      findSolutionPoints([
        [0.9, 0.2],
        [0.2, 0.9],
      ]),
    ).toEqual([
      [0.9, 0.2],
      [0.9, 0.2],
      [0.9, 0.2],
    ]);
  });

  test("an outcome at the reservation values is individually rational; a worse one is not", () => {
    expect(findSolutionPoints([[0.5, 0.5]], [0.5, 0.5])).toEqual([
      [0.5, 0.5],
      [0.5, 0.5],
      [0.5, 0.5],
    ]);
    expect(findSolutionPoints(POINTS, [0.6, 0.6])).toEqual([null, null, [1, 0.3]]);
  });
});

describe("large spaces", () => {
  const createIntegerAttributes = (count: number, max: number): Attribute[] =>
    Array.from({ length: count }, (_, i) => ({ name: `x${i}`, type: "integer", min: 0, max }));

  test("10^30 additive outcomes get an exact front, without the offer index", () => {
    const index = vi.spyOn(Preferences.prototype, "index", "get");
    const { analysis } = analyseScenario(
      createScenario(createIntegerAttributes(30, 9), createZeroSumUtilities(new Array(30).fill(1 / 30), 9)),
    );
    expect(analysis.exact).toBe(true);
    expect(analysis.front).toHaveLength(30 * 9 + 1);
    expect(index).not.toHaveBeenCalled();
    index.mockRestore();
  });

  test.each([
    [
      "a front of 2^40 points",
      createIntegerAttributes(40, 1),
      Array.from({ length: 40 }, (_, i) => 2 ** (i - 40)),
      1,
    ],
    ["very long attributes", createIntegerAttributes(2, 1e12), [0.3, 0.7], 1e12],
    ["a continuous attribute", [{ name: "x", type: "real", min: 0, max: 1 } as const], [1], 1],
  ])("%s: the front is approximate, and still spans the true one", (_, attributes, weights, max) => {
    const { sides, analysis } = analyseScenario(
      createScenario(attributes, createZeroSumUtilities(weights, max)),
    );
    const { front, exact, welfare, distanceToFront } = analysis;
    expect(exact).toBe(false);
    expect([front[0].utilities, front.at(-1)?.utilities]).toEqual([
      createCloseMatcher([0, 1]),
      createCloseMatcher([1, 0]),
    ]);
    for (let x = 0; x < 1; x += 0.013) expect(distanceToFront(x, 1 - x)).toBeLessThan(0.01);
    expect(sides.map(({ utility }) => utility.of(welfare.outcome))).toEqual(welfare.utilities);
  });

  const analyseNonlinearScenario = (attributeCount: number) => {
    const random = new Random("bumps");
    const sampleBound = () => {
      const min = random.nextInt(8);
      return { attribute: random.nextInt(attributeCount), min, max: min + 2 };
    };
    const sampleUtility = (): UtilityDefinition => {
      const rectangles = Array.from({ length: 30 }, () => ({
        utility: random.next(),
        bounds: [sampleBound(), sampleBound()],
      }));
      return { type: "rectangles", root: { aggregation: "sum", rectangles }, scale: 8 };
    };
    return analyseScenario(
      createScenario(createIntegerAttributes(attributeCount, 9), [sampleUtility(), sampleUtility()]),
    );
  };

  test("searchFront finds the same front as enumeration", () => {
    const { sides, analysis } = analyseNonlinearScenario(5);
    const { first, second } = searchFront(sides[0].utility, sides[1].utility);
    expect(analysis.exact).toBe(true);
    expect(Array.from(first, (utility, i) => [utility, second[i]])).toEqual(
      analysis.front.map(({ utilities }) => utilities),
    );
  });

  test("a non-additive space too large to enumerate gets an approximate front", () => {
    const { sides, analysis } = analyseNonlinearScenario(8);
    expect(analysis.exact).toBe(false);
    for (const { utilities, outcome } of analysis.front) {
      expect(sides.map(({ utility }) => utility.of(outcome))).toEqual(utilities);
    }
  });
});

test("analyse rejects preferences over different spaces", () => {
  const createSide = () => analyseScenario(createPointScenario([[1, 1]])).sides[0];
  expect(() => analyse(createSide(), createSide())).toThrow("one outcome space");
});
